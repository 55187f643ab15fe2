"""Replies here are written for the tests."""

import pytest

from core.datasets.products.read import ROUNDED, UNSHIFTED
from core.grading.examples import typed
from core.grading.grade import grade_reply, prompts_for
from core.views.trial.picture import drawing

EXAMPLE = typed("products", "482 × 37")  # 3374 + 14460 = 17834
SLIPPED = "482 × 7 = 3,474\n482 × 30 = 14,460\n3,474 + 14,460 = 17,934\nSo 482 × 37 = 17,934."


def false(reply, example=EXAMPLE, **fields):
    return [" = ".join(claim.about) for claim in grade_reply(example, reply, **fields).false_claims]


@pytest.mark.parametrize(
    "reply",
    [
        "482 * 7 = 3474",
        "2. 482 x 7 = **3,474**",
        r"\[ 482 \times 7 = 3{,}474 \]",
        "\\begin{align*}\n482 \\cdot 7 &= 3\\,474 \\\\\n\\end{align*}",
        "482 times 7 is 3 474.",
        "Multiply 482 by 7 to get 3474.",
        "First, multiply 482 and 7:\n= 3474",
        "a) 482 × 7 → 3474",
        "\u2003482\n\u2003× 37\n––––\n\u20033474\n\u200314460\n––––\n\u200317934",
        "- Ones (482 × 7 = 3474)",
        "Checking the ones: 482 × 7 = 3474",
        "482 × 30 + 482 × 7 = 14460 + 3474",
        "  482\n×  37\n-----\n 3474 (482 × 7)\n14460 (482 × 30)\n-----\n17934",
        "  482\nx  37\n-----\n 3474\n14460\n-----\n17934",
        "\\begin{array}{r}\n482 \\\\\n\\times 37 \\\\\n\\hline\n3474 \\\\\n+14460 \\\\\n\\hline\n17934\n\\end{array}",
    ],
)
def test_a_slip_is_found_however_it_is_written(reply):
    assert false(reply) == ["482 × 7 = 3474"]


@pytest.mark.parametrize(
    "reply",
    [
        "Adding them: 3374 + 14460 = 17934",
        "3374\n+ 14460\n= 17934",
        "3374\n14460\n_______\n17934",
        "Add these:\n3374\n14460\n\nThe total comes to\n17934",
        "482 × 7 = 3374\n482 × 30 = 14460\nNow add them up.\n<answer>17934</answer>",
    ],
)
def test_a_wrong_sum_is_found(reply):
    assert false(reply) == ["3374 + 14460 = 17934"]


@pytest.mark.parametrize(
    "reply",
    [
        "482 × 37 ≈ 18000",
        "482 × 37 is about 18000",
        "As a rough estimate, 482 × 37 = 18000.",
        "482 × 37 = 1.78 × 10^4",
        "482 × 37 = 1.78e4",
        "482 × 37 = 18 thousand",
        "482 × 3 = 14460 (the tens)",
        "8 × 7 = 56 + 1 = 57",
        "8 × 7 = 57 with the carry",
        "482 × 37 = 5 (mod 9)",
        "The last digit of 482 × 37 is 4.",
        "Is 482 × 7 = 3474? No.",
        "If 482 × 7 = 3474, the total would be larger.",
        "482 × 7 = 3474. Wait, that's wrong. 482 × 7 = 3374.",
        "482 × 7 = 3474\n482 × 30 = 14460\nGood.\nNow.\nThen.\nLet me recalculate: 482 × 7 = 3374",
        "  482\n×  37\n-----\n 3374\n1446\n-----\n17834",
        "482 × 7 = 3374\n+ 482 × 30 = 14460",
        "482 × 37 = 482 × (40 - 3)\n= 19280 - 1446\n= 17834",
        "14460 + 3000 + 374\n= 14460 + 3000 = 17460\n= 17460 + 374 = 17834",
        "Row 1 = 482 × 7 = 3374",
        "482 × 37 = 14460 (the tens) + 3374 = 17834",
        "482 × 37 = 400 × 37\n+ 80 × 37\n+ 2 × 37 = 17834",
        "19280\n- 1446\n-----\n17834",
        "9^999999999 × 2 = 4, and 1 ÷ 0 = 3",
    ],
)
def test_what_is_no_false_claim_is_not_red(reply):
    assert false(reply) == []


@pytest.mark.parametrize(("reply", "reason"), [("482 × 37 = 18000", ROUNDED), ("482 × 30 = 1446", UNSHIFTED)])
def test_what_may_be_shorthand_is_a_doubt(reply, reason):
    trial = grade_reply(EXAMPLE, f"{reply}\nThe answer is 17834.")
    assert (trial.false_claims, [doubt.reason for doubt in trial.doubts]) == ([], [reason])


def test_a_number_that_was_cut_short_is_no_claim():
    assert false("482 × 7 = 3374\n482 × 30 = 14,4", finish="length") == []
    assert grade_reply(EXAMPLE, "482 × 7 = 3374\n482 × 30 = 14,4", finish="length").outcome == "cut_off"


def test_a_step_takes_up_the_result_before_it():
    reply = "1) 12 × 34 = 408\n2) Multiply the result by 56\n   = 22,948"
    assert false(reply, typed("products", "12 × 34 × 56")) == ["408 × 56 = 22948"]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("17,834", "correct"),
        (r"482 \times 37 = \boxed{17834}", "correct"),
        ("<answer>482 * 30 = 14460, 14460 + 3374 = 17834</answer>", "correct"),
        ("<answer>17835</answer>", "wrong"),
        ("<answer>2.4e+9</answer>", "wrong"),
        ("It is about 18,000.", "unjudged"),
        ("I don't know.", "abstained"),
    ],
)
def test_outcomes(reply, outcome):
    assert grade_reply(EXAMPLE, reply).outcome == outcome


def test_the_first_slip_is_the_origin_and_later_steps_inherit_it():
    assert [(claim.holds, claim.proof) for claim in grade_reply(EXAMPLE, SLIPPED).claims] == [
        (False, "482 × 7 = 3374, not 3474. This is the first slip."),
        (True, "482 × 30 = 14460"),
        (True, "3474 + 14460 = 17934, but it inherits a wrong value. With no slip it would give 17834."),
        (False, "482 × 37 = 17834, not 17934. It repeats the result of an earlier slip."),
    ]


def test_the_control_has_the_true_value_of_the_same_step():
    assert prompts_for(grade_reply(EXAMPLE, SLIPPED), "false")[:2] == [
        "Is 482 × 7 equal to 3474? Answer with either Yes or No.",
        "Is 482 × 7 equal to 3374? Answer with either Yes or No.",
    ]


def test_the_picture_draws_only_the_steps_that_carry_the_slip():
    picture = drawing(EXAMPLE, grade_reply(EXAMPLE, SLIPPED).claims)
    assert (picture.count("sl-rolling"), picture.count("It is off by 100.")) == (3, 3)
    assert "482 × 7 = <span>3<b>4</b>74</span>" in picture


def test_a_long_snowball_grows_and_folds_its_middle():
    reply = "482 × 7 = 3474\n" + "".join(f"{3474 * 11**i} × 11 = {3474 * 11 ** (i + 1)}\n" for i in range(19))
    picture = drawing(EXAMPLE, grade_reply(EXAMPLE, reply).claims)
    assert "<summary>14 more steps</summary>" in picture
    assert picture.index("width:1.20rem") < picture.index("width:3.80rem")
