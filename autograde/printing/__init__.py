"""Printed pages: worksheets, keys and feedback. They are drawn from stored questions alone."""
