"""A question as plain data: what is posed, its key and its explanation."""
