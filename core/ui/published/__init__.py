"""The Large models page, and the links that lead to it."""
