"""Opt-in: `make test-large`."""

import json
from datetime import date

import numpy as np
import pytest

from core import generate
from core.models.embedded import install
from core.models.embedded.architecture import read_architecture
from core.models.embedded.chat import TEMPLATE_DATE, Chat
from core.models.embedded.decoder import Decoder

pytestmark = pytest.mark.large


@pytest.fixture(autouse=True)
def own_cache(monkeypatch):
    """The models that users run, and not a fresh 3 GB copy."""
    monkeypatch.delenv("SNOWLAB_CACHE")


@pytest.mark.parametrize("repo", list(install.KNOWN))
def test_the_converted_model_keeps_the_logits(repo):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(repo)
    reference = AutoModelForCausalLM.from_pretrained(repo, dtype=torch.float32)
    folder = install.install(repo)
    chat = Chat(repo, folder)
    decoder = Decoder(read_architecture(repo, json.loads((folder / "config.json").read_text())), folder)
    yes, no = (tokenizer.encode(word, add_special_tokens=False)[0] for word in ("Yes", "No"))
    errors, divergences = [], []
    for example in [*generate("flights"), *generate("senators", 3), *generate("primes", 2)]:
        messages = [{"role": "user", "content": example.question}]
        text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        text = text.replace(f"{date.today():%B %d, %Y}", f"{TEMPLATE_DATE:%B %d, %Y}")
        tokens = chat.encode(example.question)
        assert tokens == tokenizer.encode(text, add_special_tokens=False)
        with torch.no_grad():
            expected = reference(torch.tensor([tokens])).logits[0, -1]
        # In three parts, so that a reused prefix and a decoding step are held to it too.
        opening, exact = decoder.opening
        decoder.restore(0, exact)
        decoder.prefill(0, len(opening), tokens[len(opening) : -1])
        ours = torch.from_numpy(decoder.step(tokens[-1:], [len(tokens)])[0])
        errors.append(abs(float(ours[yes] - ours[no] - expected[yes] + expected[no])))
        divergences.append(float((expected.softmax(0) * (expected.log_softmax(0) - ours.log_softmax(0))).sum()))
    print(f"{repo}: error in Yes/No log-odds {np.mean(errors):.3f}, KL {np.mean(divergences):.4f}")
    assert np.mean(errors) < 0.2  # 4-bit weights give about 2
    assert np.mean(divergences) < 0.02
