"""Choosing a model, downloading it, and waiting for it."""
