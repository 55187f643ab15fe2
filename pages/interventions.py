"""Interventions: force the first word, search, backtrack."""

from core.ui import shell
from core.ui.interventions import page

shell.guard()
page.show()
