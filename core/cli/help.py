"""Help that names the installed tasks. They are looked up only when help is shown, so that commands start quickly."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption


def _listed(names: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Command(TyperCommand):
    """Fills in `{tasks}`, `{snowball_tasks}` and `{log_tasks}` in the help of its arguments and options."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        for param in self.params:
            if isinstance(param, TyperArgument | TyperOption) and "tasks}" in (words := param.help or ""):
                from ..datasets import DATASETS, snowball_tasks

                in_log = [name for name, one in DATASETS.items() if one.published_fit and one.published_fit.log]
                param.help = words.format(
                    tasks=_listed(list(DATASETS), "or"),
                    snowball_tasks=_listed(snowball_tasks(), "and"),
                    log_tasks=_listed(in_log, "and"),
                )
        super().format_help(ctx, formatter)
