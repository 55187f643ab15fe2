"""The natural language inference (NLI) model that helps to suggest marks. It is downloaded only on the user's word."""

import json
import shutil
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SnowlabError
from ..models.embedded import install as embedded
from ..models.embedded import libraries

if TYPE_CHECKING:
    from .entailment import Entailment

MODEL = "cross-encoder/nli-deberta-v3-small"
NEEDS = embedded.Needs(download_gb=0.6, memory_gb=0.3)


def is_installed() -> bool:
    return embedded.is_installed(MODEL)


def install(on_progress: embedded.OnProgress = lambda _step, _share: None) -> Path:
    """Downloads and converts. A broken download goes on from where it stopped; on_progress may raise to stop."""
    return embedded.install_with(_build, MODEL, on_progress)


def _build(source: str, downloads: Path, draft: Path, on_progress: embedded.OnProgress) -> None:
    from ..models.embedded.weights import Weights
    from .encoder import convert

    files = embedded.gather(source, downloads, on_progress)
    for name in "config.json", "tokenizer.json":
        shutil.copyfile(files[name], draft / name)
    config, weights = json.loads(files["config.json"].read_bytes()), Weights([files["model.safetensors"]])
    convert(config, weights, draft, lambda share: on_progress("Converting to 8 bits", share))


@lru_cache(maxsize=4096)  # a page asks again at each click
def logits(passage: str, statement: str) -> Mapping[str, float]:
    """For entailment, neutral and contradiction."""
    return _loaded(embedded.folder_of(MODEL)).logits(passage, statement)


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> "Entailment":
    libraries.require()
    from .entailment import Entailment

    try:
        return Entailment(folder)
    except Exception as error:  # onnxruntime's errors share no base class
        raise SnowlabError(
            f"{MODEL} did not load ({error}). Free some memory, or delete {folder} and run `snowlab install nli`."
        ) from None
