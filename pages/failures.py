"""Every trial, behind filters that live in the URL."""

from core.ui import failures, shell

shell.guard()
failures.show()
