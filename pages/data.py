"""Fetch, import and export."""

from core.ui import shell
from core.ui.data import page

shell.guard()
page.show()
