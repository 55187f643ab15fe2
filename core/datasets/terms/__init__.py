"""Explaining rare terms: paper 2's test of memory for common knowledge."""
