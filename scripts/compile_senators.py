"""Compiles data/senators.json: names, states, years and institutions, with no sentence of any biography.

    python -m scripts.compile_senators senators.jsonl

The input has a line per senator, joined from unitedstates/congress-legislators (names, states, congresses) and the
Biographical Directory of the US Congress (`bio`, and `education_clauses`, its parts that tell of schooling).
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.datasets.senators.colleges import canonical

TARGET = Path(__file__).resolve().parent.parent / "data" / "senators.json"

_KIND = r"(?:Universit(?:y|ies)|Colleges?|Institute|Institution|Academy|Seminary|School|Polytechnic|Conservatory|Tech)"
_WORD = r"(?:(?:St|Mt|Ft|U\.S|[A-Z])\.|[A-Z][\w'’&-]*|\((?:[A-Z][\w.]* ?){1,3}\))"
_RUN = (
    rf"{_WORD}(?:(?: | & | and (?=Mary|Lee|Jefferson|Marshall|Henry|Mechanic|Agric"
    rf"|Technical|Mining|Industrial|M\b|Arts))(?:{_WORD}))*"
)
_NAME = re.compile(rf"{_RUN}(?: of (?:the )?{_RUN})*")
_DEGREE_WORD = (
    r"(?:[ABJLMDS]\.(?:[A-Z][a-z]{0,2}\.){1,3}|LL\. ?[BMD]\.?|Ph\. ?[BD]\.?|Ed\.[DM]\.|Th\.[BMD]\.|D\.Phil\.|M\.Div\."
    r"|\b(?:MBA|BA|BS|JD|MA|MD|LLB|LLM|PhD)\b)"
)
_DEGREE = (
    rf"(?<!post)(?<!under)\bgraduat(?:ed|ing|ion)\b|\bgraduate of\b|(?<!honorary )\bdegrees?\b"
    rf"|\bdoctorate\b|{_DEGREE_WORD}"
)
_ATTENDED = (
    r"\b(?:attend\w+|stud(?:ied|ent|y|ies)|educated|entered|enrolled|course|work|matriculated|fellow\w*|scholar\w*)\b"
)
_CUE = re.compile(rf"(?P<degree>{_DEGREE})|{_ATTENDED}")
_RENAMED = re.compile(
    r"(?:\(|, )(?:now|later|afterwards?|which became|which is now)(?: known as| called| part of| a part of)? (?:the )?$"
)
_NO_DEGREE = re.compile(r"not graduate|without graduating|before graduati|prior to graduati|no degree")
_CAMPUS = re.compile(r"(?:,| at| in)? (Los Angeles|Berkeley|San Diego|Davis|Santa Barbara|Irvine|Hastings)")
_SERVED = re.compile(
    r"serv\w+[^;]{0,60}? from [A-Z]\w+\.? \d+, (\d{4})(?:,? (?:to|until)[^;]{0,200}?[a-z] \d+, (\d{4}))?"
)
_SCHOOL = re.compile(r"\b(?:Academy|School|Seminary)$|High School|^Academy of")
_HIGHER = re.compile(
    r"\bLaw\b|Medic|States Military|Naval|Air Force|Coast Guard|Merchant|Theolog|Divinity|Business|Normal|Graduate"
)


def _mentions(clause: str) -> Iterator[tuple[str, int, int]]:
    masked = re.sub(_DEGREE_WORD, lambda degree: "#" * len(degree[0]), clause)
    for match in _NAME.finditer(masked):
        name = re.sub(r" ?\([^)]*\)", "", match[0]).strip().removesuffix(" of")
        if name == "University of California" and (campus := _CAMPUS.match(clause, match.end())):
            name = f"{name}, {campus[1]}"
        named = canonical(name)
        # "Harvard" is a college where a town such as Princeton, N.J. is not.
        bare = named != name and not re.search(r"(?:\bat|\bin|[a-z],) $", clause[: match.start()]) and " " in named
        generic = re.fullmatch(
            rf"(?:(?:Law|High|Medical|State|Normal|Graduate|Business|The) )*{_KIND}"
            r"(?: Park| of (?:Law|Medicine|Business))?",
            name,
        )
        if (re.search(rf"\b{_KIND}\b", name) or bare) and not generic:
            yield named, match.start(), match.end()


def schools(clauses: list[str]) -> dict[str, str]:
    """Each institution, and `degree` or `attended`. A word such as "graduated" governs the names that follow it."""
    found: dict[str, str] = {}
    for clause in (re.sub(r"</?\w+>", "", clause) for clause in clauses):
        mentions = list(_mentions(clause))
        for i, (name, start, end) in enumerate(mentions):
            following = next((m for m in mentions[i + 1 :] if not _RENAMED.search(clause[: m[1]])), None)
            cues = list(_CUE.finditer(clause, 0, start))
            # With no name after it, "and graduated in 1850" can only be of this one.
            trailing = (
                following is None
                and re.search(_DEGREE, clause[end:])
                and not re.search(r"from (?!that|its|the same|which|th\w+ \w+ depart)", clause[end:])
            )
            degree = ((cues and cues[-1]["degree"]) or trailing) and not _NO_DEGREE.search(clause)
            found[name] = "degree" if degree or found.get(name) == "degree" else "attended"
        if not mentions and found and re.search(r"graduated from (?:that|the same|its)\b", clause):
            found[next(reversed(found))] = "degree"
    return found


def sittings(congresses: list[int]) -> list[list[int]]:
    """The years in which each unbroken run of congresses began and ended."""
    runs: list[list[int]] = []
    for first in sorted({1787 + 2 * congress for congress in congresses}):
        if runs and runs[-1][1] == first:
            runs[-1][1] = first + 2
        else:
            runs.append([first, first + 2])
    return runs


def years(congresses: list[int], biography: str) -> list[list[int]]:
    """The sittings, narrowed by the biography's dates. They rank senators by time, and are too rough to show."""
    terms = [(int(first), int(last or 9999)) for first, last in _SERVED.findall(biography)]
    return [
        [
            min((first for first, last in terms if start <= first <= start + 2 and last > start - 1), default=start),
            max((last for first, last in terms if end - 2 <= last <= end and first >= start), default=end),
        ]
        for start, end in sittings(congresses)
    ]


