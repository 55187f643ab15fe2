"""Replies to label, agreement, and the reader audit."""
