"""Your own question, with or without a source text and a right answer."""
