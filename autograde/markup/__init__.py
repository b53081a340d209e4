"""Instructors' texts with emphasis, lists, maths and pictures.

`parser` reads a text into the `blocks` that every medium sets. `html`, `latex` and `plain` write
them, and `drawing.rich_text` sets them for a PDF. `checks` refuses what none of them could show.
"""
