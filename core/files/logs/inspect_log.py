"""Inspect AI's logs: `.eval` archives, and the same content as one JSON file."""

import json
import struct
import zipfile
from typing import Any

import zstandard

from ...errors import SnowlabError
from ..entries import Found, Note, dig, failed
from ..rows import Rejected
from .conversations import entry_for, graded_turns
from .messages import Message, message, prompt_messages, replies_in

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
        return {**_member(archive, content, header), "samples": samples}
    except (ValueError, KeyError, TypeError, struct.error, zipfile.BadZipFile, zstandard.ZstdError) as error:
        raise SnowlabError(f"{name} is a damaged Inspect log ({error}).") from None


def _messages(sample: dict[str, Any], calls: list[dict[str, Any]]) -> list[Message]:
    """They hold the prompt as it was sent, after any template, and perhaps worked examples in the model's name."""
    written = sample.get("messages") or []
    choices = (choice for call in calls for choice in dig(call, "output", "choices") or ())
    ended = {key: choice.get("stop_reason") for choice in choices if (key := dig(choice, "message", "id"))}
    marked = any(one.get("source") for one in written)
    examples = len(sample["input"]) if isinstance(sample.get("input"), list) else 0
    return [
        message(one)._replace(
            model=None,
            ended=ended.get(one.get("id")),
            given=one.get("source") != "generate" if marked else i < examples,
            id=str(i),
        )
        for i, one in enumerate(written)
    ] or prompt_messages(sample["input"])


def entries(number: int, sample: dict[str, Any], log: dict[str, Any]) -> Found:
    yield Note("Read as an Inspect log: a sample's user messages are the questions, and the model's are the replies.")
    model = log["eval"]["model"]
    calls = [event for event in sample.get("events") or () if event.get("event") == "model" and event["model"] == model]
    configs = (
        *(call.get("config") for call in calls[:1]),
        dig(log, "plan", "config"),
        log["eval"].get("model_generate_config"),
    )
    temperature = next((value for config in configs if (value := dig(config, "temperature")) is not None), None)
    said = _messages(sample, calls)
    replies = [reply._replace(model=None) for reply in replies_in(sample.get("output") or {})]
    own = [i for i, one in enumerate(said) if one.role == "assistant" and not one.given]
    if own and replies and said[own[-1]].text == replies[0].text:  # the messages hold the first choice only
        prompt, after = said[: own[-1]], said[own[-1] + 1 :]
    else:
        prompt, after = said, []
        if own and said[-1].role == "assistant" and replies:  # a solver rewrote the output
            prompt, replies = said[:-1], [said[-1]._replace(ended=said[-1].ended or replies[0].ended)]
    if not own and not replies:
        if dig(sample, "limit", "type") not in ("token", "context"):
            yield failed(number, sample.get("error") or dig(sample, "output", "error"))
            return
        replies = [Message("assistant", "", ended="length")]
    if sample.get("error"):
        yield Note("Samples that met an error after the model had replied, and are graded", 1)
    last = [entry_for(number, prompt, reply, model, temperature) for reply in replies]
    prefilled = prompt[-1].role == "assistant" and prompt[-1].given
    branches = [] if prefilled else [[*prompt, reply, *after] for reply in replies] or [said]
    found = list(graded_turns(number, branches, model, temperature))
    yield from found or last or [Rejected(number, "it asks none of our questions.")]
