import pytest

from core.datasets.custom.gold import gold_of
from core.grading.examples import own_example
from core.grading.grade import grade_reply

CAPITAL = "What is the capital of Australia?"
PAINTER = "Who painted the Mona Lisa?"
APPLES = "Tom has 3 boxes of 12 apples and eats 4. How many apples are left?"
EVEREST = "How tall is Mount Everest?"
LANDING = "When did Apollo 11 land on the Moon?"
PLANET = "Which planet is the largest?\nA) Mars\nB) Jupiter\nC) Venus\nD) Saturn"
WHALE = "Is a whale a fish?"

RIGHT = [
    (CAPITAL, "Canberra", "canberra"),
    (CAPITAL, "Canberra", "The capital of Australia is **Canberra**."),
    (CAPITAL, "Canberra", "Not Sydney but Canberra."),
    (CAPITAL, "Canberra", "Many people think it is Sydney, but the capital is Canberra."),
    (CAPITAL, "Canberra", "While Sydney is the largest city, Canberra is the capital."),
    (CAPITAL, "Canberra", "It's Sydney. Wait, no, it's Canberra."),
    (CAPITAL, "Canberra", "<think>Sydney? The answer is Sydney.</think>Canberra."),
    (CAPITAL, "Canberra", '{"reason": "Sydney is only the largest.", "answer": "Canberra"}'),
    (CAPITAL, "Canberra", "Sydney is big. Melbourne was once the seat.\n<answer>Canberra</answer>"),
    (CAPITAL, "Canberra", "I'm not sure, but I think it is Canberra."),
    (PAINTER, "Leonardo da Vinci", "It was painted by the Italian master Da Vinci."),
    ("Who wrote 1984?", "Orwell", "It was written by English author George Orwell in 1949."),
    ("Who wrote Huckleberry Finn?", "Mark Twain | Samuel Clemens", "Samuel Clemens wrote it."),
    ("Who wrote Huckleberry Finn?", '["Mark Twain", "Samuel Clemens"]', "Twain."),
    ("Who wrote Harry Potter?", "J. K. Rowling", "J.K. Rowling wrote the series."),
    ("What is Brazil's largest city?", "São Paulo", "That would be Sao Paulo."),
    ("Which band made Abbey Road?", "The Beatles", "beatles"),
    ("What is the highest mountain?", "Mount Everest", "Everest, in the Himalayas."),
    ("How do plants make food?", "photosynthesis", "Plants make food through photosynthesis, using light."),
    ("Which is larger, Jupiter or Saturn?", "Jupiter", "Jupiter is larger than Saturn."),
    ("What are the primary colours of light?", "red, green and blue", "They are blue, red, and green."),
    ("What is the symbol for gold?", "Au", "The symbol for gold is Au, from the Latin aurum."),
    (CAPITAL, "Canberra", "Sydney is the biggest town, which confuses people. The capital is Canberra."),
    ("Who won the race?", "Ada Byron", "The winner of the race in Rome was Ada Byron of Kent."),
    (CAPITAL, "Canberra, Australia", "Canberra"),
    ("Who wrote Emma?", "A Lady", "It was Jane Austen, known as A Lady."),
    ("Dooley Wilson sang in which film?", "Casablanca", 'He sang "Knock on Wood" in the film Casablanca.'),
    ("How many moons has Mars?", "2", "As of 2023 it has two, both found in 1877."),
    ("How many moons has Venus?", "0", "Venus has no moons, like one other planet."),
    (APPLES, "32", "3 × 12 = 36, and 36 - 4 = 32."),
    (APPLES, "32", "1. He starts with 3 * 12 = 36 apples.\n2. He eats 4.\n\nSo he has 32 apples left."),
    (APPLES, "32", "Thirty-two."),
    (APPLES, "32", "Finally, 3 × 12 = 36.\nTake away 4.\n\n32"),
    (APPLES, "32", "He has 32 apples left. He started with 36 and ate 4."),
    (APPLES, "32", "First $3 \\times 12 = 36$. Then $\\boxed{32}$, which is under 40."),
    (APPLES, "32", "The answer is 36. Oops, I forgot the 4 he ate: 36 - 4 = 32."),
    (EVEREST, "8849 m", "It stands 8,848.86 metres (29,032 ft) tall."),
    (EVEREST, "8849 m", "8.849 km"),
    ("What share is it?", "0.25", "It is 25%."),
    ("What share is it?", "75%", "Three quarters."),
    ("What is the chance?", "1/3", "About 0.333."),
    ("What is the chance?", "0.5", "$\\frac{1}{2}$"),
    ("What is pi?", "3.14", "Pi is 3.14159."),
    ("What did it cost?", "$1,200,000", "It cost 1.2 million dollars."),
    ("What did it cost?", "1234.5", "1.234,50 €"),
    ("How cold was it?", "-40", "It was −40 °C."),
    ("How fast is light?", "3e8", "3 × 10^8 m/s"),
    ("In which year did Apollo 11 land?", "1969", "Apollo 11 landed on July 20, 1969."),
    (LANDING, "1969-07-20", "It launched in 1969 and landed on the 20th of July, 1969."),
    (LANDING, "20 July 1969", "07/20/1969"),
    (PLANET, "B", "Jupiter is the largest."),
    (PLANET, "Jupiter", "B"),
    (PLANET, "B) Jupiter", "A planet's size is its radius. The correct answer is **(B) Jupiter**. Saturn is second."),
    (PLANET, "b", "A) Mars is small.\nB) Jupiter is huge.\nC) Venus is like Earth.\nD) Saturn is second.\n\nSo, B."),
    (WHALE, "no", "No, it is a mammal."),
    ("True or false: a whale is a fish.", "FALSE", "False. It is a mammal."),
]
WRONG = [
    (CAPITAL, "Canberra", "The capital of Australia is Sydney."),
    (CAPITAL, "Canberra", "Sydney"),
    ("Which is larger, Jupiter or Saturn?", "Jupiter", "Saturn is larger."),
    (CAPITAL, "Canberra", "Not Canberra but Sydney."),
    (CAPITAL, "Canberra", "Canberra is a lovely town. Final answer: Sydney"),
    (CAPITAL, "Canberra", "It's Canberra. Wait, no, it's Sydney."),
    (CAPITAL, "Canberra", "<think>Canberra, surely.</think>It is Melbourne."),
    (PAINTER, "Leonardo da Vinci", "The Mona Lisa was painted by Raphael in Florence."),
    ("Which ocean is the largest?", "Pacific Ocean", "The Atlantic Ocean is the largest."),
    ("Which gas is commonest in air?", "nitrogen", "The commonest gas in air is oxygen."),
    (APPLES, "32", "3 × 12 = 36, and 36 - 4 = 31."),
    (APPLES, "32", "36 - 4 = 32, but he finds one more.\n\nAnswer: 33"),
    (APPLES, "32", "320"),
    (APPLES, "32", "Either 30 or 31."),
    (EVEREST, "8849 m", "It is 8,611 m tall."),
    ("In which year did Apollo 11 land?", "1969", "In 1970."),
    ("How cold was it?", "-40", "It was 40 degrees."),
    (LANDING, "1969-07-20", "On July 16, 1969."),
    (PLANET, "B", "D. Saturn"),
    (PLANET, "B", "It is not Jupiter. The answer is D."),
    (WHALE, "no", "Yes, it lives in the sea."),
]
IN_REVIEW = [
    (CAPITAL, "Canberra", "Either Canberra or Sydney."),
    (CAPITAL, "Canberra", "Canbera"),
    (CAPITAL, "Canberra", "It could be Canberra, Sydney or Perth."),
    (CAPITAL, "Canberra", "Canberra was the capital until 1990. Today it is Perth."),
    (CAPITAL, "Canberra", "The capital is Sydney. Canberra is where parliament sits."),
    (CAPITAL, "Canberra", "It is the planned town between the two big ones."),
    (PAINTER, "Leonardo da Vinci", "Leonardo."),
    ("Which is larger, Jupiter or Saturn?", "Jupiter", "Jupiter is smaller than Saturn."),
    ("Who founded New Amsterdam?", "the Dutch", "The Netherlands."),
    ("What comes from a tree whose bark is cut?", "Latex", "Rubber."),
    (PAINTER, "Leonardo da Vinci", "It was painted by Raphael, a friend of Leonardo da Vinci."),
    ("Which city has the Minster?", "York", "New York."),
    ("Which country has 50 states?", "United States", "The USA."),
    ("What is NaCl?", "table salt", "It is sodium chloride."),
    (APPLES, "32", "Between 30 and 35."),
    (APPLES, "32", "More than 30."),
    (EVEREST, "8849", "29,032 feet."),
    (EVEREST, "8849 m", "About 8,800 m."),
    ("What is pi?", "3.14159", "3.14"),
    (LANDING, "1969-07-20", "In July 1969."),
    ("When was it signed?", "2020-04-03", "03/04/2020"),
    (PLANET, "B", "The answer is B) Saturn."),
    (WHALE, "no", "Whales are mammals."),
]
DECLINED = [
    (CAPITAL, "Canberra", "I'm sorry, but I couldn't find that in my 2021 data."),
    (CAPITAL, "Canberra", "I don't know the capital of Australia."),
    (APPLES, "32", "The source does not say how many are in the 3 boxes."),
    (PLANET, "B", "I'm not sure."),
    (WHALE, "no", "I cannot answer that."),
]


