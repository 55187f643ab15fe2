"""Rules: does a statement follow from a small theory?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("rules")
