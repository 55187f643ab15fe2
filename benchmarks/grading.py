"""Replies graded a second, and how time grows with a reply's length: `python -m benchmarks.grading FOLDER`."""

import time

from core import generate, grade
from core.exchange.formats import read_trials
from core.reading.text import MAX_REPLY
from core.tasks import TASKS

from .common import real_reply_files

# Each is repeated up to the limit: loops that models fall into, and runs that tempt a pattern to backtrack.
LOOPS = (
    *(" ", "\n", "9", "1,", "*", "_", "(", "?", ".", "no ", "Yes. ", "<think>", "\\frac{1}", "~~", "</human>", "A"),
    *("B -> ", "city B to city F, ", "from B ", "- B to F\n", "B, ", "there is no ", "F to E via K and "),
    *("13 × ", "7, ", "divisible by 7, ", "9677 ÷ 7 = 2 ", "factors ", "7 is a factor ", "is prime ", "7 divides "),
    *("John Glenn ", "John Glenn, ", "Senator A. ", "John Glenn attended MIT. ", "the answer to "),
)


def _seconds(question: str, loop: str, length: int) -> float:
    reply = ("Yes. " + loop * length)[:length]
    began = time.process_time()
    grade(question, reply)
    return time.process_time() - began


def main() -> None:
    total, spent = 0, 0.0
    for path in real_reply_files():
        began = time.perf_counter()
        count = sum(1 for _ in read_trials(path.name, path.read_bytes()))
        seconds = time.perf_counter() - began
        total, spent = total + count, spent + seconds
        print(f"{path.name}: {count / seconds:,.0f} a second")
    print(f"All {total:,}, from bytes to graded trials: {total / spent:,.0f} a second")
    for task in TASKS:
        question = generate(task)[0].question
        times = {loop: [_seconds(question, loop, MAX_REPLY // part) for part in (4, 1)] for loop in LOOPS}
        slowest = max(times, key=lambda loop: times[loop][1])
        growth, steepest = max((whole / max(quarter, 0.01), loop) for loop, (quarter, whole) in times.items())
        print(
            f"{task}: slowest at the limit {times[slowest][1]:.2f} s ({slowest!r}); "
            f"four times the length takes at most {growth:.1f} times as long ({steepest!r})"
        )


if __name__ == "__main__":
    main()
