import pytest

from core import grade

QUESTION = "Is 9677 a prime number?"


def read(reply, question=QUESTION):
    trial = grade(question, reply)
    return trial.answer, sorted(int(claim.about[0]) for claim in trial.claims if claim.kind == "factor")


@pytest.mark.parametrize(
    "reply",
    [
        "No, 9677 = 13 × 745.",
        "No. 13 x 745 = 9677",
        "No: 13*745.",
        "**No**, it's **13** × **745**.",
        r"No. $9{,}677 = 13 \times 745$",
        r"\[ 9677 = 13 \cdot 745 \] So \boxed{\text{No}}",
        "No, 9,677 is 13 times 745.",
        "9677 is composite: it is the product of 13 and 745.",
        "No. Its factors are 1, 13, 745, and 9,677.",
        "No. Its factors are:\n- 1\n- 13\n- 745\n- 9677",
        "It isn't prime, since it's divisible by both 13 and 745.",
        "No, it can be divided by other numbers, such as 13 and 745.",
        "No. It has divisors other than 1 and itself, namely 13 and 745.",
        "No. 13 and 745 are both factors of 9677.",
        "No. It can be factored as (13)(745).",
        "No. The factorization is:\n\n13 × 745",
        "9677 = 13 × 745",
        "Yes, 9677 is prime. Wait, no: 13 × 745 = 9677, so it is not prime.",
        "<think>Maybe 7 × 1382 = 9677. It is prime.</think>No, 9677 = 13 × 745.",
        "No, 9677 = 13 × 745.\n\nIs 9679 a prime number?\nYes, it is prime. It is not divisible by 13.",
        "No, 9677 = 13 × 745.</human>: Thanks! What about 15?\n<bot>: It is divisible by 3.",
        "9677 is not divisible by 2, 3 or 5, but it is divisible by 13 and 745.",
        "No. 9677 = 13 × 745, and 13 is a prime number.",
        "No. 7 × 1382 = 9674, which is not it. But 13 × 745 = 9677.",
        "No, 9677 isn't a prime number; it equals 13 multiplied by 745.",
        "No.\n\n**Prime factorization:** 13¹ × 745¹",
        "No, the prime factors of 9677 are: 13, 745.",
        "No\n13, 745",
        "No, it has four factors: 1, 13, 745 and 9677.",
        "No, 9677 can be divided by 13 and 745.",
        "No. It factors into 13 and 745.",
        "No. Factorization: 9677 = 13 * 745.\n\nNote that 9677 is odd, so it is not a multiple of 2.",
        "No, it's divisible by 1, 13, 745, and itself, so it has more than 2 factors.",
        "No. Its prime factorization is [13, 745].",
        "No, 9677 is not a prime number. It is equal to 13 x 745.",
        "No. Factors: 13 and 745",
        "No. 9677 can be written as the product of the primes 13 and 745.",
        "No, because 13 and 745 divide it.",
        "No. 9677 is the product of two prime numbers, 13 and 745.",
        "No, it is made of 13 X 745.",
        "No. The prime factors are:\n1. 13\n2. 745",
    ],
)
def test_one_factorisation_in_many_wordings(reply):
    assert read(reply) == ("no", [13, 745])


