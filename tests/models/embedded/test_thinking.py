"""The thinking flag and the system prompt, on small templates and with no weights."""

import json

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from core.models.base import ModelError
from core.models.embedded import model as embedded
from core.models.embedded.chat import Chat
from core.models.embedded.work import Sampling
from core.request import Request

TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}[assistant]"
NO_FLAG = TURNS
FLAG = "{% if enable_thinking %}Think.{% endif %}" + TURNS
FLAG_OR_SYSTEM = "{% if thinking and messages[0].role != 'system' %}Think.{% endif %}" + TURNS
NO_SYSTEM = TURNS.replace("in messages", "in messages if m.role != 'system'")


@pytest.fixture
def folder(tmp_path):
    def made(template):
        """A token is a byte."""
        tokenizer = Tokenizer(models.BPE({c: i for i, c in enumerate(pre_tokenizers.ByteLevel.alphabet())}, []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        tokenizer.save(str(tmp_path / "tokenizer.json"))
        (tmp_path / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}))
        (tmp_path / "config.json").write_text("{}")
        return tmp_path

    return made


@pytest.mark.parametrize(
    ("template", "given", "read"),
    [
        (FLAG_OR_SYSTEM, {}, "[user]Q[assistant]"),
        (FLAG_OR_SYSTEM, {"effort": "none"}, "[user]Q[assistant]"),
        (FLAG_OR_SYSTEM, {"effort": "on"}, "Think.[user]Q[assistant]"),
        (FLAG, {"effort": "on", "system": "{{ 1 }}"}, "Think.[system]{{ 1 }}[user]Q[assistant]"),
    ],
)
def test_what_the_model_reads(folder, template, given, read):
    chat = Chat("m", folder(template))
    assert chat.decode(chat.encode("Q", **given)) == read


@pytest.mark.parametrize(
    ("template", "given", "words"),
    [
        (NO_FLAG, {"effort": "on"}, "local:m has no thinking flag"),
        (NO_FLAG, {"effort": "none"}, "local:m has no thinking flag"),
        (NO_SYSTEM, {"system": "S"}, "no place for a system prompt"),
        (FLAG_OR_SYSTEM, {"effort": "on", "system": "S"}, "leaves out its thinking instruction"),
    ],
)
def test_what_a_template_cannot_honour_is_refused(folder, monkeypatch, template, given, words):
    monkeypatch.setattr(embedded, "folder_of", lambda _: folder(template))
    monkeypatch.setattr(embedded, "read_architecture", lambda *_: None)
    with pytest.raises(ModelError, match=words):
        embedded.EmbeddedModel("m").stream(Request("Q", **given))


@pytest.mark.parametrize(
    ("effort", "prefill", "said", "count"),
    [
        ("on", "", "<think>abc</think><response>No</response>", 18),
        ("on", "", "<think>abc<response>No", 10),
        ("on", "", "<think>ab", 9),
        ("on", "<think>a", "b</think>No", 9),
        ("none", "", "No", 0),
        (None, "", "No", None),
    ],
)
def test_its_own_tokens_between_the_tags_are_counted(folder, effort, prefill, said, count):
    chat, request = Chat("m", folder(FLAG)), Request("Q", effort=effort, prefill=prefill)
    work = Sampling(chat, [], 100, request)
    for token in chat.plain(said):
        work.advance(np.eye(256, dtype="float32")[[token]])
    assert (work.text, embedded._reasoning_tokens(request, work)) == (said, count)
