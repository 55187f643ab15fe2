"""A message to tokens, through the model's own chat template, and tokens back to text."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from .architecture import unsupported

# Granite's template prints today's date. Frozen, a question gives the same tokens on any day.
TEMPLATE_DATE = date(2025, 6, 1)
_SLOT = "\x00message\x00"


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
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        message = {"role": "user", "content": _SLOT}
        try:
            frame = environment.from_string(source).render(
                messages=[message], add_generation_prompt=True, strftime_now=TEMPLATE_DATE.strftime, **markers
            )
        except TemplateError as error:
            raise unsupported(name, f"its chat template fails ({error})") from None
        self._before, _, self._after = frame.partition(_SLOT)
        self.end_tokens = {self._tokenizer.token_to_id(markers.get("eos_token", ""))}
        for file in "config.json", "generation_config.json":
            ends = _read(folder / file).get("eos_token_id")
            self.end_tokens.update(ends if isinstance(ends, list) else [ends])

    def encode(self, message: str) -> list[int]:
        parts = [(self._tokenizer, self._before + message + self._after)]
        if any(marker in message for marker in self._special):  # a typed marker stays text
            parts = [(self._tokenizer, self._before), (self._plain, message), (self._tokenizer, self._after)]
        return [token for tokenizer, text in parts for token in tokenizer.encode(text, add_special_tokens=False).ids]

    def decode(self, tokens: list[int]) -> str:
        """The text so far, less a last character whose bytes have not all come."""
        text: str = self._tokenizer.decode(tokens)
        return text.rstrip("\ufffd")
