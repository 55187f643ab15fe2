"""The embedded model's libraries, which are left out of an installation on a platform that has no build of them."""

from importlib.util import find_spec

from ...errors import SnowlabError

NAMES = ("onnxruntime", "onnx", "tokenizers")


def require() -> None:
    if absent := [name for name in NAMES if find_spec(name) is None]:
        raise SnowlabError(
            f"The embedded model cannot run here, since this installation lacks {', '.join(absent)}. It needs "
            "Python 3.11 to 3.14, on Linux, Windows, or an Apple silicon Mac with macOS 14 or later. "
            "Choose a served model instead, such as one of Ollama's."
        )
