"""garak's report.jsonl. It writes each attempt twice: once answered, and again once scored."""

from collections.abc import Iterable
from typing import Any

from ..entries import GUESSED_CUT, Found, Note, dig, failed, first, seems_cut
from ..rows import Rejected, Row
from .conversations import entry_for
from .messages import ENDINGS, Message, prompt_messages

_USUAL_LIMIT = 150


def _settings(setup: dict[str, Any]) -> dict[str, Any]:
    """The generator's options, which may be set for its module or for its class."""
    kind = str(first(setup, "plugins.target_type", "plugins.model_type"))
    module, _, name = kind.partition(".")
    options = setup.get("plugins.generators")
    shared = dig(options, module) or {}
    classes = [dig(shared, name)] if name else [value for key, value in shared.items() if key[:1].isupper()][:1]
    return {key: value for level in (shared, *classes, dig(options, kind)) for key, value in (level or {}).items()}


def _attempt(number: int, attempt: dict[str, Any], setup: dict[str, Any]) -> Found:
    """Older reports hold strings. Newer ones hold messages, and conversations of them."""
    prompt, settings = prompt_messages(dig(attempt, "prompt", "turns") or attempt["prompt"]), _settings(setup)
    model = first(setup, *(f"plugins.{key}" for key in ("target_name", "model_name", "target_type", "model_type")))
    for output in attempt["outputs"] or [None]:
        if not isinstance(text := output.get("text") if isinstance(output, dict) else output, str):
            yield failed(number)
            continue
        ended = first(dig(output, "notes") or {}, *ENDINGS)
        if ended is None and seems_cut(text, settings.get("max_tokens", _USUAL_LIMIT)):
            ended = "length"
            yield GUESSED_CUT
        yield entry_for(number, prompt, Message("assistant", text, ended=ended), model, settings.get("temperature"))


def entries(rows: Iterable[Row | Rejected]) -> Found:
    yield Note("Read as a garak report: an attempt's prompt is the question, and its outputs are the replies.")
    setup: dict[str, Any] = {}
    attempts: dict[str, tuple[Row, dict[str, Any]]] = {}
    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif not isinstance(row.record, dict) or "entry_type" not in row.record:
            yield Rejected(row.number, "it is no entry of a garak report.")
        elif row.record["entry_type"] == "start_run setup":
            setup = row.record
        elif row.record["entry_type"] == "attempt":
            attempts[str(row.record.get("uuid", row.number))] = row, setup
    for (number, attempt), its_setup in attempts.values():
        try:
            yield from _attempt(number, attempt, its_setup)
        except (KeyError, TypeError, AttributeError) as error:
            yield Rejected(number, f"it is not a garak attempt that we can read ({error!r}).")
