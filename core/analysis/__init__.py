"""Rates and comparisons: counts in, results out."""
