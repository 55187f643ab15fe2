"""Senators: did a senator for this state go to this college?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("senators")
