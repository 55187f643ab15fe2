"""A dataset is one folder, and nothing outside it knows its name."""

import ast
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

from core.datasets import DATASETS, generated_tasks, twin_of
from core.grading.examples import first_example
from core.views.trial.picture import drawing

ROOT = Path(__file__).parents[2]
FOLDERS = {path.parent.name for path in (ROOT / "core" / "datasets").glob("*/dataset.py")}
# `read_by` is "rules" where the parser read a reply, which has nothing to do with the task of that name.
HOMONYMS = {"core/records.py": {"rules"}, "core/grading/grade.py": {"rules"}}
# These names are everyday words too.
EVERYDAY = {"products", "rules", "terms"}
IMPORT_ALL = """
import importlib, pathlib
from core.cli.main import main
from core.datasets import DATASETS

for path in sorted(pathlib.Path("core").glob("*/**/*.py")):
    if "migrations" not in path.parts and path.stem != "__main__":
        importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
assert not {folders} & set(DATASETS)
assert main(["fit", "--help"]) == 0
"""


@cache
def sources():
    return {
        path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
        for path in (ROOT / "app.py", *(ROOT / "core").rglob("*.py"))
    }


@cache
def strings(path):
    """Those that are no docstring."""
    nodes = list(ast.walk(ast.parse(sources()[path])))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def found_outside(task, pattern):
    outside = (path for path in sources() if not path.startswith(f"core/datasets/{task}/"))
    return {path: said for path in outside for said in strings(path) if re.search(pattern, said)}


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
    for path, source in sources().items():
        parts = path.split("/")
        own = set(parts[2:3]) if parts[:2] == ["core", "datasets"] else set()
        if found := datasets_named(source, ".".join(parts[:-1])) - own - HOMONYMS.get(path, set()):
            named[path] = found
    assert named == {}


@pytest.mark.parametrize("task", generated_tasks())
def test_each_folder_draws_its_own_picture(task):
    example = first_example(task)
    assert drawing(example, ()) == DATASETS[task].module("picture").drawing(example, ())


@pytest.mark.parametrize("task", sorted(FOLDERS))
def test_no_page_or_help_outside_a_folder_speaks_of_its_dataset(task):
    """The shared reader's patterns are a vocabulary of English, in which "flight" and "prime" are words like others."""
    pattern = rf"(?i)\b{task[:-1]}s?\b(?!.minister)"
    if task in EVERYDAY:
        pattern = rf"(?:snowlab \w+|\bon) {task}\b|\w {task.title()}\b|\b{task} (?:task|dataset|page)"
    spoken = {path for path in found_outside(task, pattern) if not path.startswith("core/reading/")}
    assert spoken == set()


@pytest.mark.parametrize("task", generated_tasks())
def test_no_module_outside_a_folder_knows_its_claims_or_factors(task):
    dataset = DATASETS[task]
    names = {*dataset.kinds, *dataset.spanning_kinds, *dataset.factor_meanings, *(s.name for s in dataset.settings)}
    coined = {name for name in names if "_" in name}  # single words, such as "size", are everyone's
    assert coined
    assert found_outside(task, f"^(?:{'|'.join(coined)})$") == {}


@pytest.mark.parametrize("sheet", sorted(ROOT.glob("core/datasets/*/*.css")), ids=lambda sheet: sheet.parent.name)
def test_nothing_outside_a_folder_needs_its_styles(sheet):
    defined = set(re.findall(r"^\.(sl-[\w-]+) \{", sheet.read_text("utf-8"), re.M))
    assert defined
    assert found_outside(sheet.parent.name, rf"(?:{'|'.join(defined)})(?![\w-])") == {}


def test_everything_else_imports_with_the_folders_deleted(tmp_path):
    def left_out(folder, names):
        return FOLDERS if Path(folder) == ROOT / "core" / "datasets" else ()

    shutil.copytree(ROOT / "core", tmp_path / "core", ignore=left_out)
    shutil.copytree(ROOT / "data", tmp_path / "data")
    script = IMPORT_ALL.format(folders=FOLDERS)
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("task", "name"), [("counterfactuals", "factual twin"), ("uninstalled", "twin")])
def test_a_twin_is_called_what_its_dataset_calls_it(task, name):
    assert twin_of(task) == name
