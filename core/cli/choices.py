"""What `grade` and `import` may be told about a file."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError

if TYPE_CHECKING:
    from ..files.entries import Choices

Replies = Annotated[Path, typer.Argument(help="A table of questions and replies, a chat export, or a tool's log.")]
QuestionColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column that holds the questions.")]
ReplyColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column that holds the model's replies.")]
GoldColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of right answers, or none.")]
SourceColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of source texts, or none.")]
OwnQuestions = Annotated[
    bool, typer.Option("--own-questions", help="Take every row as a question of your own, with or without gold.")
]
BatchInput = Annotated[Path | None, typer.Option(help="The input of the batch whose output the file is.")]


@contextmanager
def chosen(
    question_column: str | None,
    reply_column: str | None = None,
    batch_input: Path | None = None,
    gold_column: str | None = None,
    source_column: str | None = None,
    own_questions: bool = False,
) -> Iterator["Choices"]:
    """Where the file needs a choice that was not made, the error names its flag."""
    from ..files.columns import Ambiguous
    from ..files.entries import Choices
    from ..files.logs.batch_output import NeedsInput
    from ..files.questions.roles import UnclearColumn
    from ..files.rows import opened

    try:
        with opened(batch_input) if batch_input else nullcontext() as requests:
            yield Choices(question_column, reply_column, requests, gold_column, source_column, own_questions)
    except Ambiguous as error:
        flags = "--reply-column" if error.question else "--question-column and --reply-column"
        raise SnowlabError(f"{error} Choose with {flags}.") from None
    except UnclearColumn as error:
        raise SnowlabError(f"{error} Choose with --{error.role}-column.") from None
    except NeedsInput as error:
        raise SnowlabError(f"{error} Give it with --batch-input FILE.") from None
