"""Inspect AI's logs: `.eval` archives, and the same content as one JSON file."""

import json
import struct
import zipfile
from collections.abc import Iterator
from typing import Any

import zstandard

from ..errors import SnowlabError
from .entries import Entry, temperature_of
from .files import Rejected

_ZSTD = 93  # a zip method that Python's zipfile learns only in 3.14


def _member(archive: zipfile.ZipFile, content: bytes, info: zipfile.ZipInfo) -> Any:
    if info.compress_type != _ZSTD:
        return json.loads(archive.read(info))
    name_length, extra_length = struct.unpack_from("<HH", content, info.header_offset + 26)
    start = info.header_offset + 30 + name_length + extra_length
    packed = content[start : start + info.compress_size]
    return json.loads(zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(info.file_size))


def read_archive(name: str, archive: zipfile.ZipFile, content: bytes) -> dict[str, Any]:
    members = {info.filename: info for info in archive.infolist()}  # a sample that was retried is there twice
    header = members.get("header.json") or members.get("_journal/start.json")
    if header is None:
        raise SnowlabError(f"{name} is an archive, but no Excel workbook or Inspect log. Unpack it first.")
    try:
        samples = [_member(archive, content, info) for path, info in members.items() if path.startswith("samples/")]
        samples.sort(key=lambda sample: (sample["epoch"], str(sample["id"]).zfill(20)))
        return {"eval": _member(archive, content, header)["eval"], "samples": samples}
    except (ValueError, KeyError, TypeError, struct.error, zipfile.BadZipFile, zstandard.ZstdError) as error:
        raise SnowlabError(f"{name} is a damaged Inspect log ({error}).") from None


def _text(content: Any, kind: str = "text") -> str:
    if isinstance(content, str):
        return content if kind == "text" else ""
    return "".join(part[kind] for part in content if part["type"] == kind)


def _entry(number: int, sample: dict[str, Any], about: dict[str, Any]) -> Entry | Rejected:
    choices = (sample.get("output") or {}).get("choices")
    if sample.get("error") or not choices:
        return Rejected(number, f"sample {sample['id']} has no reply: its call failed.")
    # The messages hold the prompt as it was sent, after any template.
    asked = [message["content"] for message in sample["messages"] if message["role"] == "user"]
    content = choices[0]["message"]["content"]
    return Entry(
        number,
        _text(asked[-1] if asked else sample["input"]),
        _text(content),
        about["model"],
        temperature_of((about.get("model_generate_config") or {}).get("temperature")),
        "length" if choices[0].get("stop_reason") in ("max_tokens", "model_length") else "stop",
        _text(content, "reasoning"),
    )


def entries(log: dict[str, Any]) -> Iterator[Entry | Rejected]:
    for number, sample in enumerate(log.get("samples") or (), 1):
        try:
            yield _entry(number, sample, log["eval"])
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            yield Rejected(number, f"it is not an Inspect sample that we can read ({error!r}).")