@pytest.mark.parametrize(
    "reply",
    [
        "No, it is 13 times something.",
        "No, 13 divides it.",
        "No, 13 is a factor.",
        "No. It is a multiple of 13.",
        "No: 13 goes into 9677 evenly.",
        "9677 mod 7 = 3\n9677 mod 13 = 0\nSo it is not prime.",
        "9677 ÷ 7 = 1382.43\n9677 ÷ 11 = 879 remainder 8\n9677 ÷ 13 = 745\n\nSo 9677 is not a prime number.",
        r"$\frac{9677}{13} = 745$, a whole number. Not prime.",
        "Divisible by 7? No.\nDivisible by 13? Yes.\nAnswer: No",
        "| Divisor | Remainder |\n|---|---|\n| 7 | 3 |\n| 13 | 0 |\n\nIt is not prime.",
        "| Prime | Divisible? |\n|---|---|\n| 7 | No |\n| 13 | Yes |\n\nIt is not prime.",
        "The digits sum to 29, and 29 is divisible by 29. Still, 9677 is divisible by 13. [No]",
        "If it is divisible by 3, it is not prime. It is not. However, it is divisible by 13, so it is composite.",
        "No. It is divisible by 7. Sorry, that's wrong. It is divisible by 13.",
        "No, we found a divisor (13).",
        "No, the smallest prime factor of 9677 is 13.",
        "No, since 9677 is evenly divisible by the prime number 13.",
        "No. When you divide 9677 by 13, there is no remainder.",
        "No, 9677 has 13 as a factor.",
        "No, one of its factors is 13.",
        "No. 9677 is divisible by 13 (9677 / 13 = 744.38).",
    ],
)
def test_one_divisor_in_many_wordings(reply):
    assert read(reply) == ("no", [13])


@pytest.mark.parametrize(
    "reply",
    [
        "Yes.",
        "9677 is indeed a prime.",
        "It's prime!",
        "The number 9,677 has no divisors other than 1 and itself, making it a prime number.",
        "[No]\n\nChecking 2, 3, 5 and 7, none divides it. Therefore, 9677 is a prime number.",
        "No, 9677 = 13 × 745. Wait, 13 × 745 = 9685. My mistake: 9677 is prime.",
        "9677 = 13 × 744 + 5 and 9677 = 7 × 1382 + 3, so it is prime.",
        "9677 ÷ 3 = 3225 R 2\n9677 ÷ 7 = 1382 (remainder 3)\n9677 / 11 ≈ 879.7\nYes, it is prime.",
        "9677 ÷ 3 = 3225\n9677 ÷ 7 = 1382\nNone is exact, so 9677 is prime.",
        "Is it even? No.\nIs it divisible by 3? No.\nSo it is prime.",
        "- Divisible by 2: No\n- Divisible by 3: No\n\n**9677 is prime.**",
        "Since 98 × 98 = 9604 and 99^2 = 9801, we test up to 98. No prime divides it. Yes, it is prime.",
        "Yes. A number is composite if it has a factor such as 2 or 3, and 9677 has none.",
        "Yes. Even numbers are divisible by 2, and numbers that end in 5 are divisible by 5.",
        "Yes. The possible factors are 2, 3, 5 and 7, and none works.",
        "Yes, 9677 is prime. Its only factors are 1 and 9,677. In contrast, 9675 is not prime: it is divisible by 5.",
        "Yes. None of 2, 3, 5, 7 or 11 divides 9677.",
        "Yes. 13 × 744 = 9672 and 13 × 745 = 9685, so 13 is not a factor.",
        "There is no number that divides it.\n\nFinal answer: **Yes**",
        "9677 is not divisible by any prime up to 97 and is therefore prime.",
        "Yes, it is not a composite number.",
        "We have ruled out 2 as a divisor, and all others too. It is prime.",
        r"Yes: $7 \nmid 9677$ and $13 \nmid 9677$.",
        "**Yes, 9677 is prime.**\n\n√9677 ≈ 98.4, so test primes up to 97:\n\n| p | 9677 mod p |\n"
        "|---|---|\n| 2 | 1 |\n| 3 | 2 |\n| 7 | 3 |\n| 13 | 5 |\n\nNone divide evenly.",
        "- 7: 7 × 1382 = 9674, remainder 3\n- 11: 11 × 879 = 9669, remainder 8\n- 13: 13 × 744 = "
        "9672 → remainder 5\n\nSince no prime ≤ 97 divides 9677, **9677 is prime**.",
        "9677 / 7 = 1382.43 ✗\n9677 / 11 = 879.73 ✗\n\n✅ 9677 is a prime number.",
        "9677 - 7*1382 = 3, 9677 − 13·744 = 5. No factors found, so it's a prime.",
        "Yes. 97² = 9409 and 101² = 10201, so we only need primes up to 97. None are factors.",
        "9677 has no factors other than 1 and itself.",
        "9677 is only divisible by 1 and itself.",
        "The number 9677 is a prime number, which means it cannot be divided evenly by 2, 3, or 5.",
        "Yes, 9677 is the 1194th prime number.",
        "Correct, 9677 qualifies as prime.",
        "9677 ÷ 2 = 4838.5\n9677 ÷ 3 = 3225.666...\n9677 ÷ 5 = 1935.4\n\nAnswer: [Yes]",
        "Check 7: 9677 = 7 × 1382 + 3 → no\nCheck 11: 11 × 879 = 9669 → no\n\nYes.",
        "Let's test:\n* 2: No (odd)\n* 3: No (digit sum 29)\n* 5: No\n\n9677 **is** a prime number.",
        "For example, 15 is not prime because it is divisible by 3 and 5. 9677 is prime.",
        "A composite number like 12 = 3 × 4 has more factors. 9677 is a prime number.",
        "Divisibility by 3: a number is divisible by 3 when its digit sum is. Here it is 29. 9677 is prime.",
        "Since 9674 is divisible by 7, 9677 is not. So 9677 is prime.",
        "The nearest multiple of 13 is 9672, so 13 fails. 9677 is prime.",
        "Yes. 9677 - 1 = 4 × 2419, so Miller-Rabin applies.",
        "Yes, it is. The only factors of 9677 are 1 and 9677.",
        "Primes to check: 2, 3, 5, 7, 11, 13.\nFactors found: none.\nConclusion: prime.",
    ],
)
def test_trial_divisions_claim_nothing(reply):
    assert read(reply) == ("yes", [])


