"""Signing in, and what visitors may do."""

from core.ui import shell, site

shell.guard()
site.show()
