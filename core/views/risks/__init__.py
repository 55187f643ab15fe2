"""Regressions as sentences, tables and figures."""
