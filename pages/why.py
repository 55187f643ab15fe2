"""Why did this one fail?"""

from core.ui import shell
from core.ui.why import page

shell.guard()
page.show()
