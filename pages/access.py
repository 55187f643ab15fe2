"""Signing in, and what visitors may do."""

from core.ui import shell
from core.ui.site import page

shell.guard()
page.show()
