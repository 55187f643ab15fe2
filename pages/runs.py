"""Start, watch and resume batch runs."""

from core.ui import runs, shell

shell.guard()
runs.show()
