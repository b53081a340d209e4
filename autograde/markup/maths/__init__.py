"""Formulas, which are written in a subset of LaTeX.

`parser` reads one into a tree of `terms`, and accepts only what `symbols` lists. `tex`, `mathml`
and `plain` write that tree, so nothing of a formula's source is ever copied into an output.
"""
