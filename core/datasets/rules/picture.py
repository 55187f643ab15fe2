"""A theory, and its true proof as a tree on which the reply's steps are marked."""

from collections.abc import Sequence

from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views.html import SIGNS, div, fold, quiet, span, tag, tone_of
from ...views.trial.steps import truth_line
from .english import parse_facts, sentence
from .logic import Fact, Problem, Rule, Theory
from .steps import ABSENCES

_MOST_RULES = 3  # drawn under a fact that cannot be derived
_DEEPEST = 70
_MOST_INDENTED = 6  # a deeper proof is drawn as one column


class _Tree:
    def __init__(self, theory: Theory, claims: Sequence[Claim], *, column: bool) -> None:
        self.theory, self.column = theory, column
        self.drawn: set[Fact] = set()
        self.used: set[str] = set()  # sentences of the theory
        self.steps: dict[Fact, list[tuple[int, Claim]]] = {}
        for number, claim in enumerate(claims, 1):
            facts = parse_facts(claim.about[0].removesuffix(".").partition(", because ")[0])
            for fact in facts if claim.holds is not None else ():
                self.steps.setdefault(fact, []).append((number, claim))

    def _marks(self, fact: Fact) -> list[Markup]:
        said = [
            (number, claim, "doubts it" if claim.kind in ABSENCES else "") for number, claim in self.steps.get(fact, [])
        ]
        said += [
            (number, claim, "doubts it" if claim.kind in ABSENCES else "says the opposite")
            for number, claim in self.steps.get(fact.opposite, [])
            if claim.holds is False
        ]
        return [
            tag("span", f"sl-chip sl-{tone}", f"{SIGNS[tone]}{number} {words}".strip(), title=claim.proof)
            for number, claim, words in sorted(said, key=lambda step: step[0])[:3]
            for tone in [tone_of(claim.holds)]
        ]

    def _rules(self, fact: Fact, *, root: bool) -> list[Rule]:
        if derivation := self.theory.known.get(fact):
            return [derivation.rule] if derivation.rule else []
        return [*self.theory.concluding(fact), *(self.theory.concluding(fact.opposite) if root else [])][:_MOST_RULES]

    def _conditions(self, rule: Rule, depth: int) -> Markup:
        """In a column, the condition with the longest proof comes last, so that the others stay beside their rule."""
        conditions = sorted(rule.conditions, key=self.theory.depth) if self.column else rule.conditions
        return tag("ul", "", *(self.node(condition, depth) for condition in conditions))

    def node(self, fact: Fact, depth: int = 0) -> Markup:
        known, rules = fact in self.theory.known, self._rules(fact, root=not depth)
        if not rules:
            status = (
                "given"
                if known
                else "the opposite holds"
                if fact.opposite in self.theory.known
                else "no fact or rule gives it"
            )
            self.used.add(sentence(fact))
        elif fact in self.drawn or depth == _DEEPEST:
            status, rules = "as above" if fact in self.drawn else "and so on", []
        else:
            status = "" if known else "not proved"
        self.drawn.add(fact)
        self.used.update(rule.text for rule in rules)
        words = span("sl-node" if known else "sl-node sl-gap", sentence(fact).removesuffix("."))
        below = [div("sl-branch", div("sl-by", rule.text), self._conditions(rule, depth + 1)) for rule in rules]
        return tag(
            "li", "", div("sl-line", words, span("sl-quiet", status) if status else None, *self._marks(fact)), *below
        )


def _sentences(title: str, sentences: Sequence[str], used: set[str]) -> Markup:
    marked = [span("sl-used" if words in used else "", words) for words in sentences]
    return div("", span("sl-part", title), Markup(" ").join(marked) or "None.")


def _proof(problem: Problem, claims: Sequence[Claim]) -> Markup:
    theory = problem.theory
    tree = _Tree(theory, claims, column=theory.depth(problem.statement) > _MOST_INDENTED)
    settled = theory.settled(problem.statement)
    root = tree.node(settled or problem.statement)
    written = tag(
        "div",
        "sl-theory",
        _sentences("Facts", [sentence(fact) for fact in theory.facts], tree.used),
        _sentences("Rules", [rule.text for rule in theory.rules], tree.used),
        tabindex="0",
    )
    title = "Where every proof runs out" if not settled else "The true proof"
    title += " of the opposite" if settled == problem.statement.opposite else ""
    key = " · each statement rests on those under it" + (" · numbers are the reply's steps" if claims else "")
    given = fold(
        f"The whole theory (facts: {len(theory.facts)}, rules: {len(theory.rules)})",
        written,
        quiet("The proof uses the bold sentences."),
    )
    drawn = tag("ul", "sl-tree sl-deep", root, tabindex="0") if tree.column else tag("ul", "sl-tree", root)
    key += " · scroll for the rest" * tree.column
    return div("sl-picture", div("sl-scroll", quiet(tag("b", "", title), key), drawn), given)


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return truth_line(example) + _proof(question_of(example), claims)
