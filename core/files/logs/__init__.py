"""Chats, and the logs of other evaluation tools: one module for each format."""
