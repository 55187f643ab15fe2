"""Start, watch and resume batch runs."""

from core.ui import shell
from core.ui.runs import page

shell.guard()
page.show()
