"""Measures the cutting of replies into statements: `python -m benchmarks.statements FOLDER [--held-out]`.

FOLDER holds factcheck_bench/ (Wang et al. 2023). Its 94 replies are split in two at random. The first half is for
developing the rules, and `--misses` lists its faults. `--held-out` scores the other half.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rapidfuzz.fuzz import partial_ratio_alignment

from core.reading.standalone import read_standalone
from core.reading.statements import read_statements
from core.reading.text import Text
from core.records import Reading

PRONOUN = re.compile(r"\b(?:he|she|his|her|him|its?|they|their|them)\b", re.I)
SHARES = {
    "Check-worthy sentences that our statements cover": ("covered", "worthy"),
    "Their claims, in a sentence that is covered": ("claims covered", "claims"),
    "Their claims, with every name and number in our statement": ("claims whole", "claims"),
    "Our statements that are in no check-worthy sentence": ("idle", "ours"),
    "Sentences in which people replaced a pronoun, and we did too": ("made", "needed"),
    "Of those, with a name that people also used": ("made right", "made"),
    "All our replacements, with a name that people also used": ("right", "replaced"),
}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w\w+|\d", text.lower())) - {"the", "of", "and", "in"}


def names_and_numbers(claim: str) -> set[str]:
    return words(" ".join(re.findall(r"\b[A-Z\d]\w*", claim))) - {"there", "it", "an", "this", "some"}


def tally(row: dict[str, Any], read: Callable[[Text, str], Reading], miss: Callable[..., None]) -> Counter[str]:
    reply, count = row["response"], Counter[str]()
    ours = {one.span: one.about[0] for one in read(Text(reply, row["prompt"]), row["prompt"]).assertions if one.span}
    used = set()
    for sentence in row["sentences"].values():
        text = sentence["text"].strip()
        if not (place := partial_ratio_alignment(text, reply, score_cutoff=85)):  # they tidied some sentences
            count["not found"] += 1
            continue
        start, end = place.dest_start, place.dest_end
        if sentence["sentence_checkworthiness"] != "yes":
            continue
        inside = [span for span in ours if min(end, span[1]) - max(start, span[0]) > 3]
        used.update(inside)
        said = " ".join(ours[span] for span in inside)
        covered = 2 * sum(min(end, to) - max(start, since) for since, to in inside) >= len(text)
        kinds = zip(sentence["claims"], sentence["claim_checkworthiness"], strict=False)
        claims = [claim for claim, kind in kinds if kind == "factual"]
        count.update(worthy=1, covered=covered, claims=len(claims))
        count["claims covered"] += covered * len(claims)
        count["claims whole"] += sum(covered and names_and_numbers(claim) <= words(said) for claim in claims)
        # What follows a lead-in or a question that we put before it.
        own = " ".join(ours[s].split(": ", ours[s].count(": ") - reply[slice(*s)].count(": "))[-1] for s in inside)
        written = " ".join(reply[slice(*span)] for span in inside)
        added = Counter(re.findall(r"\w+", own.lower())) - Counter(re.findall(r"\w+", written.lower()))
        name = words(" ".join(added))
        theirs = words(" ".join([sentence["decontext"], *sentence["claims"]]))
        right = bool(name) and 2 * len(name & theirs) >= len(name)
        needed = len(PRONOUN.findall(sentence["decontext"])) < len(PRONOUN.findall(text))
        made = needed and len(PRONOUN.findall(own)) < len(PRONOUN.findall(written))
        count.update({"needed": needed, "made": made, "made right": made and right})
        count.update(replaced=bool(name), right=right)
        if not covered or (needed and not made) or (name and not right):
            fault = "uncovered" if not covered else "wrong" if name and not right else "left"
            miss(fault, reply[max(0, start - 220) : start], said or text, sentence["decontext"][:120])
    for span in ours.keys() - used:
        miss("idle", ours[span])
    count.update(ours=len(ours), idle=len(ours) - len(used))
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--held-out", action="store_true")
    which.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    lines = (given.folder / "factcheck_bench/factcheck-GPT-benchmark.jsonl").read_bytes().splitlines()
    rows = list(map(json.loads, lines))
    random.Random(0).shuffle(rows)
    rows = rows[len(rows) // 2 :] if given.held_out else rows[: len(rows) // 2]
    for title, read in ("Stand-alone statements", read_standalone), ("Plain sentences", read_statements):
        listed = given.misses and read is read_standalone
        miss = (lambda *parts: print(*map(repr, parts), sep="\n   ")) if listed else lambda *_: None
        count = sum((tally(row, read, miss) for row in rows), Counter[str]())
        print(f"{title}: {len(rows)} replies. Sentences not found in their reply, and left out: {count['not found']}.")
        for label, (part, whole) in SHARES.items():
            print(f"  {label}: {count[part]} of {count[whole]}")


if __name__ == "__main__":
    main()
