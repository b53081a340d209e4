"""Deciding whose each stored answer is, and which of a student's answers count."""
