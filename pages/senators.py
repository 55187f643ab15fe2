"""Senators: did a senator for this state go to this college?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("senators")
