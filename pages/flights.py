"""Flights: can you get from one city to another?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("flights")
