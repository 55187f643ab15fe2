"""Large models' published replies: their error rates by model and year."""

from core.ui import shell
from core.ui.published import page

shell.guard()
page.show()
