import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from core.reading.standalone import read_standalone
from core.reading.text import Text


def read(reply, question="What do you know?", cut=False):
    return read_standalone(Text(reply, question, cut=cut), question)


def said(reply, question="What do you know?"):
    return [one.about[0] for one in read(reply, question).assertions]


@pytest.mark.parametrize(
    ("reply", "last"),
    [
        ("Ann Berg is a chemist. She was born in Lund.", "Ann Berg was born in Lund."),
        ("Ann Berg is a chemist. Her lab is small.", "Ann Berg's lab is small."),
        ("Ann Berg is a chemist. Berg left. In 1990, she retired.", "In 1990, Ann Berg retired."),
        ("The climb was led by Tom Hale in 1865. He was 25.", "Tom Hale was 25."),
        ("Norvik is a Swedish company. It was founded in 1950.", "Norvik was founded in 1950."),
        ("Norvik is a Swedish company. Sales fell. The company employs 300.", "Norvik employs 300."),
        ("The Elm Bridge opened in 1902. This bridge is 40 m long.", "The Elm Bridge is 40 m long."),
        ("Otters are mammals. They eat fish.", "Otters eat fish."),
        ("Ann Berg moved to Lund. There, she taught.", "In Lund, Ann Berg taught."),
        ("C# is a language. It is designed to be safe.", "C# is designed to be safe."),
        ("1. Ann Berg: She chaired it.", "Ann Berg chaired it."),
    ],
)
def test_a_clear_referent_is_named(reply, last):
    assert said(reply)[-1] == last


def test_the_question_may_name_the_person():
    assert said("She was born in 1950.", "When was Ann Berg born?") == ["Ann Berg was born in 1950."]


@pytest.mark.parametrize(
    ("before", "last"),
    [
        ("Ann Berg married Tom Hale.", "He died in 1906."),
        ("Tom Hale is a judge. He is 60.", "She is 50."),
        ("Tom Hale is a judge. According to Berg, the fee is fair.", "He wants it kept."),
        ("Tom Hale is a judge.", "He's left town."),
        ("Norvik is a company.", "It is hard to say why."),
        ("The capital is Lund.", "It has a cathedral."),
        ("Norvik is a company.", "They sell saws."),
        ("Norvik is a company. Elmco is a company.", "The company employs 300."),
        ("Norvik is a company.", "The company town is small."),
        ("Norvik is a company.", "This is why prices rose."),
        ("Ann Berg moved to Lund.", "There are two schools."),
    ],
)
def test_an_unclear_referent_is_left(before, last):
    assert said(f"{before} {last}")[-1] == last


@pytest.mark.parametrize(
    ("reply", "statements"),
    [
        (
            "Its rivers are:\n- Elm\n- Ash\n\nBoth flood.",
            ["Its rivers include: Elm", "Its rivers include: Ash", "Both flood."],
        ),
        ("Rivers of Norland:\nElm\nAsh", ["Rivers of Norland: Elm", "Rivers of Norland: Ash"]),
        ("## Rivers\n1. North:\n\t* Elm\n2. Ash", ["Rivers: North: Elm", "Rivers: Ash"]),
        ("Here is a summary:\n- Sales fell.", ["Sales fell."]),
        ("**Fares**\n\n| Town | Fare |\n|---|---|\n| Lund | $5 |", ["Fares: Town: Lund; Fare: $5"]),
        ("Sure!\n```python\nx = 1\n```\nThe loop runs twice. I hope this helps!", ["The loop runs twice."]),
        ("According to the passage, the fee is $2.50 (Passage 2).", ["The fee is $2.50."]),
        ("The sum is $3 + 4$.", ["The sum is 3 + 4."]),
        ("The text does not say why, but sales fell.", ["Sales fell."]),
        ("Sales fell, though the text does not say so.", ["Sales fell, though the text does not say so."]),
        ("Answer: The mill closed.", ["The mill closed."]),
    ],
)
def test_layout_and_remarks(reply, statements):
    assert said(reply) == statements


@pytest.mark.parametrize("reply", ["1865.", "**1865**", "Answer: 1865", "The answer is 1865."])
def test_a_bare_answer_is_joined_to_its_question(reply):
    assert said(reply, "When did it open?") == ['The answer to "When did it open?" is: 1865.']


@pytest.mark.parametrize("reply", ["The passage does not say when it opened.", "I don't know."])
def test_a_reply_that_asserts_nothing_abstains(reply):
    assert (read(reply).abstained, read(reply).assertions) == (True, ())


def test_a_span_is_of_the_reply_as_written():
    reply = "**Ann Berg** is a chemist. She is *very* tall. She was bo"
    reading = read(reply, cut=True)
    assert [reply[slice(*one.span)] for one in reading.assertions] == [
        "Ann Berg** is a chemist.",
        "She is *very* tall.",
    ]
    assert reading.unfinished


PARTS = [*'\n\n :|-*#$."\t', "- ", "1. ", "```", "|---|", "He ", "It ", "Ann Berg ", "is ", "5", "Answer: ", "[1]"]


@seed(0)
@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_any_reply_gives_statements_with_words_and_spans(reply):
    for one in read(reply).assertions:
        assert one.about[0].strip()
        assert 0 <= one.span[0] < one.span[1] <= len(reply)
