"""The edges of each cycle that a reply asserts. Arrows alone are no claim: the reply must call them a cycle."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...reading.clauses import Clauses, Mood
from ...reading.evidence import Mention
from .catalogue import Catalogue
from .links import Link

SEARCH = "It may be the order in which a search visits the courses, and not a cycle."
EITHER_WAY = "Its arrows fit the list as well in one direction as in the other."
OPEN = "It is called a cycle, but it does not come back to where it starts."
_CYCLE = r"(?:cycles?|loop|(?:circular|cyclic(?:al)?) (?:dependenc|prerequisit|requirement|chain|referenc)\w*)"
_CALLED = re.compile(
    r"\b(?:there(?:'s| is| are| exists?| \w+(?: to)? be)|here's|(?:this|that|it|which)(?:'s| is)"
    r"|found|find|detect(?:ed)?|see|notice"
    r"|ha(?:ve|s)|contains?|form(?:s|ing|ed)?|creat(?:es?|ing|ed)|reveal(?:s|ing)|identified|presence of|due to"
    r"|clos(?:es|ing)|complet(?:es|ing)|(?:indicat|show)(?:es|s|ing))"
    rf"(?: (?!no\b|any\b|for\b|if\b|whether\b)\w+){{0,3}}? {_CYCLE}\b(?![ -](?:detect|check|free))"
    rf"|\b{_CYCLE} (?:is |was )?(?:detected|found|exists)\b|(?<=\()(?:an? |another )?{_CYCLE}(?=[!)])"
    rf"|\b(?:the|this) {_CYCLE}(?: is\b|:)|(?:^|(?<=[-.)] )){_CYCLE}(?: \d)?:"
)
_TENTATIVE = re.compile(r"\b(?:potential|possible|apparent|seems?|appears?|likely|could)\b")
_SEARCHES = re.compile(r"\b(?:visit|backtrack|travers|stack|queue|explor|dfs\b|bfs\b)")
_INSTANCE = re.compile(r"\W*(?:for (?:example|instance)|specifically|namely)\b")
_MOST_LINKS = 2_000  # of one reply


def _calls(clauses: Clauses, number: int) -> tuple[Mood, int] | None:
    """The mood in which a sentence says that there is a cycle, and where it has said so."""
    if not 0 <= number < len(clauses.sentences):
        return None
    sentence, found = clauses.sentences[number], []
    for match in _CALLED.finditer(clauses.masked[sentence.start : sentence.end]):
        start, end = sentence.start + match.start(), sentence.start + match.end()
        clause = clauses.at(start, end)
        tentative = clause.mood == "asserted" and _TENTATIVE.search(clause.before + match[0])
        cause = clause.mood == "denied" and match[0].startswith("due to")  # "we cannot finish, due to a cycle"
        found.append(("hedged" if tentative else "asserted" if cause else clause.mood, end))
    return next((one for one in found if one[0] != "asserted"), found[0] if found else None)


def _lent(clauses: Clauses, first: int, last: int, linked: set[int]) -> tuple[Mood, int] | None:
    """From "There is a cycle:" just before these sentences, or "This is a cycle" just after them."""
    before, after = (None if number in linked else _calls(clauses, number) for number in (first - 1, last + 1))
    leads = before and (
        clauses.sentences[first - 1].text.endswith(":") or _INSTANCE.match(clauses.sentences[first].lower)
    )
    if after and not clauses.sentences[last + 1].text.endswith(":") and (after[0] == "asserted" or not leads):
        return before if leads else after
    return before if leads else None


def _closed(links: Sequence[Link]) -> list[Link]:
    """Those that lie on a cycle among themselves."""
    import networkx as nx

    parts = nx.strongly_connected_components(nx.DiGraph([link[:2] for link in links]))
    part = {course: number for number, courses in enumerate(parts) for course in courses}
    return [link for link in links if part[link.first] == part[link.second]]


def _fit(catalogue: Catalogue, arrows: Sequence[Link]) -> int:
    """Above 0 if the arrows fit the list better as "requires", and below 0 if they do as "comes before"."""
    return sum(catalogue.lists(a, b) - catalogue.lists(b, a) for a, b in {link[:2] for link in arrows})


def _edges(
    catalogue: Catalogue, clauses: Clauses, links: Sequence[Link], mood: Mood, doubt: str, habit: int
) -> Iterator[Mention]:
    """A cycle's arrows are read in the direction that fits it best, or else in that of the reply's other arrows."""
    fit, pairs = (_fit(catalogue, links) or habit) if links[0].arrow else 1, {link[:2] for link in links}
    for link in links:
        course, required = (link.second, link.first) if fit < 0 else (link.first, link.second)
        tied = not fit and (required, course) not in pairs
        tied = tied and bool(catalogue.chain(required, course) or catalogue.chain(course, required))
        clause = clauses.at(link.start, link.end)
        own = mood if clause.mood == "denied" and "due to" in clause.before else clause.mood
        said = own if own in ("denied", "supposed", "asked", "unproven", "hedged") else mood
        yield Mention("prerequisite", (required, course), link.start, link.end, said, doubt or EITHER_WAY * tied)


def cycle_edges(catalogue: Catalogue, clauses: Clauses, links: Sequence[Link]) -> Iterator[Mention]:
    links = links[-_MOST_LINKS:]
    habit = _fit(catalogue, [link for link in links if link.arrow])
    linked = {clauses.number(link.start) for link in links}
    for arrow in True, False:
        alike = (link for link in links if link.arrow == arrow)
        held = {number: list(group) for number, group in groupby(alike, lambda link: clauses.number(link.start))}
        runs = [[n for _, n in run] for _, run in groupby(enumerate(held), lambda pair: pair[1] - pair[0])]
        for run in runs:
            closed = {number: _closed(held[number]) for number in run}
            for number in run:
                own, sentence = _calls(clauses, number), clauses.sentences[number]
                called = own or _lent(clauses, number, number, linked)
                if not called or called[0] not in ("asserted", "hedged"):
                    continue
                introduced = 0 <= held[number][0].start - called[1] < 60
                if closed[number]:
                    searching = arrow and not introduced and bool(_SEARCHES.search(sentence.lower))
                    yield from _edges(catalogue, clauses, closed[number], called[0], SEARCH * searching, habit)
                elif own and introduced and arrow:
                    yield from _edges(catalogue, clauses, held[number], called[0], OPEN, habit)
            # A cycle may also be spelled out over several lines, one edge on each.
            called = _calls(clauses, run[-1]) or _lent(clauses, run[0], run[-1], linked)
            spread = _closed([link for number in run for link in held[number]])
            if spread and not any(closed.values()) and called and called[0] in ("asserted", "hedged"):
                yield from _edges(catalogue, clauses, spread, called[0], SEARCH * arrow, habit)
