"""A question as plain data, and the reading of answers to it."""
