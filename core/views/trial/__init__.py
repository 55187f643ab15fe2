"""One trial as words and HTML."""
