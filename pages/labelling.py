"""People label replies, blind to the model and to each other."""

from core.ui import shell
from core.ui.labelling import page

shell.guard()
page.show()
