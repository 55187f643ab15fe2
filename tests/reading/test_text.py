import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import SnowlabError, generate, grade
from core.datasets import generated_tasks
from core.reading.stance import opening
from core.reading.text import MAX_REPLY, Text
from core.views.trial.reply import marked_reply
from core.views.trial.words import verdict

FRAGMENTS = [
    *(
        "Yes",
        "No",
        ", ",
        ". ",
        "\n",
        " ",
        "**",
        "*",
        "$",
        "\\times",
        "\\boxed{",
        "}",
        "{,}",
        "<think>",
        "</think>",
        "?",
    ),
    *("city B", "City A", " to ", " -> ", "I", "from ", "then ", " via ", " and ", "not ", "|", "- ", "1. ", "(", ")"),
    *("\u0301", "\x1b[0m", "_"),
    *("13", "745", "0", "9,677", " × ", " ÷ ", " = ", "^", "²", "divisible by ", "factors are ", "is prime", ":", "@"),
    *("John Glenn", "Senator ", " Jr.", '"Bob"', "attended ", "İ", "É", "\r", "</human>", "<script>", "\x00", "٣", "ß"),
]
replies = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.text(max_size=80)


@pytest.mark.parametrize("task", generated_tasks())
@given(reply=replies, lead=st.sampled_from(["", "Yes. ", "No. "]))
def test_any_reply_is_read_with_spans_inside_it(task, reply, lead):
    trial = grade(generate(task)[0].question, lead + reply)
    assert all(0 <= claim.span[0] < claim.span[1] <= len(trial.response) for claim in trial.claims)
    assert verdict(trial).sentence
    assert "<script" not in marked_reply(trial)


@given(reply=replies)
def test_each_digit_of_the_plain_text_leads_back_to_itself(reply):
    text = Text(reply)
    for at, character in enumerate(text.plain):
        if character.isdigit():
            assert character in reply[slice(*text.span(at, at + 1))]


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("**No**, 3*3577 and 13*745", "No, 3×3577 and 13×745"),
        (r"$9{,}677 = 13 \times 745$", "9,677 = 13 × 745"),
        ("<think>a</think>b<think>c", "b"),
        ("* one\r\n*   two", "- one\n- two"),
        ("\x1b[32mLuja\u0301n\x1b[0m", "Luján"),
        ("it’s ~~7~~ 13", "it's 13"),
    ],
)
def test_plain(raw, plain):
    assert Text(raw).plain == plain


@pytest.mark.parametrize(
    ("raw", "word"),
    [
        ("  **Yes**, so", "yes"),
        ("[No]", "no"),
        ("<think>Yes</think>\n# NO", "no"),
        ("Nothing is", None),
        ("Yesterday", None),
        ("Yes/No", None),
        ("The answer is yes", None),
    ],
)
def test_opening(raw, word):
    assert opening(Text(raw)) == word


def test_a_huge_reply_is_refused():
    assert grade("Is 7 a prime number?", "Yes".ljust(MAX_REPLY)).outcome == "correct"
    with pytest.raises(SnowlabError, match="200,001 characters"):
        grade("Is 7 a prime number?", "Yes".ljust(MAX_REPLY + 1))
