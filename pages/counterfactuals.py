"""Counterfactuals: does this follow, from premises that are false?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("counterfactuals")
