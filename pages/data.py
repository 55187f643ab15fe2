"""Fetch, import and export."""

from core.ui import data, shell

shell.guard()
data.show()
