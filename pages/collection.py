"""Trials, fits and comparisons, gathered under one link."""

from core.ui import shell
from core.ui.collection import page

shell.guard()
page.show()
