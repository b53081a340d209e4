"""A term: several exams' marks and mistakes, student by student."""
