"""Fits and measures suggested marks: `python -m benchmarks.support FOLDER [--long] [--judge] [--write]`.

FOLDER holds ragtruth/. Half of its sources, drawn at random, give the weights and thresholds, and the other half the
figures. A statement is unsupported if it overlaps a span that RAGTruth's annotators marked. `--write` writes
data/support.json, `--long` hides each source among others, and `--judge` adds the embedded model on a small sample.
The models' answers are kept in the cache.
"""

import argparse
import hashlib
import json
import random
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import rankdata

from core.models.registry import DEFAULT_MODEL, open_model
from core.reading.source import MAX_SOURCE, Source
from core.reading.statements import read_statements
from core.reading.text import Text
from core.request import Request
from core.settings import Settings
from core.support import nli, scorers
from core.support.features import compare, nli_features

FLOOR = 0.05  # below this chance from the words, the NLI model is not asked
THINNING = 5  # the fit asks the NLI model about one supported statement in this many
JUDGED = 20  # statements of each class
DRAWS = 1000
QUESTION = "Passage: {}\n\nStatement: {}\n\nIs the statement fully supported by the passage? Answer Yes or No."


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


def answers(model: str, ask: Callable[[str, str], Any], rows: pd.DataFrame) -> list[Any]:
    path = Settings().cache / "support-scores" / f"{model.rpartition('/')[2]}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = []
    with path.open("a+", buffering=1) as file:
        file.seek(0)
        known = {key: (answer, seconds) for key, answer, seconds in map(json.loads, file)}
        for pair in zip(rows.excerpt, rows.statement, strict=True):
            keys.append(key := hashlib.sha256("\n".join(pair).encode()).hexdigest())
            if key not in known:
                began = time.process_time()
                known[key] = ask(*pair), time.process_time() - began
                print(json.dumps([key, *known[key]]), file=file)
    print(f"{model}: {len(keys):,} statements, {np.mean([known[key][1] for key in keys]):.2f} core-seconds each")
    return [known[key][0] for key in keys]


def inferred(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(map(nli_features, rows.words, answers(nli.MODEL, nli.logits, rows)), rows.index)


def doubt(rows: pd.DataFrame) -> Any:
    """The NLI model's own log-odds against entailment."""
    features = inferred(rows)
    return np.logaddexp(features.neutral, features.contradiction)


def judge(excerpt: str, statement: str) -> float:
    """The log-odds of No against Yes in the first token."""
    asked = open_model(DEFAULT_MODEL).stream(Request(QUESTION.format(excerpt, statement), max_tokens=1, logprobs=True))
    top = dict(asked.tokens[0].top)
    return top.get("No", min(top.values())) - top.get("Yes", min(top.values()))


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
    return {name: round(figure, 4) for name, figure in zip(("auroc", "precision", "recall"), figures[:3], strict=True)}


def ranking(rows: pd.DataFrame, score: Any) -> str:
    value, truth = score.to_numpy(), rows.unsupported.to_numpy()
    return resampled(rows, lambda at: [auroc(value[at], truth[at])])[1]


def gain(name: str, rows: pd.DataFrame, score: Any, baseline: Any) -> None:
    new, old, truth = score.to_numpy(), baseline.to_numpy(), rows.unsupported.to_numpy()
    print(
        f"AUROC gained by {name}:",
        resampled(rows, lambda at: [auroc(new[at], truth[at]) - auroc(old[at], truth[at])])[1],
    )


def combined(model: dict[str, Any], rows: pd.DataFrame) -> Any:
    asked = rows[rows.words >= FLOOR]
    return chances(model, inferred(asked)).reindex(rows.index).fillna(rows.words)


def thinned(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.unsupported | (rows.statement.map(lambda said: zlib.crc32(said.encode())) % THINNING == 0)]


def with_nli(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, Any]:
    sample = thinned(train)
    asked = sample[sample.words >= FLOOR]
    model = fit(inferred(asked), asked.unsupported, THINNING) | {"floor": FLOOR}
    weight = np.where(sample.unsupported, 1, THINNING)
    model["threshold"] = best_threshold(combined(model, sample), sample.unsupported, weight)
    score = combined(model, test)
    print("AUROC of NLI alone, on a thinned sample:", ranking(thin := thinned(test), doubt(thin)))
    model |= report("words and NLI", test, score, model["threshold"]) | described(test)
    gain("NLI", test, score, test.words)
    for kind, rows in test.groupby("kind"):
        report(f"words and NLI, {kind} only", rows, score[rows.index], model["threshold"])
    return model


def with_judge(test: pd.DataFrame, model: dict[str, Any]) -> None:
    """The sample is too small to fit weights to, so the judge's rank is added to the others' rank."""
    rows = test.sample(frac=1, random_state=0).groupby("unsupported").head(JUDGED)
    judged, both = pd.Series(answers(DEFAULT_MODEL, judge, rows), rows.index), combined(model, rows)
    scores = {"words": rows.words, "NLI": doubt(rows), "words and NLI": both, "judge": judged}
    for name, score in (scores | {"all three": both.rank() + judged.rank()}).items():
        print(f"AUROC of {name} on the judge's sample:", ranking(rows, score))
    gain("the judge", rows, both.rank() + judged.rank(), both)


def described(rows: pd.DataFrame) -> dict[str, str]:
    return {"measured_on": f"{len(rows):,} English statements about {rows.source.nunique()} unseen sources of RAGTruth"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for flag in "--long", "--judge", "--write":
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    if not nli.is_installed():
        parser.error("The NLI model is not installed. Run: snowlab install nli")
    seen, unseen = halves(options.folder)
    if not seen:
        parser.error(f"{options.folder} holds no ragtruth/*.jsonl.")
    train, test = table(seen), table(unseen)
    print(f"Unseen: {len(unseen)} sources, {test.reply.nunique()} replies, {len(test):,} statements", end=", ")
    print(f"{test.unsupported.sum()} of them unsupported")

    words = fit(train.loc[:, "excerpt":].drop(columns="excerpt"), train.unsupported)
    train["words"], test["words"] = chances(words, train), chances(words, test)
    words["threshold"] = best_threshold(train.words, train.unsupported)
    print("| scorer | AUROC | precision | recall | F1 over replies |")
    report("share of new words", test, test.new_words, best_threshold(train.new_words, train.unsupported))
    words |= report("words", test, test.words, words["threshold"]) | described(test)
    if options.long:
        buried = table(unseen, padding="\n\n".join(row["text"] for row in seen))
        report(
            f"words, each source within {MAX_SOURCE:,} characters", buried, chances(words, buried), words["threshold"]
        )
    fitted = {"words": words, "words+nli": with_nli(train, test)}
    if options.judge:
        with_judge(test, fitted["words+nli"])
    if options.write:
        scorers.FILE.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
