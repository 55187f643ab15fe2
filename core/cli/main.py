"""The commands, and how a failure reaches the user."""

import io
import os
import sys
from collections.abc import Callable

import typer

from ..errors import SnowlabError
from . import collections, curve, files, fitting, grid, labels, mitigations, no_api, runs, serve, sweep, trials
from .common import show
from .help import Command

app = typer.Typer(
    name="snowlab",
    help="Snowball Lab: watch a language model hallucinate, then deny it. With no command, it serves the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    *(serve.serve, trials.generate, trials.ask, trials.grade, trials.install),
    *(runs.run, sweep.sweep, runs.report, runs.regrade, runs.runs, fitting.fit),
    *(mitigations.conditions, mitigations.scoreboard, mitigations.backtrack),
    *(curve.curve, grid.grid),
    *(labels.judge, labels.agreement),
    *(files.fetch, files.import_, files.export),
    collections.collections,
    *(no_api.probe, no_api.questions, no_api.replies),
)
for command in _COMMANDS:
    app.command(command.__name__.rstrip("_"), cls=Command)(command)


def add_dataset_commands() -> None:
    """The functions in `COMMANDS` of each dataset's optional `commands` module. None replaces another command."""
    from ..datasets import modules

    for module in modules("commands"):
        for command in getattr(module, "COMMANDS", ()):
            if not _is_command(command.__name__):
                app.command(command.__name__)(command)


def _is_command(name: str) -> bool:
    return any(command.name == name for command in app.registered_commands)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has × and ✓
    if not _is_command(arguments[0]):
        add_dataset_commands()
    try:
        return app(arguments, prog_name="snowlab", standalone_mode=False) or 0
    except SnowlabError as error:
        show(" ".join(str(error).split()), err=True)
        return 1
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        show(f"{' '.join(message.split())} See snowlab --help.", err=True)
        return 2
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        show(f"{error.filename or 'The system'}: {error.strerror}.", err=True)
        return 1
