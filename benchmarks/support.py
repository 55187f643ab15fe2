"""Fits and measures the scorers that suggest marks: `python -m benchmarks.support FOLDER [--write]`.

FOLDER holds ragtruth/. Half of its sources, drawn at random, give the weights and thresholds, and the other half the
figures. A statement is unsupported if it overlaps a span that RAGTruth's annotators marked. `--write` writes
data/support.json.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import rankdata

from core.reading.source import MAX_SOURCE, Source
from core.reading.statements import read_statements
from core.reading.text import Text
from core.support import scorers
from core.support.features import compare

DRAWS = 1000


def halves(folder: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    lines = [line for path in folder.glob("ragtruth/*.jsonl") for line in path.read_bytes().splitlines()]
    sources = sorted(map(json.loads, lines), key=lambda row: row["source_id"])
    for row in sources:
        given = row["source"]
        row["question"], row["text"] = (
            (given["question"], given["passages"]) if isinstance(given, dict) else ("", given)
        )
    random.Random(0).shuffle(sources)
    return sources[: len(sources) // 2], sources[len(sources) // 2 :]


def statements(row: dict[str, Any], text: str) -> Iterator[dict[str, Any]]:
    source = Source(text)
    for number, reply in enumerate(row["responses"]):
        found = read_statements(Text(reply["response"])).assertions
        for one, compared in zip(found, compare([one.about[0] for one in found], source, row["question"]), strict=True):
            start, end = one.span or (0, 0)
            yield {
                "source": row["source_id"],
                "kind": "answers" if row["question"] else "summaries",
                "reply": f"{row['source_id']}/{number}",
                "reply_unsupported": bool(reply["labels"]),
                "unsupported": any(label["start"] < end and start < label["end"] for label in reply["labels"]),
                "statement": one.about[0],
                "excerpt": compared.excerpt,
                **compared.features,
            }


def table(sources: list[dict[str, Any]], padding: str = "") -> pd.DataFrame:
    """With `padding`, each source stands in the middle of a text of the greatest length allowed."""
    rows: list[dict[str, Any]] = []
    for row in sources:
        room = (MAX_SOURCE - len(row["text"])) // 2 - 2
        rows += statements(row, f"{padding[:room]}\n\n{row['text']}\n\n{padding[-room:]}".strip())
    return pd.DataFrame(rows)


def fit(features: pd.DataFrame, unsupported: "pd.Series[bool]", thinning: int = 1) -> dict[str, Any]:
    """Leaving out supported statements moves only the intercept, and by a known amount."""
    weights = sm.Logit(unsupported, sm.add_constant(features)).fit(disp=False).params
    return {"intercept": round(weights.pop("const") - np.log(thinning), 4), "weights": weights.round(4).to_dict()}


def chances(model: dict[str, Any], features: pd.DataFrame) -> Any:
    return expit(model["intercept"] + features[list(model["weights"])] @ pd.Series(model["weights"]))


def best_threshold(score: Any, unsupported: Any, weight: Any = 1) -> float:
    """The one with the best F1 over statements."""
    marked = score.to_numpy() >= (grid := np.unique(score.round(2)))[:, None]
    f1 = (marked * np.asarray(unsupported)).sum(1) / ((marked * np.asarray(weight)).sum(1) + unsupported.sum())
    return float(grid[f1.argmax()])


def auroc(score: Any, positive: Any) -> float:
    count = positive.sum()
    return float((rankdata(score)[positive].sum() - count * (count + 1) / 2) / count / (len(score) - count))


def resampled(rows: pd.DataFrame, measure: Callable[[Any], list[float]]) -> tuple[list[float], str]:
    """The figures, and the same in words with 95% intervals from a bootstrap over sources."""
    groups, draw = list(rows.groupby("source").indices.values()), random.Random(0)
    drawn = [measure(np.concatenate(draw.choices(groups, k=len(groups)))) for _ in range(DRAWS)]
    point, bounds = measure(np.arange(len(rows))), np.nanpercentile(drawn, [2.5, 97.5], axis=0).T
    return point, " | ".join(
        f"{at:.3f} ({low:.3f} to {high:.3f})" for at, (low, high) in zip(point, bounds, strict=True)
    )


def report(name: str, rows: pd.DataFrame, score: Any, threshold: float) -> dict[str, float]:
    """A reply counts as marked if any of its statements is."""
    value, truth, marked = score.to_numpy(), rows.unsupported.to_numpy(), score >= threshold
    mark, first = marked.to_numpy(), ~rows.reply.duplicated().to_numpy()
    reply_mark = marked.groupby(rows.reply).transform("any").to_numpy() & first
    reply_truth = rows.reply_unsupported.to_numpy() & first

    def measure(at: Any) -> list[float]:
        right, replies_right = (mark & truth)[at].sum(), (reply_mark & reply_truth)[at].sum()
        f1 = 2 * replies_right / (reply_mark[at].sum() + reply_truth[at].sum())
        return [auroc(value[at], truth[at]), right / mark[at].sum(), right / truth[at].sum(), f1]

    figures, in_words = resampled(rows, measure)
    print(f"| {name} | {in_words} |")
    return {name: round(figure, 3) for name, figure in zip(("auroc", "precision", "recall"), figures[:3], strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    seen, unseen = halves(options.folder)
    train, test = table(seen), table(unseen)
    print(f"Unseen: {len(unseen)} sources, {test.reply.nunique()} replies, {len(test):,} statements", end=", ")
    print(f"{test.unsupported.sum()} of them unsupported")
    about = {"measured_on": f"{len(test):,} English statements about {len(unseen)} unseen sources of RAGTruth"}

    words = fit(train.loc[:, "excerpt":].drop(columns="excerpt"), train.unsupported)
    train["words"], test["words"] = chances(words, train), chances(words, test)
    words["threshold"] = best_threshold(train.words, train.unsupported)
    print("| scorer | AUROC | precision | recall | F1 over replies |")
    report("share of new words", test, test.new_words, best_threshold(train.new_words, train.unsupported))
    words |= report("words", test, test.words, words["threshold"]) | about
    fitted = {"words": words}
    if options.write:
        scorers.FILE.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
