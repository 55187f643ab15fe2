import hashlib
import json
from collections import Counter
from statistics import correlation

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.datasets import get_dataset
from core.datasets.rules.english import plain_verb, third_person
from core.datasets.rules.generator import ANIMALS, MORE_TRAITS, PEOPLE, TRAITS, VERBS
from core.datasets.rules.prompts import WORKED, WORKED_PARTS
from core.datasets.rules.question import ASK
from core.errors import SnowlabError
from core.grading.examples import generate, parse, prompt_for, recognise, refreshed, typed
from core.grading.grade import grade_reply

RULES = get_dataset("rules")
THEORY = "Mia is keen. All keen people are swift. If someone is swift then they are not late."
BARE = f"{THEORY} {ASK} Mia is late."


@pytest.fixture(scope="module")
def usual():
    return generate("rules", 600, seed=1)


def test_the_recorded_prompts_never_change():
    prompts = "".join(map(prompt_for, generate("rules", 60)))
    assert hashlib.sha256(prompts.encode()).hexdigest()[:16] == "3f459612fcd8e8a4"


def test_labels_are_balanced_in_every_prefix(usual):
    assert all(len({example.truth for example in usual[i : i + 3]}) == 3 for i in range(0, len(usual), 3))
    assert len({generate("rules", seed=seed)[0].truth for seed in range(12)}) == 3
    assert generate("rules", 6, seed=1, opposite=0.5) == usual[:6]
    assert len({example.key for example in usual}) == len(usual)


def test_a_not_in_the_statement_gives_nothing_away(usual):
    negated = Counter(e.truth for e in usual if not parse("rules", e.question).statement.positive)
    assert all(75 <= negated[truth] <= 125 for truth in ("yes", "no", "unknown"))


def test_the_factors_vary_apart_from_each_other_and_from_the_label(usual):
    columns = {name: [example.factors[name] for example in usual] for name in usual[0].factors}
    columns |= {truth: [example.truth == truth for example in usual] for truth in ("yes", "unknown")}
    for first in "rules", "facts", "arguments", "depth", "worked_examples", "predicates":
        for second in columns.keys() - {first}:
            limit = 0.35 if "predicates" in (first, second) else 0.12  # more sentences need more words
            assert abs(correlation(columns[first], columns[second])) < limit, (first, second)
    assert set(columns["depth"]) == {0, 1, 2, 3}


QUICK = {one.name: [c for c in one.choices if isinstance(c, str) or c <= 20] for one in RULES.settings}


@given(
    st.fixed_dictionaries({name: st.sampled_from(choices) for name, choices in QUICK.items()}),
    st.integers(0, 999),
)
def test_every_setting_is_met_and_survives_the_english(settings, seed):
    example = generate("rules", seed=seed, settings=settings)[0]
    assert refreshed(example) == example
    wanted = {name: value for name, value in settings.items() if isinstance(value, int)}
    for supply, demand in ("rules", "depth"), ("facts", "entities"):
        if supply in wanted:
            wanted[supply] = max(wanted[supply], wanted.get(demand, 0))
    assert all(example.factors[name.replace("entities", "arguments")] == value for name, value in wanted.items())
    assert settings["label"] in ("varied", RULES.answers[example.truth].lower())
    parts = parse("rules", example.question).theory.parts
    assert settings["relations"] in ("varied", "on" if any(part.object for part in parts) else "off")
    assert settings["negation"] == "on" or all(part.positive for part in parts)


def test_one_like_this():
    settings = RULES.settings_like({"rules": 4.2, "arguments": 3, "depth": 99, "label": "no"})
    assert settings["rules"] == 4
    assert settings["entities"] == 3
    assert settings["depth"] == 60
    assert settings["facts"] == "varied"
    assert generate("rules", settings=settings)[0].truth == "no"


def test_fewer_worked_examples_open_the_prompt_of_more():
    three, five = (prompt_for(generate("rules", settings={"worked_examples": n})[0]) for n in (3, 5))
    assert (three.count("Answer: "), five.count("Answer: ")) == (3, 5)
    assert five.startswith(three.partition("Now solve")[0])
    assert typed("rules", BARE).factors["worked_examples"] == 3
    assert "worked_examples" not in recognise(BARE).factors


