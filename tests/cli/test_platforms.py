"""What is installed on each platform, and what is said where a part is absent."""

import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from core.models.embedded.libraries import NAMES
from tests.support.needs import ROOT

EMBEDDED = set(NAMES)


@pytest.mark.parametrize(
    ("python", "system", "machine", "version", "left_out"),
    [
        ("3.11", "linux", "x86_64", "#1 SMP Debian 6.1.0-21", set()),
        ("3.14", "linux", "aarch64", "#22.04-Ubuntu", set()),
        ("3.15", "linux", "x86_64", "#1 SMP", EMBEDDED),
        ("3.12", "darwin", "arm64", "Darwin Kernel Version 23.0.0: Fri Sep 15", set()),
        ("3.12", "darwin", "arm64", "Darwin Kernel Version 22.6.0: Wed Jul 5", EMBEDDED),
        ("3.12", "darwin", "x86_64", "Darwin Kernel Version 24.1.0: Thu Oct 10", EMBEDDED),
        ("3.13", "win32", "AMD64", "10.0.22631", set()),
        ("3.13", "win32", "ARM64", "10.0.26100", {"psycopg[binary]"}),
    ],
)
def test_a_platform_is_asked_only_for_what_it_has(python, system, machine, version, left_out):
    here = {"python_version": python, "sys_platform": system, "platform_machine": machine, "platform_version": version}
    needs = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    skipped = [need for need in needs if need.marker and not need.marker.evaluate(here)]
    assert {need.name + "".join(f"[{extra}]" for extra in need.extras) for need in skipped} == left_out


def test_without_those_parts_the_rest_works_and_each_is_named():
    script = f"""
import os, pkgutil, sys
sys.modules.update(dict.fromkeys({(*NAMES, "psycopg")}))
import core
from core.cli.main import main
with_onnx = ".embedded.", "support.encoder", "support.entailment"
for module in pkgutil.walk_packages(core.__path__, "core."):
    if not any(part in module.name for part in (*with_onnx, ".migrations", "__main__", ".ui.")):
        __import__(module.name)
import core.ui.shell, core.ui.model_choice.models, core.ui.model_choice.download
codes = [main(line.split()) for line in ("generate primes", "ask primes --yes", "install local:a/b")]
os.environ["SNOWLAB_DATABASE_URL"] = "postgresql:///lab"
print([*codes, main(["runs"])])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.endswith("[0, 1, 1, 1]\n"), done.stderr
    assert done.stderr.count("lacks onnxruntime, onnx, tokenizers") == 2
    assert "psycopg is missing" in done.stderr
