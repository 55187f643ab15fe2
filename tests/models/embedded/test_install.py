import hashlib
import json
import os
import subprocess
import sys

import pytest

from core.errors import SnowlabError, Stopped
from core.models.embedded import install
from core.models.registry import open_model
from tests.support.needs import ROOT
from tests.support.servers import Handler, Loopback

COMMIT = "a" * 40


class Hub(Handler):
    """Serves one model as Hugging Face does. It can break off, or corrupt, the weights."""

    def do_GET(self):
        files, name = self.server.files, self.path.partition("?")[0].rpartition("/")[2]
        if self.path.startswith("/api/models/"):
            about = {"id": "lab/smol", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
            return self.reply(json.dumps(about).encode())
        if name not in files:
            return self.reply(b"{}", 404)
        content, digest = files[name]
        first = int(self.headers.get("Range", "bytes=0-")[6:-1])
        body = memoryview(content)[first:]
        if name.endswith("safetensors") and self.command == "GET":
            self.server.starts.append(first)
            fault = self.server.faults.pop(0) if self.server.faults else None
            body = {"break": body[:5_000_000], "corrupt": bytes(len(body))}.get(fault, body)
            self.close_connection = True
        headers = {"ETag": f'"{digest}"', "X_Repo_Commit": COMMIT, "Content_Length": len(content) - first}
        return self.reply(body, 206 if first else 200, "application/octet-stream", **headers)

    def do_HEAD(self):
        self.do_GET()


@pytest.fixture
def hub(small_model, tmp_path):
    with Loopback(Hub) as server:
        contents = {path.name: path.read_bytes() for path in small_model.iterdir() if path.is_file()}
        server.files = {name: (content, hashlib.sha256(content).hexdigest()) for name, content in contents.items()}
        server.starts, server.faults = [], []
        environment = {**os.environ, "HF_ENDPOINT": server.address, "HF_HOME": str(tmp_path / "hf")}
        server.install = lambda *flags: subprocess.run(
            [sys.executable, "-m", "core.cli", "install", "local:lab/smol", *flags],
            env=environment,
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        yield server


def test_a_download_waits_for_consent_and_resumes_where_it_broke(hub):
    asked = hub.install()
    assert (asked.returncode, hub.starts) == (1, [])
    assert "a download of 0.3 GB, and about 0.5 GB of memory" in asked.stderr

    hub.faults = ["break"]
    broken = hub.install("--yes")
    assert "what has arrived is kept" in broken.stderr
    assert not install.is_installed("lab/smol")

    assert hub.install("--yes").returncode == 0
    assert hub.starts == [0, 5_000_000]
    assert install.installed() == ["lab/smol"]
    assert not list(install.folder_of("lab/smol").parent.glob("*.download"))


def test_damaged_weights_are_not_kept(hub):
    hub.faults = ["corrupt"]
    assert "SHA-256 differs" in hub.install("--yes").stderr
    assert not list(install.folder_of("lab/smol").parent.glob("*.download/*safetensors*"))


def test_an_interrupted_conversion_leaves_nothing_half_made(small_model):
    def interrupt(_step, share):
        if share > 0.2:
            raise Stopped

    with pytest.raises(Stopped):
        install.install(str(small_model), interrupt)
    assert install.installed() == []
    install.install(str(small_model))
    assert install.installed() == [str(small_model)]


def test_opening_a_model_never_downloads():
    with pytest.raises(SnowlabError, match="snowlab install local:lab/absent"):
        open_model("local:lab/absent")


@pytest.mark.parametrize(
    ("config", "why"),
    [
        ({"model_type": "qwen2"}, "its architecture is qwen2"),
        ({"model_type": "llama", "rope_scaling": {"rope_type": "llama3"}}, "scales its rotary positions"),
        ({"model_type": "llama", "attention_bias": True}, "biases"),
    ],
)
def test_other_architectures_are_pointed_to_ollama(tmp_path, config, why):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(SnowlabError, match=f"{why}.*Ollama"):
        open_model(f"local:{tmp_path}")
