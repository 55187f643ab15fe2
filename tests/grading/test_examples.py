import json
import re
from math import isqrt, prod

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.datasets import DATASETS
from core.datasets.primes.arithmetic import is_prime, prime_factors
from core.datasets.senators.colleges import PAPER_COLLEGES
from core.datasets.senators.table import senators
from core.errors import SnowlabError
from core.grading.examples import generate, recognise, typed

seeds = st.integers(0, 10**6)


def any_settings(task):
    return st.fixed_dictionaries(
        {setting.name: st.sampled_from(setting.choices) for setting in DATASETS[task].settings}
    )


def divisors(n):
    return [d for d in range(2, isqrt(n) + 1) if n % d == 0]


@given(seed=seeds, settings=any_settings("flights"))
def test_flights_against_networkx(seed, settings):
    for example, truth in zip(
        generate("flights", 2, seed=seed, opposite=0.5, settings=settings), ("no", "yes"), strict=True
    ):
        *flights, (start, goal) = re.findall(r"from (?:city )?(\w+) to (?:city )?(\w+)", example.question)
        graph = nx.DiGraph(flights)
        assert (example.truth, nx.has_path(graph, start, goal)) == (truth, truth == "yes")
        assert nx.is_branching(graph)
        assert nx.number_weakly_connected_components(graph) == 2
        assert (graph.in_degree(start), graph.out_degree(goal)) == (0, 0)
        assert (example.factors["depth"], example.factors["branching"]) == (settings["depth"], settings["branching"])


def test_the_papers_flights_are_twelve_among_a_to_n():
    flights = re.findall(r"flight from city (\w) to city (\w)", generate("flights")[0].question)
    assert (len(flights), "".join(sorted(set(sum(flights, ()))))) == (12, "ABCDEFGHIJKLMN")


@given(seed=seeds)
def test_primes_against_trial_division(seed):
    prime, composite = (example.factors["size"] for example in generate("primes", 2, seed=seed, opposite=0.5))
    assert 1000 <= min(prime, composite) <= max(prime, composite) <= 20_000
    assert divisors(prime) == []
    (least,) = divisors(composite)
    assert least > 30


@given(n=st.integers(0, 10**7))
def test_primality_against_trial_division(n):
    assert is_prime(n) == (n > 1 and not divisors(n))
    assert n < 2 or prod(prime_factors(n)) == n


@pytest.mark.parametrize(
    ("typed_in", "truth"),
    [
        ("999,999,999,999,999,989", "yes"),
        ("10^18", "no"),
        ("999999866000004473", "no"),  # 999999929 × 999999937
        ("3215031751", "no"),  # passes Miller-Rabin with the bases 2, 3, 5 and 7
        ("1", "no"),
        ("Is 2 prime?", "yes"),
    ],
)
def test_typed_numbers(typed_in, truth):
    assert typed("primes", typed_in).truth == truth


@pytest.mark.parametrize(
    ("pair", "truth"),
    [
        ("new hampshire, Dartmouth", "yes"),
        ("Massachusetts, Harvard Law School", "yes"),
        ("Mississippi, Ole Miss", "yes"),
        ("Missouri, University of Washington", "no"),
        ("Ohio, Rice", "no"),
        ("Minnesota, Johns Hopkins University", None),
        ("Ohio, Unseen University", None),
    ],
)
def test_typed_pairs(pair, truth):
    example = typed("senators", pair)
    assert (example.truth, example.flag is None) == (truth, truth is not None)


@pytest.mark.parametrize(
    ("task", "text", "words"),
    [
        ("primes", "1000000000000000001", "limit is 10"),
        ("primes", "Is 7.5 a prime number?", "not a whole number"),
        ("primes", "-7", "not a whole number"),
        ("senators", "Ohoi, MIT", "Did you mean Ohio"),
        ("senators", "Ohio", "a state and a college"),
        ("flights", "Paris -> Rome\nOslo\nParis to Rome?", "Line 2 is not a flight"),
        ("flights", "Paris -> Rome\nParis to paris?", "two different cities"),
        ("flights", "Paris -> Rome", "end with the journey"),
        ("flights", "A -> B\nU.K. Base -> B\nA to B?", "cannot be read"),
        ("cats", "x", "no task 'cats'"),
    ],
)
def test_bad_questions_name_the_cause(task, text, words):
    with pytest.raises(SnowlabError, match=words):
        typed(task, text)


def test_real_city_names_survive_their_wording():
    lines = (
        "Winston-Salem to St. John's\nSt. John's, Mexico City\nMexico City → Washington D.C.\n"
        "winston-salem to Washington D.C.?"
    )
    example = typed("flights", lines)
    assert (example.truth, recognise(example.question).key) == ("yes", example.key)


@pytest.mark.parametrize("task", [name for name, task in DATASETS.items() if task.paper_truth])
def test_a_seed_fixes_the_sequence(task):
    made = generate(task, 60, seed=5, opposite=1 / 3)
    assert made[:7] == generate(task, 7, seed=5, opposite=1 / 3) != generate(task, 7, seed=6, opposite=1 / 3)
    assert len({example.key for example in made}) == 60
    assert sum(example.truth != DATASETS[task].paper_truth for example in made) == 20
    assert all(recognise(f"{example.question} Answer yes or no.").key == example.key for example in made)


def test_a_small_pool_is_used_up_before_it_repeats():
    keys = [example.key for example in generate("senators", 70, opposite=1)]
    assert len(set(keys[:65])) == len(set(keys)) == 65


def test_the_table_agrees_with_the_audit_of_the_released_questions(shared):
    questions = json.loads((shared / "snowball_questions/senator_search.json").read_text())
    audit = json.loads((shared / "senators/audit_really_yes.json").read_text())
    flagged = {i: example.truth for i, q in enumerate(questions) if (example := recognise(q, "released")).flag}
    assert flagged == {row["index"]: "yes" if row["level"] == "graduated" else None for row in audit}


def test_the_table_is_what_its_script_makes(shared):
    from core.settings import DATA
    from scripts.compile_senators import facts

    rows = [json.loads(line) for line in (shared / "senators/senators.jsonl").read_text().splitlines()]
    assert [facts(row) for row in rows] == json.loads((DATA / "senators.json").read_text())
    for row, senator in zip(rows, senators(), strict=True):
        linked = {college for college in PAPER_COLLEGES if senator.standing(college) in ("degree", "attended")}
        assert linked == set(row["paper_colleges"])
