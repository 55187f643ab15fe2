"""Terms: can it explain a rare one?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("terms")
