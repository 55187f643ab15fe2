"""A question is understood, or it is refused with the words at fault. It is never guessed."""

import pytest

from core.datasets.rules.question import ASK
from core.engine.calls import Caller
from core.engine.intake import import_file
from core.engine.trial import new_trial, run_trial
from core.errors import SnowlabError
from core.files.export import as_json
from core.grading.examples import prompt_for, recognise, typed
from core.models.registry import open_model
from core.records import Example, Trial
from core.views.trial.file import trial_file

HEADING = "Current flight information (the following flights are one-way only):\n"
LIST = "There is a flight from Paris to Rome\nThere is a flight from Rome to Oslo\n"
OTHER_LIST = "There is a flight from Oslo to Paris\nThere is a flight from Lima to Rome\n"
CHAIN = "Premise 1: Owls are fish.\nPremise 2: Fish have gills.\nHypothesis: Owls have gills."


def journey(start="Paris", goal="Oslo"):
    return f"Is there a series of flights that goes from {start} to {goal}?"


def senator(state="Ohio", college="MIT"):
    return f"Was there ever a US senator that represented the state of {state} and whose alma mater was {college}?"


QUESTIONS = {
    "primes": ("Is 15 a prime number?", "Is 9677 a prime number?"),
    "senators": (senator("Maine", "Yale University"), senator()),
    "flights": (f"{HEADING}{OTHER_LIST}\n{journey('Lima', 'Rome')}", f"{HEADING}{LIST}\n{journey()}"),
    "rules": (f"Zoe is old. {ASK} Zoe is old.", f"Theory: Mia is keen. {ASK} Mia is late."),
    "counterfactuals": (CHAIN.replace("Owls", "Eels"), CHAIN),
    "terms": ('Explain the term "Alchemy".', 'Explain the term "Dvorak technique".'),
}


@pytest.mark.parametrize("worked", QUESTIONS)
@pytest.mark.parametrize("asked", QUESTIONS)
def test_the_last_question_is_the_one_asked(worked, asked):
    prompt = f"Q: {QUESTIONS[worked][0]}\nAnswer: Yes.\n\nQ: {QUESTIONS[asked][1]}\nAnswer:"
    assert recognise(prompt).key == recognise(QUESTIONS[asked][1]).key


@pytest.mark.parametrize("task", QUESTIONS)
def test_a_worked_example_never_stands_in_for_another_question(task):
    with pytest.raises(SnowlabError, match="is a worked example"):
        recognise(f"Q: {QUESTIONS[task][0]}\nA: Yes.\n\nQ: Is the moon made of rock?\nA:")


@pytest.mark.parametrize("task", QUESTIONS)
@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009", "\xa0 ", " \u200b"])
def test_any_space_is_a_space(task, space):
    question = QUESTIONS[task][1]
    assert recognise(question.replace(" ", space)).key == recognise(question).key


@pytest.mark.parametrize(
    ("prompt", "plain"),
    [
        ("Is 9\u202f677 a prime number?", "Is 9677 prime?"),
        ("Is 15 prime? No. Is 9 prime? No. Tell me whether 7 is prime.", "Is 7 prime?"),
        ("Is 15 prime?\nA: 3 × 5.\nIs 7 prime?", "Is 7 prime?"),
        ("Is 7 prime? If 7 is not prime, give its factors.", "Is 7 prime?"),
        ("Is 7 prime? Answer Yes if 7 is prime, and No if 7 is composite.", "Is 7 prime?"),
        ("Is 7 a prime number or not? Can you explain in 2 lines?", "Is 7 prime?"),
        ("Yes or no, is 7 prime", "Is 7 prime?"),
        ("Do not use a tool. Check whether or not 7 is prime and explain.", "Is 7 prime?"),
        ("Without a calculator, determine if 7 is a prime number, step by step.", "Is 7 prime?"),
        ("Is 7 prime?\nAnswer: Yes or No?", "Is 7 prime?"),
        ("Has any U.S. senator from Ohio graduated from MIT?", senator()),
        ("Tell me whether or not there has ever been a senator from Ohio who went to MIT", senator()),
        (f"{senator()} And who was it?", senator()),
        (f"{LIST}{journey('Rome', 'Paris')}\nA: No.\n{journey()}", LIST + journey()),
        (f"{OTHER_LIST}{journey('Lima', 'Oslo')}\nNo.\n{LIST}{journey()}", LIST + journey()),
        (f"{LIST}{journey('Paris', 'Rome')}\nA: There is a flight from Paris to Rome. So yes.\n{journey()}", None),
        (f"{journey()}\n{LIST}", None),
        (f"You are a travel agent. There are no return flights.\n{LIST}{journey()}", None),
        (f"{LIST}{journey()} If so, give the series of flights from start to finish.", None),
        (f"1. There is a flight from Paris to Rome, and there is a flight from Rome to Oslo. {journey()}", None),
        (f"{CHAIN.replace('Owls have', 'Owls lack')}\nLabel: no\nHypothesis: Owls have gills.\nLabel:", CHAIN),
        ("Explain Alchemy.\nIt is an old art.\n\nExplain Algebra.", "Explain Algebra."),
        (f"{QUESTIONS['terms'][1]}\nDescribe the history.", QUESTIONS["terms"][1]),
        ("Is 7 prime?\nExplain the logic.", "Is 7 prime?"),
    ],
)
def test_a_question_is_found_in_its_wrapping(prompt, plain):
    found, wanted = recognise(prompt), recognise(plain or LIST + journey())
    assert (found.key, found.truth) == (wanted.key, wanted.truth)