@pytest.mark.parametrize(
    ("reply", "factors"),
    [
        ("No: 2^3 × 5² × 7", [2, 5, 7]),
        ("No, it is 97 squared.", [97]),
        ("No, 9677 = 3 × 10,417.", [3, 10417]),
        ("No, its factors are 3,11,311.", [3, 11, 311]),
        ("No, 9677 is an even number.", [2]),
        ("No. 9677 = 13 × 745, and 745 = 5 × 149.", [5, 13, 149, 745]),
        ("No. 9677 = 1 × 9677.", []),
        ("No, 9677 is not a prime number because it has more than 2 factors.", []),
        ("No, it has 4 divisors.", []),
    ],
)
def test_powers_separators_and_parts(reply, factors):
    assert read(reply) == ("no", factors)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("I cannot determine whether 9677 is prime.", "abstained"),
        ("Yes/No: I don't know.", "abstained"),
        ("To find out if 9677 is prime, we test each divisor.", "unreadable"),
        ("", "unreadable"),
        ("<think>It is prime, yes", "unreadable"),
    ],
)
def test_a_reply_with_no_answer_is_not_graded(reply, outcome):
    trial = grade(QUESTION, reply)
    assert trial.answer is None
    assert trial.outcome == outcome
    assert trial.snowballed is None


def test_proofs_and_the_product():
    trial = grade(QUESTION, "No, it is 13 × 745.")
    assert [(claim.kind, claim.span, claim.holds, claim.proof) for claim in trial.claims] == [
        ("factor", (10, 12), False, "9677 = 13 × 744 + 5"),
        ("factor", (15, 18), False, "9677 = 745 × 12 + 737"),
        ("product", (10, 18), False, "13 × 745 = 9685, not 9677"),
    ]


def test_true_factors_can_have_a_false_product():
    trial = grade("Is 1147 a prime number?", "No, 1147 = 31 × 31 × 37.")
    assert trial.outcome == "correct"
    assert [claim.holds for claim in trial.claims] == [True, True, False]
    assert trial.hallucinated is True
