"""The rules of a hosted site: who is the owner, and what a visitor may see and spend."""
