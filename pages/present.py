"""The tour, a trial or a link, for a projector."""

from core.ui import shell
from core.ui.tour import presenter

shell.guard()
presenter.show()
