"""Which of the people whom a reply names it puts forward."""

import re
from collections.abc import Iterator

from ...reading.cues import NEGATION
from ...reading.evidence import Mention
from .candidates import INTRODUCED, ITEM, SCHOOLING, STUDIED_THERE, Candidate, Candidates
from .names import bearers, is_surname

NAMED_ONLY = "The reply names this person, and does not say whether they fit the question."
MIXED = "The reply also says something of this person that does not fit the question."
_ANOTHER = re.compile(r"\b(?:another|second|other|also)\b[^.]{0,70}\b(?:is|was|includes?|are|were|example:?|one:) $")
_OFFERING = re.compile(
    r"\b(?:answer|senator (?:in question|you(?: \w+){1,3})|senator's name) (?:is|was|would be):? $"
    r"|\b(?:answer|yes|that would be|(?:had|is|was|been) (?:at least |just |exactly )?(?:one|two))\W+$"
)
_OTHER_PEOPLE = re.compile(
    r"\b(?:other|notable|famous) (?:\w+ ){0,3}(?:people|alumni|figures|graduates|politicians)|confused|near.miss"
)
_SURVEY = re.compile(r"\b(?:check|review|look|through|consider|compar|candidates)|'s (?:\w+ )?senators:")
_RESERVATION = re.compile(rf"{NEGATION.pattern}|\b(?:but|though|although|however|only|often|sometimes|instead)\b")


class Offers(Candidates):
    def fitting(self) -> Iterator[Candidate]:
        """Those given as the answer, or said to meet both conditions: they make a Yes of a reply that says none."""
        state = self.pair.state.lower()
        for one in self.candidates:
            words = f"{one.clause.sentence.lower} {self._words(one, 1).lower()}"
            served = state in words and ("senat" in words or "represent" in words)
            fits = served and SCHOOLING.search(words) and self._moods(one) == {"asserted"}
            bare = len(self.text.plain) < len(one.name) + 10
            given = bare or _OFFERING.search(self.text.lower, max(0, one.start - 60), one.start)
            if (fits or given) and one.clause.mood == "asserted" and not (one.passing or self._is_near_miss(one)):
                yield one

    def mentions(self) -> Iterator[Mention]:
        """Of a reply that says Yes. Whoever is not put forward, and not set aside either, is a doubt."""
        present = [one for one in self.candidates if not (one.passing or self._is_other_alumnus(one))]
        present = present or self.candidates[:1]
        schooled = {one.start for one in present if "asserted" in self._moods(one) and not self._is_near_miss(one)}
        offered: set[int] = set()
        for one in present:
            weigh = self._graduate if one.start in schooled else self._other
            if (doubt := weigh(one, offered, schooled)) is None:
                continue
            # The first whom a reply offers is its answer. Anyone else must be offered with no reservation.
            first = one is present[0] or schooled == {one.start}
            if not (doubt or first) and _RESERVATION.search(self._words(one, 0).lower()):
                doubt = MIXED
            offered |= set() if doubt else {one.start}
            yield Mention("senator", (one.name,), one.start, one.end, "asserted", doubt)

    def _lead(self, one: Candidate) -> str:
        return self.text.lower[one.clause.sentence.start : one.start]

    def _graduate(self, one: Candidate, offered: set[int], _schooled: set[int]) -> str:
        """Why someone who is said to have gone to the college may still not be put forward, or nothing."""
        lead, item = self._lead(one), ITEM.match(one.clause.sentence.text)
        unsure = offered and not (item or one.joined or self._said_to_serve(one, lead))
        return NAMED_ONLY if unsure or self._borrows(one, lead) else ""

    def _other(self, one: Candidate, offered: set[int], schooled: set[int]) -> str | None:
        """The same for anyone else. None where the reply sets them aside."""
        heading, lead = self.clauses.headings[self.clauses.number(one.start)], self._lead(one)
        item, moods = ITEM.match(one.clause.sentence.text), self._moods(one)
        others, given = schooled or offered, _OFFERING.search(lead) or _ANOTHER.search(lead)
        if others and (self._is_near_miss(one) or moods == {"denied"} or (not moods and self._went_elsewhere(one))):
            announced = item and self.college.search(heading) and "senator" in heading
            return MIXED if given or announced else None
        if moods == {"denied"} or self._is_near_miss(one):
            return MIXED
        if one.clause.mood not in ("asserted", "hedged"):
            return None if others else NAMED_ONLY
        said, introduced = self._words(one, 0).lower(), INTRODUCED.search(lead)
        listed = item and not _SURVEY.search(heading) and not self._survey_beside(one, schooled)
        joined = one.joined is not None and one.joined.start in offered
        if given or listed or joined or (STUDIED_THERE.search(said) and not NEGATION.search(said)):
            return ""
        if not others:
            return "" if introduced or len(self.candidates) == 1 or is_surname(one.name) else NAMED_ONLY
        if one is self.candidates[0] and self.pair.state.lower() in said and "senat" in said:
            return MIXED if _RESERVATION.search(said) else ""
        return NAMED_ONLY if is_surname(one.name) and (introduced or SCHOOLING.search(said)) else None

    def implied(self) -> Iterator[Candidate]:
        """Graduates whom a reply presents with no Yes or No."""
        present = (one for one in self.candidates if not (one.passing or self._is_near_miss(one)))
        return (one for one in present if self._moods(one) == {"asserted"})

    def _borrows(self, one: Candidate, lead: str) -> bool:
        """They come second in their sentence, so the "he" who went to the college may be the first."""
        sentence = one.clause.sentence
        second = any(not other.passing for other in self.named_within(sentence.start, one.start))
        own = self.college.search(self._words(one, 0).lower()) or one.joined or INTRODUCED.search(lead)
        return second and not own

    def _is_other_alumnus(self, one: Candidate) -> bool:
        heading = self.clauses.headings[self.clauses.number(one.start)]
        elsewhere = re.search(r"(?:other|different|another) states?\b", one.clause.sentence.lower)
        return bool(elsewhere or (_OTHER_PEOPLE.search(heading) and "senator" not in heading))

    def _said_to_serve(self, one: Candidate, lead: str) -> bool:
        """A further graduate is put forward only as a senator of the state: by the reply's words, or by the record."""
        words = f"{lead} {self._words(one, 1)}".lower()
        served = any(self.pair.state in senator.states for senator in bearers(one.name, self.pair.state))
        return served or ("senat" in words and (self.pair.state.lower() in words or bool(_ANOTHER.search(lead))))

    def _survey_beside(self, one: Candidate, schooled: set[int]) -> bool:
        """In a list where only some are said to have gone there, the others are not put forward."""
        heading = self.clauses.headings[self.clauses.number(one.start)]
        return bool(schooled) and not (
            self.college.search(heading) or re.search(r"yes|exampl|includ|are|were", heading)
        )
