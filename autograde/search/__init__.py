"""Exact solvers, and the faulty ones that stand for students' mistakes."""
