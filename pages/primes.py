"""Primes: is this number prime?"""

from core.ui import shell
from core.ui.stage import page

shell.guard()
page.show("primes")
