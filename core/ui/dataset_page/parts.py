"""What each dataset adds to the shared stage: one module, named after its task.

picture(example, claims)   optional: draws with Streamlit, in place of `drawing` in its `picture.py`
fields()                   the widgets of "Type your own"; returns what `examples.typed` takes
below(stage, choices)      optional: panels of its own, under the stage
"""

from importlib import import_module
from types import ModuleType

from ... import datasets


def parts_of(task: str) -> ModuleType:
    return import_module(f"{datasets.__name__}.{task}.page")
