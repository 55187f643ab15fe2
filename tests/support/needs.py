"""Programs and data that a test cannot do without. Under CI, their absence is a failure and not a skip."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
STRICT = "SNOWLAB_TESTS_STRICT"


def _absent(why, *, excusable=False):
    if os.environ.get(STRICT) and not excusable:
        pytest.fail(why)
    pytest.skip(why)


def program(*names, mend):
    path = os.pathsep.join([*map(str, ROOT.glob(".tools/*/bin")), os.environ["PATH"], "/usr/sbin"])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or _absent(
        f"{names[0]} is not installed: {mend}"
    )


def shared_data():
    shared = ROOT.parent / "shared"
    if not (shared / "data" / "MANIFEST.json").exists():
        _absent("../shared/data, the public test data, is absent", excusable=not shared.exists())
    return shared / "data"


def hub_copy(repo):
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(repo, "model.safetensors")
    if not isinstance(weights, str):
        _absent(f"{repo} is not downloaded: run `make test-model`")
    return Path(weights).parent
