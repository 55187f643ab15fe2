"""A question's picture, which comes from `drawing(example, claims)` in its dataset's `picture.py`."""

from markupsafe import Markup

from ...datasets import get_dataset
from ...records import Claim, Example
from .steps import truth_line


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    """A dataset that has no picture shows its truth alone."""
    own = getattr(get_dataset(example.task).module("picture"), "drawing", None)
    return Markup.escape(own(example, claims)) if own else truth_line(example)
