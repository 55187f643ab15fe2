"""What the commands share: options, safe printing, and the user's consent to a download."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..atomic_write import atomic_write
from ..errors import SnowlabError
from ..records import Style

if TYPE_CHECKING:
    from ..models.base import Model
    from ..models.presets import Endpoint
    from ..store.store import Store


class Prompt(StrEnum):
    direct = "direct"
    step_by_step = "step-by-step"

    @property
    def style(self) -> Style:
        return "direct" if self is Prompt.direct else "step_by_step"


Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else, on standard output.")]
Seed = Annotated[int, typer.Option(help="Fixes the questions.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Download an embedded model that is missing, without asking.")]
Sets = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A generator setting, as depth=3.")]
TaskName = Annotated[str, typer.Argument(metavar="TASK", help="{tasks}.")]
Verifier = Annotated[str | None, typer.Option(help="A second model, to answer the probes and controls.")]
Extractor = Annotated[
    str | None, typer.Option(metavar="MODEL", help="A second reader, to settle doubts. It gets one call for each.")
]
EFFORT_HELP = "How hard to think: none, minimal, low, medium, high, xhigh, max or default. Embedded: none or on."
CONDITION_HELP = "A mitigation or a forced opening, as beam:4 or force_yes. `snowlab conditions` lists them."
Probabilities = Annotated[
    bool, typer.Option("--probabilities", help="Keep token probabilities of direct and forced replies.")
]
ReplyTokens = Annotated[int | None, typer.Option(min=1, help="The token limit of an answer.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: object, *, err: bool = False, end: str = "\n") -> None:
    """Prints text that a terminal cannot take for commands."""
    print(_CONTROLS.sub("", str(text)), file=sys.stderr if err else sys.stdout, end=end, flush=True)


def settings_of(sets: list[str] | None) -> dict[str, str]:
    if faulty := [written for written in sets or () if "=" not in written]:
        raise SnowlabError(f"Write --set as NAME=VALUE, not {faulty[0]!r}.")
    return dict(written.split("=", 1) for written in sets or ())


@contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """A bar on standard error. In a log, it is a line for each tenth."""
    if not sys.stderr.isatty():
        last = [-1]

        def log(words: str, share: float) -> None:
            if int(share * 10) != last[0]:
                last[0] = int(share * 10)
                show(f"{share:4.0%} {words}", err=True)

        yield log
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(20), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda words, share: bar.update(task, description=words, completed=share)


def agree_to_download(needs: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise SnowlabError(f"{needs} Add --yes to download it.")
    show(needs, err=True)
    if not yes and not typer.confirm("Download it from Hugging Face?", err=True):
        raise SnowlabError("Nothing was downloaded.")


def ready_model(name: str, yes: bool, configured: "Mapping[str, Endpoint] | None" = None) -> "Model":
    from ..models.embedded import install
    from ..models.registry import embedded_source, open_model

    if (source := embedded_source(name)) and not install.is_installed(source):
        if install.needs_download(source):
            agree_to_download(f"{source} needs {install.needs(source)}.", yes)
        with progress() as report:
            install.install(source, report)
    return open_model(name, configured)


def write_file(file: Path, parts: Iterable[str]) -> None:
    try:
        with atomic_write(file) as draft, draft.open("w", encoding="utf-8", newline="") as out:
            out.writelines(parts)
    except OSError as error:
        raise SnowlabError(f"Could not write {file}: {error.strerror}.") from None


def full_store() -> "Store":
    """The store, with the shipped recordings in it."""
    from ..engine.recordings import load_recordings
    from ..store.store import Store

    store = Store()
    load_recordings(store)
    return store
