"""Help that names the installed tasks. They are looked up only when help is shown, so that commands start quickly."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption


def _listed(names: list[str], last: str) -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}"


class Command(TyperCommand):
    """Fills in `{tasks}` and `{snowball_tasks}` in the help of its arguments and options."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        for param in self.params:
            if isinstance(param, TyperArgument | TyperOption) and "tasks}" in (words := param.help or ""):
                from ..datasets import DATASETS, snowball_tasks

                param.help = words.format(
                    tasks=_listed(list(DATASETS), "or"), snowball_tasks=_listed(snowball_tasks(), "and")
                )
        super().format_help(ctx, formatter)