def facts(row: dict[str, Any]) -> dict[str, Any]:
    known_as = re.sub(r" \(.*\)", "", row["wikipedia_title"] or "")
    full = " ".join(filter(None, (row[part] for part in ("first", "middle", "last", "suffix"))))
    given = re.findall(
        r"[^\W\d_]+", " ".join(row[part] or "" for part in ("first", "middle", "nickname", "bioguide_given"))
    )
    given += re.findall(r"[^\W\d_]+", known_as.partition(row["last"])[0])
    return {
        "id": row["bioguide_id"],
        "name": known_as or full,
        "first": row["first"],
        "middle": row["middle"] or "",
        "last": row["last"],
        "suffix": row["suffix"] or "",
        "given": list(dict.fromkeys(given)),
        "states": row["states"],
        "sittings": sittings(row["senate_congresses"]),
        "years": years(row["senate_congresses"], row["bio"] or ""),
        "schools": None
        if not row["education_clauses"]
        else [
            [name, level, not _SCHOOL.search(name) or bool(_HIGHER.search(name))]
            for name, level in schools(row["education_clauses"]).items()
        ],
    }


def main(source: Path) -> None:
    rows = [json.dumps(facts(json.loads(line)), ensure_ascii=False) for line in source.read_text("utf-8").splitlines()]
    TARGET.write_text("[\n" + ",\n".join(rows) + "\n]\n", "utf-8")
    print(f"{len(rows)} senators written to {TARGET}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
