"""Find the difficulty at which a model breaks."""

from core.ui import shell
from core.ui.sweep import page

shell.guard()
page.show()
