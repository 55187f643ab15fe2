"""Makes `core` another name for `snowlab.core`, so that each class exists once however it is imported.

Streamlit runs `app.py` with its folder on the path. The package is then found as `core`, even if it is not installed.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType


class _Alias(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        ours = fullname.startswith("core.") and not fullname.endswith(".__main__")
        real = find_spec(f"snowlab.{fullname}") if ours else None
        return real and ModuleSpec(fullname, self, is_package=real.submodule_search_locations is not None)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"snowlab.{module.__name__}")


def alias_core() -> None:
    if "snowlab" not in sys.modules:
        spec = ModuleSpec("snowlab", None, is_package=True)
        spec.submodule_search_locations = [str(Path(__file__).parent.parent)]
        sys.modules["snowlab"] = module_from_spec(spec)
    sys.meta_path.insert(0, _Alias())
    sys.modules["core"] = import_module("snowlab.core")
