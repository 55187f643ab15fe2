"""Ten minutes of guesses, on recordings alone."""

from core.ui import shell
from core.ui.lesson import tour

shell.guard()
tour.show()
