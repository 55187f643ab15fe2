"""Which models are ready to run, and how one is made ready. Nothing here runs without the user's word."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...errors import SnowlabError
from ...settings import Settings
from . import libraries
from .architecture import read_architecture, unsupported

DEFAULT = "ibm-granite/granite-3.3-2b-instruct"
OnProgress = Callable[[str, float], None]  # what is being done, and the share of it that is done


@dataclass(frozen=True)
class Needs:
    download_gb: float
    memory_gb: float

    def __str__(self) -> str:
        return f"a download of {self.download_gb:.1f} GB, and about {self.memory_gb:.1f} GB of memory"


KNOWN = {
    DEFAULT: Needs(5.1, 4.0),
    "HuggingFaceTB/SmolLM2-360M-Instruct": Needs(0.7, 0.9),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Needs(0.3, 0.5),
}


def _local_folder(source: str) -> Path | None:
    path = Path(source).expanduser()
    return path.resolve() if path.is_dir() else None


def folder_of(source: str) -> Path:
    """Where the converted model is kept. A local folder whose weights change is converted afresh."""
    identity = source
    if folder := _local_folder(source):
        identity = f"{folder}{[file.stat().st_mtime_ns for file in sorted(folder.glob('*.safetensors'))]}"
    label = re.sub(r"[^\w-]+", "_", (folder or Path(source)).name)[:60]
    return Settings().cache / "models" / f"{label}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}-q8"


def is_installed(source: str) -> bool:
    return folder_of(source).is_dir()


def needs_download(source: str) -> bool:
    return not is_installed(source) and _local_folder(source) is None


def installed() -> list[str]:
    sources = [file.read_text("utf-8") for file in sorted(Settings().cache.glob("models/*-q8/source.txt"))]
    return [source for source in dict.fromkeys(sources) if is_installed(source)]


def _config(source: str) -> dict[str, Any]:
    if (folder := _local_folder(source)) is None:
        from .download import fetch_config

        return fetch_config(source)
    try:
        config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError):
        raise SnowlabError(f"{folder} has no readable config.json. Name the folder that holds the model.") from None
    return config


def needs(source: str) -> Needs:
    """What a model will cost. One that we do not know is looked up, and refused if we cannot run it."""
    libraries.require()
    if source in KNOWN:
        return KNOWN[source]
    read_architecture(source, _config(source))
    if folder := _local_folder(source):
        download, size = 0.0, sum(file.stat().st_size for file in folder.glob("*.safetensors")) / 1e9
    else:
        from .download import list_files

        download = size = sum(file.size for file in list_files(source)) / 1e9
    return Needs(download, 0.3 + 0.73 * size)


def install(source: str, on_progress: OnProgress = lambda _step, _share: None) -> Path:
    """Downloads and converts. The folder appears whole or not at all; on_progress may raise to stop."""
    return install_with(_build, source, on_progress)


def install_with(build: Callable[[str, Path, Path, OnProgress], None], source: str, on_progress: OnProgress) -> Path:
    """`build` is given the source, a folder for downloads, and an empty folder to fill."""
    libraries.require()
    target = folder_of(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(f"{target}.lock", timeout=0):
            if not target.is_dir():
                downloads, draft = Path(f"{target}.download"), Path(f"{target}.draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                build(source, downloads, draft, on_progress)
                draft.replace(target)
                shutil.rmtree(downloads, ignore_errors=True)
    except Timeout:
        raise SnowlabError(f"{source} is being installed by another process. Wait for that to finish.") from None
    except OSError as error:
        raise SnowlabError(
            f"Could not write the model in {target.parent}: {error.strerror}. Free some space, or set SNOWLAB_CACHE."
        ) from None
    return target


def _build(source: str, downloads: Path, draft: Path, on_progress: OnProgress) -> None:
    from .chat import Chat
    from .convert import convert
    from .weights import Weights

    shape = read_architecture(source, _config(source))
    files = gather(source, downloads, on_progress)
    shards = [path for name, path in files.items() if name.endswith(".safetensors")]
    if not shards or "tokenizer.json" not in files:
        raise unsupported(source, "it lacks safetensors weights or a tokenizer.json")
    for name, path in files.items():
        if path not in shards:
            shutil.copyfile(path, draft / name)
    (draft / "source.txt").write_text(str(_local_folder(source) or source), "utf-8")
    chat = Chat(source, draft)  # a model with no chat template is refused before the long step
    convert(shape, Weights(shards), chat, draft, lambda i: on_progress("Converting to 8 bits", i / shape.layers))


def gather(source: str, downloads: Path, on_progress: OnProgress) -> dict[str, Path]:
    from .download import SMALL_FILES, fetch, list_files

    if folder := _local_folder(source):
        return {p.name: p for p in sorted(folder.iterdir()) if p.name in SMALL_FILES or p.suffix == ".safetensors"}
    downloads.mkdir(exist_ok=True)
    remote = list_files(source)
    total, done, files = max(1, sum(file.size for file in remote)), 0, {}

    def report(held: int) -> None:
        on_progress("Downloading", min(1.0, (done + held) / total))

    for file in remote:
        files[file.name] = fetch(source, file, downloads, report)
        done += file.size
    return files
