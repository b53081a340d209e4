"""A course: a folder of exams, with its roster, staff, drafts and jobs."""