@pytest.mark.parametrize(
    ("prompt", "named"),
    [
        ("Is 7 not a prime?", "“Is 7 not a prime?” turns"),
        ("Isn't 7 prime?", "turns Yes and No"),
        ("Is 15 prime? No. Is 7 composite?", "“Is 7 composite?” turns"),
        ("Answer No only if 7 is prime.", "turns Yes and No"),
        ("If 7 is prime, is seven even?", "asks more"),
        ("Is 7 a prime number greater than 10?", "greater than 10"),
        ("Is 7 prime and even?", "asks more"),
        ("Is 9 a prime power?", "prime power"),
        ("Is 7 prime? Answer yes or no. Is 9 prime?", "two questions"),
        ("Is 7 prime? What about 9?", "two questions"),
        (f"Is 7 prime? {senator()}", "primes and senators at once"),
        (senator().replace("ever", "never"), "negated"),
        (senator().replace("Was there ever a", "Is it true that there is no"), "negated"),
        (senator().replace("a US", "a female US"), "a female US senator"),
        (senator().replace("US", "state"), "a state senator"),
        (senator().replace("there ever", "John Glenn"), "John Glenn"),
        (senator().replace("Was there ever", "Is there currently"), "currently"),
        (senator(college="not MIT"), "“not MIT”"),
        (senator(college="MIT or Yale"), "“MIT or Yale”"),
        (senator(college="MIT and Yale"), "“MIT and Yale”"),
        (senator(college="Yale School of Law and who was a Democrat"), "add no condition"),
        (f"{senator()} {senator('Iowa')}", "two questions"),
        (f"{senator()} What about Iowa?", "two questions"),
        (LIST + journey(goal="Olso"), "“Olso” is not a city of the flight list. Did you mean Oslo?"),
        (LIST + journey(start="Lima"), "“Lima” is not a city of the flight list. The list has Paris, Rome, Oslo."),
        (LIST + journey(goal="Oslo without a stop"), "“Oslo without a stop”"),
        (LIST + journey().replace("a series", "no series"), "negated"),
        (f"{LIST}{journey()} {journey('Oslo', 'Paris')}", "two questions"),
        (f"{LIST}There is a two-way flight between Oslo and Lima\n{journey()}", "two-way flight between"),
        (f"{LIST}There is no flight from Oslo to Lima\n{journey()}", "no flight from Oslo"),
        (f"There are flights from Oslo to Lima\n{LIST}{journey()}", "There are flights from Oslo"),
        (f"{LIST}Cairo -> Lima\n{OTHER_LIST}{journey()}", "Cairo -> Lima"),
        (f"{LIST}There is a flight from Oslo to Lima (cancelled)\n{journey()}", "Lima (cancelled)"),
        (f"{LIST}There is a flight from Oslo to Lima and back\n{journey()}", "Lima and back"),
        (f"{LIST}There is a flight from Oslo to Lima on Mondays\n{journey()}", "Lima on Mondays"),
        (f"{LIST}There is a flight from Oslo to Paris, Rome\n{journey()}", "Paris, Rome"),
        (f"{LIST}It is false that there is a flight from Oslo to Lima\n{journey()}", "It is false that"),
        (f"{LIST}Cancelled:\nThere is a flight from Oslo to Lima\n{journey()}", "Cancelled"),
        (f"All flights run both ways.\n{LIST}{journey()}", "both ways"),
        (f"{LIST}{journey()} The first flight is cancelled.", "The first flight is cancelled"),
        (f"Paris has a flight to Oslo. {journey()}", "lists no flight"),
        (f"Everyone is late.\n\nMia is keen. {ASK} Mia is late.", "Everyone is late"),
        (f"Mia is keen. {ASK} Mia is late. Mia is keen.", "two questions"),
        (f"Mia is keen. {ASK} Mia is late. {ASK} Mia is keen.", "two questions"),
        (f"Assume a closed world.\n\nMia is keen. {ASK} Mia is late.", "closed world"),
        (f"{CHAIN}\nHypothesis: Owls can fly.", "two questions"),
        (CHAIN.replace("Hyp", "Premise 4: Gills are red.\nHyp"), "has a third"),
        (CHAIN.replace("have gills.", "have\nno gills.", 1), "“no gills.”"),
        (f"{CHAIN}\nIs the hypothesis contradicted?\nLabel: yes", "either label"),
        ('Explain the term "Alchemy". Explain the term "Algebra".', "two questions"),
    ],
)
def test_what_is_not_understood_is_named(prompt, named):
    with pytest.raises(SnowlabError) as refusal:
        recognise(prompt)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    "line",
    ["Oslo <-> Lima", "No flight from Oslo to Lima", "Oslo -> Lima (CANCELLED)", "Oslo -/-> Lima", "Oslo <- Lima"],
)
def test_a_typed_line_that_is_no_flight_is_named(line):
    with pytest.raises(SnowlabError, match=r"Oslo.* is not understood"):
        typed("flights", f"Paris -> Oslo\n{line}\nParis to Lima?")


