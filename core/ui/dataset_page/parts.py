"""What each dataset adds to the shared stage: one module, named after its task.

picture(example, claims)   draws the question, and the claims over it
drawing(example, claims)   on Du et al.'s tasks: the same as HTML, for a trial's file
fields()                   the widgets of "Type your own"; returns what `examples.typed` takes
below(stage, choices)      optional: panels of its own, under the stage
"""

from importlib import import_module
from types import ModuleType

from ... import datasets


def parts_of(task: str) -> ModuleType:
    return import_module(f"{datasets.__name__}.{task}.page")
