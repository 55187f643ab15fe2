"""A dataset is one folder, and nothing outside it knows its name."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

from core.datasets import DATASETS
from core.grading.examples import generate
from core.views.trial.picture import drawing

ROOT = Path(__file__).parents[2]
FOLDERS = {path.parent.name for path in (ROOT / "core" / "datasets").glob("*/dataset.py")}
# `read_by` is "rules" where the parser read a reply, which has nothing to do with the task of that name.
HOMONYMS = {"core/records.py": {"rules"}, "core/grading/grade.py": {"rules"}}
MENUS = {"core/ui/home.py", "core/ui/shell.py"}


def datasets_named(source, package):
    """Those whose name is a whole string, in any case, and those whose folder is imported or named by a path."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        paths = []
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.add(node.value.lower())
            paths = [node.value.replace("/", ".")]
        elif isinstance(node, ast.Import):
            paths = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            paths = [f"{module}.{alias.name}" for alias in node.names]
        found |= {name for name in FOLDERS for path in paths if f".datasets.{name}." in f".{path}."}
    return found & FOLDERS


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("if task == 'primes': pass", {"primes"}),
        ("TITLES = {'Flights': 1}", {"flights"}),
        ("from ..datasets.senators.table import by_state", {"senators"}),
        ("from ..datasets import get_dataset, rules", {"rules"}),
        ("import core.datasets.primes", {"primes"}),
        ("import_module('core.datasets.flights.page')", {"flights"}),
        ("from ..datasets.base import Dataset\nprimes = 'It lists primes.'", set()),
    ],
)
def test_a_name_is_found_however_it_is_written(source, named):
    assert datasets_named(source, "core.ui") == named


def test_no_module_outside_a_folder_names_its_dataset():
    named = {}
    for path in ROOT / "app.py", *(ROOT / "core").rglob("*.py"):
        relative = path.relative_to(ROOT)
        own = set(relative.parts[2:3]) if relative.parts[:2] == ("core", "datasets") else set()
        found = datasets_named(path.read_text("utf-8"), ".".join(relative.parts[:-1]))
        if found := found - own - HOMONYMS.get(relative.as_posix(), set()):
            named[relative.as_posix()] = found
    assert set(named) <= MENUS


@pytest.mark.parametrize("task", sorted(FOLDERS))
def test_each_folder_draws_its_own_picture(task):
    example = generate(task)[0]
    assert drawing(example, ()) == DATASETS[task].module("picture").drawing(example, ())
