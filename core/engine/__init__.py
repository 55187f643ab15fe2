"""Asking models: one trial, or many."""
