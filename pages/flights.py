"""Flights: can you get from one city to another?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("flights")
