"""Which properties of a question raise the odds of a hallucination."""

from core.ui import shell
from core.ui.risks import page

shell.guard()
page.show()
