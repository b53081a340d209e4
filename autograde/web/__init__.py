"""The web service: online exams, practice, and the instructor's pages."""
