"""Rates as figures, tables and reports."""
