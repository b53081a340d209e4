"""Instructors' texts with emphasis, lists, maths and pictures."""
