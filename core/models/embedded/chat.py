"""A message to tokens, through the model's own chat template, and tokens back to text."""

import json
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from ...steering import OFF
from ..base import ModelError
from .architecture import unsupported

# Granite's template prints today's date. Frozen, a question gives the same tokens on any day.
TEMPLATE_DATE = date(2025, 6, 1)
_SLOT = "\x00message\x00"
_THINKING_FLAGS = ("thinking", "enable_thinking")  # Granite's, and SmolLM3's


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
    return content


class Chat:
    def __init__(self, name: str, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._plain = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._plain.encode_special_tokens = True
        self._special = [t.content for t in self._tokenizer.get_added_tokens_decoder().values() if t.special]
        config = _read(folder / "tokenizer_config.json")
        apart = folder / "chat_template.jinja"
        source = apart.read_text("utf-8") if apart.exists() else config.get("chat_template")
        if not isinstance(source, str):
            raise unsupported(name, "it has no chat template")
        markers = {
            key: token["content"] if isinstance(token, dict) else token
            for key in ("bos_token", "eos_token")
            if (token := config.get(key))
        }
        self._name, self._source, self._markers = name, source, markers
        self._frames: dict[tuple[int, bool, bool | None], list[str]] = {}
        self._frame(1)
        self.end_tokens = {self._tokenizer.token_to_id(markers.get("eos_token", ""))}
        for file in "config.json", "generation_config.json":
            ends = _read(folder / file).get("eos_token_id")
            self.end_tokens.update(ends if isinstance(ends, list) else [ends])

    def _frame(self, turns: int, *, system: bool = False, thinking: bool | None = None) -> list[str]:
        """What the template puts before, between and after so many turns, and the system prompt if there is one."""
        key = turns, system, thinking
        if key not in self._frames:
            environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
            roles = ["system"] * system + ["assistant" if i % 2 else "user" for i in range(turns)]
            messages = [{"role": role, "content": _SLOT} for role in roles]
            given = self._markers | ({} if thinking is None else dict.fromkeys(_THINKING_FLAGS, thinking))
            try:
                frame = environment.from_string(self._source).render(
                    messages=messages, add_generation_prompt=True, strftime_now=TEMPLATE_DATE.strftime, **given
                )
            except TemplateError as error:
                raise unsupported(self._name, f"its chat template fails ({error})") from None
            self._frames[key] = frame.split(_SLOT)
        return self._frames[key]

    def has_switch(self, *, system: bool = False) -> bool:
        """Whether the thinking flag changes what the model reads."""
        return self._frame(1, system=system, thinking=True) != self._frame(1, system=system, thinking=False)

    @property
    def takes_system(self) -> bool:
        try:
            return len(self._frame(1, system=True)) == len(self._frame(1)) + 1
        except ModelError:
            return False

    def encode(self, *turns: str, system: str | None = None, effort: str | None = None) -> list[int]:
        """The user's turn and the model's, by turns, up to where the model speaks next."""
        opening, *joints = self._frame(len(turns), system=bool(system), thinking=effort != OFF if effort else None)
        turns = (system, *turns) if system else turns
        parts = [(self._tokenizer, opening)]
        for turn, joint in zip(turns, joints, strict=True):
            parts += [(self._plain, turn), (self._tokenizer, joint)]
        if not any(marker in turn for turn in turns for marker in self._special):  # a typed marker stays text
            parts = [(self._tokenizer, "".join(text for _, text in parts))]
        return [token for tokenizer, text in parts for token in tokenizer.encode(text, add_special_tokens=False).ids]

    @property
    def opening(self) -> list[int]:
        """The tokens that every conversation starts with."""
        return [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(*map(self.encode, "a?"), strict=False))]

    @property
    def start_of_text(self) -> int:
        token: int | None = self._tokenizer.token_to_id(self._markers.get("bos_token", ""))
        return self.opening[0] if token is None else token

    def plain(self, text: str) -> list[int]:
        """Text with no template about it. A marker in it stays text."""
        tokens: list[int] = self._plain.encode(text, add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: list[int]) -> str:
        """The text so far, less a last character whose bytes have not all come."""
        text: str = self._tokenizer.decode(tokens)
        return text.rstrip("\ufffd")

    def added(self, before: list[int], token: int) -> str:
        """What a token adds to the text. Some tokenisers drop a space when a token is decoded alone."""
        return self.decode([*before[-4:], token])[len(self.decode(before[-4:])) :]
