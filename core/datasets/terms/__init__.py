"""Explaining rare terms: Du et al.'s test of memory for common knowledge."""
