"""Your own case: any question, with or without a source."""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("custom")
