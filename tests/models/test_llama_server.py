import subprocess

import pytest

from benchmarks.gguf_model import write_gguf
from core import ask, generate
from core.models.endpoint import list_models
from core.models.presets import endpoints
from core.models.registry import open_model
from core.request import Request
from tests.support import needs
from tests.support.servers import free_port, serving


def test_a_real_compatible_server(small_model, tmp_path, monkeypatch):
    program, port = needs.program("llama-server", mend="install llama.cpp"), free_port()
    write_gguf(small_model, tmp_path / "smol.gguf")
    monkeypatch.setenv("LLAMACPP_BASE_URL", f"http://127.0.0.1:{port}/v1")
    command = [program, "-m", tmp_path / "smol.gguf", "--port", str(port), "--alias", "smol", "-c", "4096", "-n", "60"]
    with serving(command, f"http://127.0.0.1:{port}/health", stderr=subprocess.DEVNULL):
        assert list_models(endpoints()["llamacpp"]) == ["smol"]
        pieces = []
        model = open_model("llamacpp:smol")
        exchange = model.stream(Request("What is the capital of France?", max_tokens=30), pieces.append)
        assert "Paris" in exchange.response
        assert len(pieces) > 2
        assert exchange.finish == "stop"
        assert exchange.tokens_in == 37
        assert model.stream(Request("Count to a hundred.", max_tokens=3)).finish == "length"
        forced = model.stream(
            Request("Name a capital.", max_tokens=4, prefill="The capital of Japan is", logprobs=True)
        )
        assert forced.response.startswith("The capital of Japan is Tokyo")
        assert forced.tokens[1].top[0] == (" Tokyo", pytest.approx(forced.tokens[1].logprob, abs=0.001))
        trial = ask(generate("senators")[0], "llamacpp:smol")
        assert trial.answered
        assert "senator" in trial.response.lower()
