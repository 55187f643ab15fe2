"""One real snowball, and the way on."""

from core.ui import home, shell

shell.guard()
home.show()