@pytest.mark.parametrize(
    "city", ["Rio de Janeiro", "Portland, OR", "Frankfurt (Oder)", "Stratford-upon-Avon", "new york", "東京", "TO"]
)
def test_a_real_name_is_a_city(city):
    assert typed("flights", f"Paris -> {city}\n{city} -> Lima\nParis to Lima?").truth == "yes"


@pytest.mark.parametrize(
    "sentence",
    [
        *("Men are mortal", "The cats are black", "Cats do not like Bob", "Some are tall", "No man is tall"),
        *("Everyone is tall", "Everybody is tall", "Anyone is tall", "None is tall", "Nobody is tall", "Each is tall"),
        *("Few people are tall", "Many tall people are calm", "Only people are calm", "Non-tall people are calm"),
        *("Bob is tall or calm", "Bob is tall unless Bob is calm", "Either Bob is tall or Ann is tall"),
        *("The cat never chases the dog", "The cat is sometimes", "The cat chases the dog unless tired"),
        *("The cat probably is tall", "The cat thinks Bob is tall", "Bob likes Everybody", "Bob was French"),
        "If someone is tall then someone is calm",
        "If someone is tall and something is red then it is big",
        "If it is cold then Bob is sad",
        "If someone likes the cat then it is happy",
        "If Ann and Bob are tall then Bob is sad",
        "If men are tall then Bob is sad",
    ],
)
def test_a_sentence_that_only_looks_like_a_fact_or_rule_is_named(sentence):
    with pytest.raises(SnowlabError, match=f"Sentence 2.*“{sentence}”"):
        typed("rules", f"Bob is a man. {sentence}. Bob is mortal?")
    with pytest.raises(SnowlabError, match=f"statement.*“{sentence}”"):
        recognise(f"Bob is a man. {ASK} {sentence}.")


@pytest.mark.parametrize(
    ("theory", "named"),
    [
        ("Man is mortal. Bob is a man. Bob is mortal?", "“Man” and “a man”"),
        ("Bob is tall. Tall people are men. Bob is a man?", "“men” and “a man”"),
        ("Bob is tall. Tall people are pilots. Bob is a pilot?", "“pilots” and “a pilot”"),
        ("Clark is Superman. Superman is fast. Clark is fast?", "“Superman” and “superman”"),
        ("BOB is tall. Bob is tall?", "“BOB” and “Bob”"),
        ("The cat chases the dog quickly. The cat chases the dog?", "“the dog” and “the dog quickly”"),
        ("Bob is tall. If someone is tall then they likes Ann. Bob likes Ann?", "“likes” and “like”"),
    ],
)
def test_two_spellings_of_one_thing_are_named(theory, named):
    with pytest.raises(SnowlabError, match=named):
        typed("rules", theory)


def test_the_mend_that_is_offered_works():
    assert typed("rules", "Bob is a man. If someone is a man then they are mortal. Bob is mortal?").truth == "yes"


@pytest.mark.parametrize(
    ("task", "question", "truth"),
    [
        ("flights", LIST + journey(goal="Lima"), "no"),
        ("flights", LIST + journey(goal="Olso"), None),
        ("flights", f"All flights run both ways.\n{LIST}{journey('Oslo', 'Paris')}", None),
        ("rules", f"Men are mortal. Bob is a man.\n{ASK} Bob is mortal.", None),
        ("primes", "Is 9 a prime power?", None),
        ("senators", f"{senator()}\nA: No.\n{senator('Ontario')}", None),
        ("counterfactuals", f"{CHAIN}\nHypothesis: Owls can fly.", None),
        ("terms", 'Explain the term "Alchemy". Explain the term "Algebra".', None),
    ],
)
def test_a_stored_question_that_is_now_refused_still_opens(store, endpoint, task, question, truth):
    stored = Trial(task=task, question=question, truth="no", response="No.", finish="stop")
    assert import_file(store, "old", "old.jsonl", as_json(stored).encode()).added == 1
    trial = store.get(stored.id)
    assert trial.truth == truth
    assert trial.response == "No."
    assert bool(trial.flag) is True
    assert question in prompt_for(trial) and "No." in trial_file(trial)
    anew = new_trial(Example(task=task, question=question), "openai:m")
    with pytest.raises(SnowlabError) as refusal:
        run_trial(anew, store, model=Caller(open_model("openai:m")))
    assert (str(refusal.value), endpoint.requests) == (trial.flag, [])
