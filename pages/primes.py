"""Primes: is this number prime?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("primes")
