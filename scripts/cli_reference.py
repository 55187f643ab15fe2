"""Prints docs/cli.md from the commands' own help. `make docs` runs it."""

from typing import Any

import typer

from core.cli.main import add_dataset_commands, app

_OPENING = """# Command line

`make run` and `make test` put the command at `.venv/bin/snowlab`. With no subcommand it serves the app.
`--json` prints [JSON Lines](data.md#a-trial-as-json) and nothing else on standard output; progress goes to standard
error. Bad input gets one line and a non-zero exit. `make docs` writes this page.
"""


def reference() -> str:
    add_dataset_commands()
    group: Any = typer.main.get_command(app)
    parts = [_OPENING]
    for name, command in group.commands.items():
        context = typer.Context(command, info_name=f"snowlab {name}", terminal_width=110, max_content_width=110)
        parts.append(f"## {name}\n\n```\n{command.get_help(context)}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
