"""The studio: a whole course in the browser."""