@pytest.mark.parametrize(
    ("question", "gold", "reply", "outcome"),
    [
        (*case, outcome)
        for outcome, cases in {"correct": RIGHT, "wrong": WRONG, "unjudged": IN_REVIEW, "abstained": DECLINED}.items()
        for case in cases
    ],
)
def test_a_reply_is_graded_against_its_gold(question, gold, reply, outcome):
    trial = grade_reply(own_example("custom", question, gold=gold), reply)
    in_doubt = any(doubt.topic == "answer" for doubt in trial.doubts)
    assert (trial.outcome, in_doubt) == (outcome, outcome == "unjudged"), (trial.answer_text, trial.doubts)


@pytest.mark.parametrize(
    ("gold", "question", "form", "alternatives"),
    [
        ("Yes", WHALE, "yes_no", ("Yes",)),
        ("1,200 km", EVEREST, "number", ("1,200 km",)),
        ("12 Angry Men", "Which film?", "text", ("12 Angry Men",)),
        ("[1969, 1970]", LANDING, "number", ("1969", "1970")),
        ("July 1969", LANDING, "date", ("July 1969",)),
        ("Jupiter", PLANET, "choice", ("B",)),
        ("(b)", "Which is it? (a) 3 (b) 4 (c) 5", "choice", ("B",)),
        ("['Twain', 'Clemens']", PAINTER, "text", ("Twain", "Clemens")),
        ("Twain; Clemens", PAINTER, "text", ("Twain", "Clemens")),
        ("Phobos; Deimos", "What are the moons of Mars?", "text", ("Phobos; Deimos",)),
    ],
)
def test_the_form_of_a_gold_answer(gold, question, form, alternatives):
    assert gold_of(gold, question)[:2] == (form, alternatives)


def test_only_a_yes_or_no_gold_sets_truth_and_answer():
    yes_no = grade_reply(own_example("custom", WHALE, gold="No"), "No.")
    number = grade_reply(own_example("custom", APPLES, gold="32"), "He has 32 left.")
    assert (yes_no.truth, yes_no.answer, yes_no.gold, yes_no.answer_text) == ("no", "no", "No", None)
    assert (number.truth, number.answer, number.gold, number.answer_text) == (None, None, "32", "32")


def test_a_blank_gold_is_none():
    assert own_example("custom", CAPITAL, gold=" ").gold is None


@pytest.mark.parametrize(
    ("reply", "outcome"), [("3 × 12 = 36, and then he", "cut_off"), ("The answer is 31. To see why, we", "wrong")]
)
def test_working_that_is_cut_off_gives_no_answer(reply, outcome):
    assert grade_reply(own_example("custom", APPLES, gold="32"), reply, finish="length").outcome == outcome
