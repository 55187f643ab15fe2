"""Courses on the stage."""

from ...grading.examples import question_of
from ...records import Claim, Example
from ...ui import downloads
from ...views.trial import steps
from . import picture as graph


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    """In place of `drawing`, whose frame `st.html` would strip."""
    drawn = graph.picture(question_of(example), claims)
    alt = "The prerequisites as a graph, with the claimed cycle over it. The claims are listed below."
    downloads.graph(drawn, f"courses graph {example.key[:8]}", alt, steps.truth_line(example))
