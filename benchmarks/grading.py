"""Replies graded a second, and how time grows with a reply's length: `python -m benchmarks.grading FOLDER`."""

import time
from itertools import pairwise, product
from random import Random

from core import generate, grade
from core.datasets import generated_tasks
from core.datasets.rules.generator import PEOPLE, TRAITS
from core.datasets.rules.question import ASK, MAX_ENTITIES, MAX_SENTENCES
from core.files.formats import read_trials
from core.reading.text import MAX_REPLY

from .common import real_reply_files

# Each is repeated up to the limit: loops that models fall into, and runs that tempt a pattern to backtrack.
LOOPS = (
    *(" ", "\n", "9", "1,", "*", "_", "(", "?", ".", "no ", "Yes. ", "<think>", "\\frac{1}", "~~", "</human>", "A"),
    *("B -> ", "city B to city F, ", "from B ", "- B to F\n", "B, ", "there is no ", "F to E via K and "),
    *("13 × ", "7, ", "divisible by 7, ", "9677 ÷ 7 = 2 ", "factors ", "7 is a factor ", "is prime ", "7 divides "),
    *("John Glenn ", "John Glenn, ", "Senator A. ", "John Glenn attended MIT. ", "the answer to "),
)
# Steps that all differ, so that each is checked against the theory.
STEPS = (
    "So {name} is {one}. ",
    "If someone is {one} then they are {other}. ",
    "Since {name} is {one}, {name} is {other}. ",
    "If someone is {one} then they are {other}. Since {name} is {other}, {name} is {one}. ",
)


def _seconds(question: str, reply: str) -> float:
    began = time.process_time()
    grade(question, reply)
    return time.process_time() - began


def _report(kind: str, question: str, replies: dict[str, str]) -> None:
    times = {
        name: [_seconds(question, reply[: MAX_REPLY // part]) for part in (4, 1)] for name, reply in replies.items()
    }
    slowest = max(times, key=lambda name: times[name][1])
    growth, steepest = max((whole / max(quarter, 0.01), name) for name, (quarter, whole) in times.items())
    print(
        f"{kind}: slowest at the limit {times[slowest][1]:.2f} s ({slowest!r}); "
        f"four times the length takes at most {growth:.1f} times as long ({steepest!r})"
    )


def deepest_theory() -> tuple[str, dict[str, str]]:
    """One chain of rules, with as many entities and sentences as a theory may have, and long replies to it."""
    random = Random(0)
    names = [*PEOPLE, *(f"{name}ino" for name in PEOPLE)][:MAX_ENTITIES]
    traits = list(map("".join, product(("", "over", "under", "semi"), TRAITS)))[: MAX_SENTENCES - len(names) + 1]
    theory = [f"{name} is {traits[0]}." for name in names]
    theory += [f"If someone is {one} then they are {other}." for one, other in pairwise(traits)]

    def filled(step: str) -> str:
        return step.format(name=random.choice(names), one=random.choice(traits), other=random.choice(traits))

    replies = {step: "".join(filled(step) for _ in range(MAX_REPLY // 15)) for step in STEPS}
    return f"{' '.join(theory)} {ASK} {names[0]} is {traits[-1]}.", replies


def main() -> None:
    total, spent = 0, 0.0
    for path in real_reply_files():
        began = time.perf_counter()
        count = sum(1 for _ in read_trials(path.name, path.read_bytes()))
        seconds = time.perf_counter() - began
        total, spent = total + count, spent + seconds
        print(f"{path.name}: {count / seconds:,.0f} a second")
    print(f"All {total:,}, from bytes to graded trials: {total / spent:,.0f} a second")
    for task in generated_tasks():
        _report(task, generate(task)[0].question, {loop: "Yes. " + loop * MAX_REPLY for loop in LOOPS})
    _report("rules, on the deepest theory", *deepest_theory())


if __name__ == "__main__":
    main()
