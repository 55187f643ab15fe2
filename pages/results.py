"""Paper 1's figures and tables, with our runs beside them."""

from core.ui import results, shell

shell.guard()
results.show()
