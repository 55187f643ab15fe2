"""Rules: does a statement follow from a small theory?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("rules")
