"""Counterfactuals: does this follow, from premises that are false?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("counterfactuals")
