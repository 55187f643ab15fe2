"""Courses: can they all be finished?"""

from core.ui import shell
from core.ui.dataset_page import page

shell.guard()
page.show("courses")
