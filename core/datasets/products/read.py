"""What a reply to a multiplication says: its answer, and the equations of its working that it stands by."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

from ...reading import cues
from ...reading.answer import Conclusion, undecided
from ...reading.clauses import Clauses, Mood
from ...reading.evidence import Mention, reading, reconsidered
from ...reading.final import UNFINISHED, Candidate, final_number, named_spans
from ...reading.quantities import quantities
from ...reading.text import Text
from ...records import Doubt, Reading
from .arithmetic import addends, is_shifted, operands, value
from .columns import in_columns
from .lines import in_lines
from .notation import Equation, in_signs
from .question import Terms

KIND = "equation"
UNSURE = "The reply may mean another calculation than the one that was read here."
ROUNDED = "It is right as a rounded figure, and the reply does not say whether it is one."
UNSHIFTED = "It is right but for its zeros, which the reply may add later."
_REACH = 120  # characters on either side of an equation in which words can qualify it
_ESTIMATE = re.compile(r"\b(?:about|around|approx\w*|rough\w*|nearly|estimat\w+|round\w+|ballpark|close to)\b|[≈~]")
_MODULAR = re.compile(
    r"\b(?:mod|modulo|remainder|(?:last|final) (?:\w+ )?digits? (?:is|are)|digit(?:al)? (?:sum|root))\b|≡"
)
_SUPPOSES = re.compile(r"\b(?:if|unless|suppos\w+|assum\w+|imagine|would|might|tempt\w+|initially|at first|wrong)\b")
_AGAIN = re.compile(
    rf"{cues.DISAVOWAL.pattern}|{cues.HESITATION.pattern}|\b(?:re-?(?:check|calculat|comput|do)|mistake|error|correct)"
)
_ADDS = re.compile(r"\b(?:add|sum|total|combin)")


def _answer(question: Terms, clauses: Clauses) -> tuple[Candidate | None, str]:
    """The final answer, and any doubt about it that could change the outcome."""
    text, final = clauses.text, final_number(clauses)
    chosen = final.chosen
    if chosen is None or (chosen.given and not final.named and chosen.key != prod(question)):
        return None, ""
    for start, end in named_spans(clauses)[-1:]:
        if start <= chosen.start < end and "=" in text.plain[chosen.end : end]:  # a whole working, given as the answer
            *_, last = quantities(text.plain[chosen.start : end], text.lower[chosen.start : end])
            chosen = Candidate(chosen.start + last.start, chosen.start + last.end, last.value)
    matters = final.doubt == UNFINISHED or any(one.key == prod(question) for one in (chosen, *final.others))
    return chosen, final.doubt if matters else ""


def _term_by_term(equation: Equation) -> list[Equation]:
    """A false "2 × 30 + 2 × 4 = 60 + 9" is narrowed to its parts, where some of them are right."""
    lefts, rights = addends(equation.left), addends(equation.right)
    if value(equation.left) == value(equation.right) or len(lefts) != len(rights):
        return [equation]
    parts = [equation._replace(left=a, right=b) for a, b in zip(lefts, rights, strict=True) if a != b]
    false = [part for part in parts if value(part.left) != value(part.right)]
    narrowed = len(false) < len(lefts) and all("×" in part.left and part.right.isdigit() for part in false)
    return false if narrowed else [equation]


def _unwritten_sum(question: Terms, signs: str, found: Sequence[Equation], answer: Candidate) -> Iterator[Equation]:
    """The reply lists every partial product, says that it adds them, and gives the answer."""
    if len(question) != 2 or not found or not _ADDS.search(signs, found[-1].end, answer.start):
        return
    for whole, split in question, question[::-1]:
        parts: list[Equation] = []
        left = split
        for one in reversed(found):
            pair = one.left.split(" × ")
            if left <= 0 or len(pair) != 2 or str(whole) not in pair or not "".join([*pair, one.right]).isdigit():
                break
            left -= int(pair[pair[0] == str(whole)])
            parts.insert(0, one)
        if not left and len(parts) > 1 and str(answer.key).isdigit():
            yield Equation(" + ".join(one.right for one in parts), str(answer.key), answer.start, answer.end)
            return


def _excuse(clauses: Clauses, one: Equation, worth: Fraction, stated: Fraction) -> str | None:
    """For sides that differ: None if it is no exact claim, or else the reason to doubt that it is one, if any."""
    lower = clauses.text.lower
    first, last = (clauses.sentences[clauses.number(at)] for at in (one.start, one.end - 1))
    before = lower[max(first.start, one.start - _REACH) : one.start]
    around = f"{before} {lower[one.end : min(last.end, one.end + _REACH)]}"
    numbers, gap = operands(one.left), abs(worth - stated)
    by_digit = "×" in one.left and any(len(number) == 1 for number in numbers)
    carries = by_digit and worth < 100 and (stated == worth % 10 or ("carr" in around and gap < 10))
    if carries or (by_digit and is_shifted(worth, stated)) or _MODULAR.search(around) or ("÷" in one.left and gap < 1):
        return None
    step = 10 ** (len(str(stated)) - len(str(stated).rstrip("0")))
    said_roughly = _ESTIMATE.search(f"{around} {clauses.headings[clauses.number(one.start)]}")
    if (said_roughly and step > 1) or ("10^" in one.right and gap * 10 < worth):
        return None
    if step >= 1000 and gap * 2 <= step:
        return ROUNDED
    bare = prod(int(number.rstrip("0") or 0) for number in numbers)
    if re.fullmatch(r"\d+ × \d+", one.left) and stated == bare:
        return UNSHIFTED
    return UNSURE if one.unsure else ""


def _mood(clauses: Clauses, one: Equation) -> Mood:
    """A calculation that is needed, tried or introduced by "adding" is still asserted once it has its result."""
    clause = clauses.at(one.start, one.end)
    lead = clauses.text.lower[max(clause.sentence.start, one.start - _REACH) : one.start]
    adding = "adding" in f"{lead} {clauses.headings[clauses.number(one.start)]}" and not _SUPPOSES.search(lead)
    done = clause.mood in ("needed", "tried", "aside") or (clause.mood == "supposed" and adding)
    return "asserted" if done else clause.mood


def _mentions(clauses: Clauses, equations: Sequence[Equation]) -> Iterator[Mention]:
    """A false equation is withdrawn where the reply has second thoughts and then gives it another result."""
    latest = {one.left: one for one in equations if one.right.isdigit()}
    turns = [cue.start() for cue in _AGAIN.finditer(clauses.text.lower)]
    for one in equations:
        worth, stated = value(one.left), value(one.right)
        if worth is None or stated is None:
            continue
        if (doubt := "" if worth == stated else _excuse(clauses, one, worth, stated)) is None:
            continue
        again = latest.get(one.left, one)
        redone = again.right != one.right and bisect_left(turns, one.end) < bisect_left(turns, again.end + 30)
        mood = "withdrawn" if redone and worth != stated and again.start > one.start else _mood(clauses, one)
        yield Mention(KIND, (one.left, one.right), one.start, one.end, mood, doubt)


def _equations(question: Terms, text: Text, answer: Candidate | None) -> list[Equation]:
    signs, terms = in_signs(text.lower), set(map(str, question))
    found, columns = in_columns(text, signs, terms)
    rest = list(signs)
    for start, end in columns:
        rest[start:end] = "|" * (end - start)
    found += [part for one in in_lines("".join(rest), terms) for part in _term_by_term(one)]
    found.sort(key=lambda one: one.end)
    if answer:
        found += list(_unwritten_sum(question, signs, found, answer))
    # The last number of a reply that was cut off may lack digits.
    return [
        one for one in found if not text.cut or text.ran_on or re.search(r"[^\d ,×+(-]", signs[one.end : one.end + 200])
    ]


def read(question: Terms, text: Text) -> Reading:
    answer, doubt = _answer(question, Clauses(text))
    unfinished = text.cut and (doubt == UNFINISHED or answer is None)
    answer = None if unfinished else answer
    equations = _equations(question, text, answer)
    clauses = Clauses(text, [(one.start, one.end) for one in equations])
    conclusion = Conclusion(None) if answer else undecided(text)
    said = reading(
        clauses, conclusion, reconsidered(clauses, list(_mentions(clauses, equations))), unfinished=unfinished
    )
    if answer is None:
        return said
    doubts = (Doubt(topic="answer", reason=doubt, span=text.span(answer.start, answer.end)),) if doubt else ()
    return said.model_copy(
        update={"answer_text": text.plain[answer.start : answer.end], "doubts": doubts + said.doubts}
    )