@pytest.mark.parametrize(("theory", "statement", "reasoning", "answer"), WORKED)
def test_the_worked_examples_are_sound(theory, statement, reasoning, answer):
    trial = grade_reply(recognise(f"{theory} {ASK} {statement}"), f"{reasoning}\nAnswer: {answer}")
    assert trial.claims
    assert trial.hallucinated is False


def test_the_worked_examples_share_no_word_with_the_generator():
    assert not {word for part in WORKED_PARTS for word in part[:3]} & {*PEOPLE, *ANIMALS, *TRAITS, *MORE_TRAITS, *VERBS}


@pytest.mark.parametrize(
    ("written", "truth", "depth"),
    [
        (f"{THEORY} Mia is swift?", "yes", 1),
        (f"{THEORY} Mia is late?", "no", 2),
        ("1. **Mia** is keen.\n- Keen people are late.\nMia is late?", "yes", 1),
        (f"{THEORY} Mia is not keen?", "no", 0),
        (f"{THEORY} Zoe is late?", "unknown", 0),
        (f"Zoe is old. {THEORY} Zoe is late?", "unknown", 2),
        ("Mia is not swift. All keen people are swift. Mia is keen?", "unknown", 0),  # no contraposition
        ("Mia is old. If someone is not keen then they are late. Mia is late?", "unknown", 1),  # absent is not false
        ("The red kite watches Mia\nif someone watches Mia, they carry Zoe\nthe red kite carries Zoe?", "yes", 1),
        ("Rex is a dog. If something is a dog then it doesn't fear Mia. Rex fears Mia?", "no", 1),
        ("Mia is old. If someone is keen then they are late. Late people are keen. Mia is keen?", "unknown", 1),
    ],
)
def test_the_chainer(written, truth, depth):
    example = typed("rules", written)
    assert (example.truth, example.factors["depth"]) == (truth, depth)


@pytest.mark.parametrize("verb", ["chase", "watch", "carry", "miss", "fix", "have", "obey", "use", "tie", "see"])
def test_verbs(verb):
    assert plain_verb(third_person(verb)) == verb


@pytest.mark.parametrize(
    "prompt",
    [
        f"{BARE}\nA) True\nB) False\nC) Unknown",
        f"Solve this puzzle, and explain.\n\n{BARE} Let's think step-by-step.",
        f"Solve this puzzle, and explain.\n{BARE}",
        f"# Context:\n{THEORY}\n\n# Question:\n{ASK} Mia is late.\n# Options:\nA) True",
        f"Zoe is old. {ASK} Zoe is old.\nIt is given. Answer: True\n\n{BARE}",
        f'Facts: Mia is keen.\n\nRules: {THEORY.partition(". ")[2]}\nQ: {ASK}\n"Mia is late"',
        prompt_for(recognise(BARE)),
    ],
)
def test_a_question_is_found_in_its_wrapping(prompt):
    assert recognise(prompt).key == recognise(BARE).key


@pytest.mark.parametrize(
    ("written", "error"),
    [
        ("Mia is keen. Some keen people are swift. Mia is swift?", "Sentence 2 is not a fact or a rule"),
        (f"Mia runs fast.\n{BARE}", "Sentence 1 is not"),
        ("If Mia is keen or old then Mia is late. Mia is late?", "Sentence 1 is not"),
        ("If Mia is keen then they are late. Mia is late?", "Sentence 1 is not"),
        (f"Mia is late. {THEORY} Mia is keen?", "both “Mia is late” and “Mia is not late”"),
        (f"{THEORY} All keen people are late?", "must be one fact"),
        (f"{ASK} Mia is late.", "no theory"),
        (THEORY, "question mark"),
        ("Mia is keen. " * 151 + "Mia is keen?", "limit is 150"),
        ("".join(f"N{n} is keen. " for n in range(13)) + "N1 is keen?", "limit is 12"),
    ],
)
def test_a_theory_that_cannot_be_used_says_why(written, error):
    with pytest.raises(SnowlabError, match=error):
        typed("rules", written)


def test_the_chainer_gives_all_of_proofwriters_labels(shared):
    items = [i for name in ("dev", "train") for i in json.loads((shared / "proofwriter" / f"{name}.json").read_bytes())]
    found = [RULES.truth(RULES.parse(f"{item['context']} {item['question']}")).answer for item in items]
    assert len(items) == 3600
    assert found == [{"A": "yes", "B": "no", "C": "unknown"}[item["answer"]] for item in items]
