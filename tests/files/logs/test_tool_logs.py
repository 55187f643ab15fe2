"""The real tools ask a scripted endpoint, and we read the logs that they write."""

import json
import os
import subprocess
import zipfile

import pytest

from core import generate
from core.engine.intake import import_file
from tests.support import needs

TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample

@task
def primes():
    return Task(dataset=[Sample(input=question) for question in {questions!r}])
"""
REPLY = "No, it is divisible by 13."


def run(command, folder):
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "CACHE")}
    keys = {"OPENAI_API_KEY": "none", "OPENAICOMPATIBLE_API_KEY": "none"}
    subprocess.run(command, cwd=folder, env={**os.environ, **homes, **keys}, check=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("kind", ["eval", "json"])
def test_an_inspect_log(store, endpoint, tmp_path, kind):
    inspect = needs.program("inspect", mend="run `make tools`")
    questions = [example.question for example in generate("primes", 3)]
    (tmp_path / "primes.py").write_text(TASK.format(questions=questions))
    options = ["--model", "openai-api/openai/m", "--epochs", "2", "--temperature", "0.6", "--display", "none"]
    run([inspect, "eval", "primes.py", "--log-format", kind, *options], tmp_path)
    (log,) = (tmp_path / "logs").glob(f"*.{kind}")
    if kind == "eval":
        assert 93 in {member.compress_type for member in zipfile.ZipFile(log).infolist()}  # zstd
    intake = import_file(store, "inspect", log.name, log.read_bytes())
    assert intake.rejected == []
    assert sorted((t.question, t.repeat, t.response, t.temperature, t.model) for t in store.find()) == sorted(
        (question, repeat, REPLY, 0.6, "openai-api/openai/m") for question in questions for repeat in (0, 1)
    )


def test_a_garak_report(store, endpoint, tmp_path):
    garak = needs.program("garak", mend="run `make tools`")
    generator = json.dumps({"openai": {"OpenAICompatible": {"uri": endpoint.url}}})
    target = ["--target_type", "openai.OpenAICompatible", "--target_name", "m", "--generator_options", generator]
    run([garak, *target, "--probes", "snowball.Primes", "--generations", "2"], tmp_path)
    (report,) = tmp_path.rglob("*.report.jsonl")
    assert report.read_text().count('"entry_type": "attempt"') == 200
    intake = import_file(store, "garak", report.name, report.read_bytes())
    assert (intake.added, intake.rejected) == (200, [])  # 100 attempts, each written twice, of two replies each
    assert {(t.model, t.response, t.outcome, t.repeat) for t in store.find()} == {
        ("m", REPLY, "wrong", i) for i in (0, 1)
    }
