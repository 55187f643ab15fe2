"""A table of someone's own questions: what each column is for, what its cells mean, and the table as a whole."""
