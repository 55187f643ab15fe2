"""The tour, a trial or a link, for a projector."""

from core.ui import shell
from core.ui.lesson import present

shell.guard()
present.show()
