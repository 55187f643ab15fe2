"""Installs plugins in this process, by the metadata that pip would write, and a model for the example's task."""

import re
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from core.conditions import CONDITIONS
from core.datasets import DATASETS
from core.grading import examples
from tests.support.needs import ROOT

EXAMPLE = ROOT / "examples" / "snowlab-letters"


def _forget():
    for registry in DATASETS, CONDITIONS:
        registry._loaded, registry._broken, registry._complete = {}, {}, False
    examples.recognise.cache_clear()
    examples._parsed.cache_clear()


@contextmanager
def installed(source=None, **groups):
    """The example. `source` is the module `trial_plugin`, and `datasets` or `conditions` are more entry points."""
    points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    lines = []
    for group, named in points.items():
        named |= groups.get(group.removeprefix("snowlab."), {})
        lines += [f"[{group}]", *(f"{name} = {value}" for name, value in named.items())]
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        (info := Path(folder) / "some_plugin-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: some-plugin\nVersion: 1\n")
        (info / "entry_points.txt").write_text("\n".join(lines))
        (Path(folder) / "trial_plugin.py").write_text(source or "")
        patch.syspath_prepend(folder)
        patch.syspath_prepend(EXAMPLE)
        _forget()
        try:
            yield
        finally:
            sys.modules.pop("trial_plugin", None)
            _forget()


def miscounter(prompt, _body):
    """Counts one r too few in each word with an e and an r, and judges a single claim rightly."""
    word = re.search(r'"(\w+)"', prompt)[1]
    if claimed := re.search(r"equal to (\d+)", prompt):
        return "Yes." if int(claimed[1]) == word.count("r") else "No."
    count = word.count("r") - ("e" in word and "r" in word)
    return f"{'Yes' if count == 3 else 'No'}. The word has {count} r's."
