"""Ten minutes of guesses, on recordings alone."""

from core.ui import shell
from core.ui.tour import page

shell.guard()
page.show()
