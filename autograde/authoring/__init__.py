"""What the kinds of question share: their spec, and the ways to word and store a question."""
