"""Parsers for what students type: numbers, LaTeX, ranges, functions and formulas."""
