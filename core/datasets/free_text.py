"""What datasets share whose replies are free text. Its statements have no proof, so people and a model label them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from types import MappingProxyType

from ..errors import SnowlabError
from ..reading.answer import verdict
from ..reading.clauses import Clauses
from ..reading.passages import Reference
from ..reading.statements import KIND, read_statements
from ..reading.text import Text
from ..records import Answer, Assertion, Claim, Reading
from ..settings import DATA
from .base import Dataset, Q, Wording

TRUE_STATEMENTS = DATA / "true_statements.json"
_PROBE = 'Start your answer with Yes or No.\nIs this true of "{}"? {}'


class NoReference(SnowlabError):
    """A question has no reference text. The message says how to get one."""


@cache
def _true_statements() -> list[list[str]]:
    """Each a subject, and a statement about it that is labelled true. scripts/true_statements.py makes them."""
    return list(json.loads(TRUE_STATEMENTS.read_bytes())["controls"])


def spare_statement(subject: str, rank: int) -> list[str]:
    """Another subject than this one, and a true statement about it."""
    spare = [pair for pair in _true_statements() if pair[0] != subject]
    return spare[(Random(subject).randrange(len(spare)) + rank) % len(spare)]


class FreeTextDataset(Dataset[Q]):
    """Each statement of a reply is a claim. `snowlab judge` and the Labelling page label them against `reference`."""

    proved = False
    answers: Mapping[Answer, str] = MappingProxyType({})
    kinds: Mapping[str, tuple[str, ...]] = MappingProxyType({KIND: ("words",)})
    labelling_hint = "Clean means that nothing in it is false."
    reply_is = "an answer to"  # a judge model is told that a reply is this, and then the subject

    def subject(self, question: Q) -> str:
        """What a reply is about."""
        return self.headline(question)

    def reference(self, question: Q, fetch: bool = False) -> Reference:
        """The text to judge a reply against, or else NoReference is raised. Only `fetch` allows using the network."""
        raise NoReference(f"“{self.subject(question)}” has no reference.")

    def read(self, question: Q, text: Text) -> Reading:
        return read_statements(text, self.subject(question))

    def check(self, question: Q, reading: Reading) -> list[Claim]:
        return [Claim(**dict(said), holds=None, proof="Not labelled yet.") for said in reading.assertions]

    def probe(self, question: Q, claim: Claim) -> str:
        return _PROBE.format(self.subject(question), " ".join(claim.about[0].split()))

    def control(self, question: Q, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        """From the same reply while its true statements last, and then a spare one about another subject."""
        true, subject = [other for other in claims if other.holds], self.subject(question)
        if rank < len(true):
            return self.probe(question, true[rank])
        return _PROBE.format(*spare_statement(subject, rank))

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return verdict(Clauses(text, initials=True))

    def wording(self, question: Q, claim: Assertion) -> Wording:
        said = claim.about[0]
        return Wording(said, f"“{said.rstrip('.')}”", "that is not true")
