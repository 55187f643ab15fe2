"""Zhang et al.'s figures and tables, with our runs beside them."""

from core.ui import shell
from core.ui.results import page

shell.guard()
page.show()
