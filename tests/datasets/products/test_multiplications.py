import re
from math import prod

import pytest

from core.datasets import DATASETS
from core.errors import SnowlabError
from core.grading.examples import generate, prompt_for, recognise, typed


@pytest.mark.parametrize(("digits", "count"), [(1, 2), (4, 2), (30, 8)])
def test_generated_questions_have_the_size_asked_for(digits, count):
    for example in generate("products", 5, settings={"digits": digits, "term_count": count}):
        numbers = re.findall(r"\d+", example.question)
        assert [len(number) for number in numbers] == [digits] * count
        assert (example.truth, example.gold) == (None, str(prod(map(int, numbers))))
        assert recognise(prompt_for(example, "step_by_step")).key == example.key


@pytest.mark.parametrize(
    "text",
    [
        "4821 x 307",
        "4821, 307",
        "what's 4,821 times 307",
        "Please multiply 4821 by 307, and show your work.",
        "What is the product of 4821 and 307?",
        r"Compute $4821 \times 307$.",
        "4821*307 = ?",
        "Solve the following multiplication: 4821 * 307. Reply with the number.",
        "Q: What is 2 × 3?\nA: 6\nQ: What is 4821 × 307?",
    ],
)
def test_typed_questions(text):
    example = typed("products", text)
    assert (example.gold, example.factors) == ("1480047", {"digits": 4, "term_count": 2, "digit_pairs": 8})


@pytest.mark.parametrize(
    "text",
    ["What is 3 × 4 + 5?", "What is 3 × 4.5?", "What is -3 × 4?", "What is 3 × 4 in binary?", "Is 13 × 7 prime?"],
)
def test_other_questions_are_not_taken(text):
    assert DATASETS["products"].parse(text) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4821", "not a multiplication of whole numbers"),
        ("1.5 × 2", "not a multiplication of whole numbers"),
        (f"{'7' * 61} × 2", "61 digits. The limit is 60"),
        (" × ".join("2" * 13), "13 numbers. The limit is 12"),
        ("What is 2 × 3? What is 4 × 5?", "two questions"),
    ],
)
def test_bad_questions_name_the_cause(text, words):
    with pytest.raises(SnowlabError, match=words):
        typed("products", text)
