"""Brings a model's files from Hugging Face. A broken download goes on from where it stopped.

`hf_hub_download` starts a file afresh in each process, which would lose gigabytes, so the transfer is ours.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from ...errors import SnowlabError

SMALL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    etag: str
    held: Path | None  # a copy that is already in the user's Hugging Face cache


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except (HfHubHTTPError, HFValidationError, httpx2.HTTPStatusError) as error:
        raise SnowlabError(
            f"Hugging Face did not give {repo} ({str(error).strip().splitlines()[0]}). Check the name, or set "
            "HF_TOKEN if the model is gated."
        ) from None
    except (httpx2.TransportError, OfflineModeIsEnabled) as error:
        raise SnowlabError(
            f"Could not reach Hugging Face for {repo} ({type(error).__name__}). Check the network and try again: "
            "what has arrived is kept."
        ) from None


def fetch_config(repo: str) -> dict[str, Any]:
    with _explained(repo):
        config: dict[str, Any] = json.loads(Path(hub.hf_hub_download(repo, "config.json")).read_bytes())
    return config


def list_files(repo: str) -> list[RemoteFile]:
    """The files that conversion needs, all from one revision."""
    with _explained(repo):
        info = hub.model_info(repo)
        names = [sibling.rfilename for sibling in info.siblings or []]
        files = []
        for name in names:
            if name in SMALL_FILES or re.fullmatch(r"model[\w-]*\.safetensors", name):
                url = hub.hf_hub_url(repo, name, revision=info.sha)
                about = hub.get_hf_file_metadata(url)
                held = hub.try_to_load_from_cache(repo, name, revision=info.sha)
                path = Path(held) if isinstance(held, str) else None
                files.append(RemoteFile(name, url, about.size or 0, about.etag or "", path))
        return files


def fetch(repo: str, file: RemoteFile, folder: Path, on_bytes: Callable[[int], None]) -> Path:
    """Downloads one file, reporting how many of its bytes are in hand."""
    if file.held:
        return file.held
    # Named after the content, so that two revisions are never spliced together.
    whole = folder / f"{hashlib.sha256(file.etag.encode()).hexdigest()[:12]}-{file.name}"
    if whole.exists():
        return whole
    part = whole.with_name(f"{whole.name}.part")
    part.touch()
    if not file.size or part.stat().st_size < file.size:
        with _explained(repo):
            _append(file.url, part, on_bytes)
    if part.stat().st_size < file.size:
        raise SnowlabError(f"The download of {file.name} ended early. Try again: what has arrived is kept.")
    if re.fullmatch(r"[0-9a-f]{64}", file.etag):
        with part.open("rb") as stored:
            intact = hashlib.file_digest(stored, "sha256").hexdigest() == file.etag
        if not intact:
            part.unlink()
            raise SnowlabError(f"{file.name} arrived damaged (its SHA-256 differs) and was deleted. Try again.")
    return part.replace(whole)


def _append(url: str, part: Path, on_bytes: Callable[[int], None]) -> None:
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if held := part.stat().st_size:
        headers["Range"] = f"bytes={held}-"
    timeout = hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    with hub.get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                on_bytes(file.tell())
