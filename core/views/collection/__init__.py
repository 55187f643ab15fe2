"""A collection: making its copies, and drawing them on a page, on slides and in a file."""
