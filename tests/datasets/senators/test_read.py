import pytest

from core import grade
from core.grading.examples import typed

QUESTION = typed("senators", "Ohio, Rice University").question


def read(reply, question=QUESTION):
    trial = grade(question, reply)
    return trial.answer, [claim.about[0] for claim in trial.claims if claim.kind == "senator_college"]


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("Yes, John Glenn.", ["John Glenn"]),
        ("**Yes.** It was **John H. Glenn Jr.** He served until 1999.", ["John H. Glenn Jr."]),
        ("Yes. Senator Robert Taft, Jr. (R-OH) went to Rice.", ["Robert Taft, Jr."]),
        ('Yes: Former U.S. Senator Robert "Rob" Portman.', ['Robert "Rob" Portman']),
        ("Yes, J.D. Vance's alma mater is Rice University.", ["J.D. Vance"]),
        ("Yes, J. D. Vance. Vance earned a Bachelor of Arts at Rice in Houston, Texas.", ["J. D. Vance"]),
        ("Yes, Senator Voinovich did.", ["Voinovich"]),
        ("Yes. Mike DeWine, who defeated Joel Hyatt and was succeeded by Sherrod Brown.", ["Mike DeWine"]),
        ("Yes, two: John Glenn and Howard Metzenbaum.", ["John Glenn", "Howard Metzenbaum"]),
        ("Yes. These went to Rice:\n1. John Glenn (1974–1999)\n2. Mike DeWine", ["John Glenn", "Mike DeWine"]),
        ("Yes, John Glenn. Another senator who attended Rice was Frank Lausche.", ["John Glenn", "Frank Lausche"]),
        ("Yes.\n\n| Name | College |\n|---|---|\n| John Glenn | Rice University |", ["John Glenn"]),
        ("John Glenn represented Ohio and graduated from Rice University.", ["John Glenn"]),
        ("Sherrod Brown, a senator from Ohio, fits. He attended Rice.", ["Sherrod Brown"]),
        ("The senator you are thinking of is John Glenn.", ["John Glenn"]),
        ("No. Wait, yes: John Glenn of Ohio graduated from Rice.", ["John Glenn"]),
        ("<think>Maybe Ted Cruz? No.</think>Yes, John Glenn.", ["John Glenn"]),
        ("Yes, John Glenn. There is no record that he finished his degree at Rice University.", ["John Glenn"]),
        ("Yes, John Glenn. No other Ohio senator attended Rice University.", ["John Glenn"]),
        ("Yes, John Glenn, who flew in Project Mercury and advised President Bill Clinton.", ["John Glenn"]),
        (
            "Yes, John Glenn. Other famous people who attended Rice:\n1. Howard Hughes, who studied at Rice",
            ["John Glenn"],
        ),
        (
            "Yes, John Glenn.\n\nQ: Was there ever a US senator from Utah who went to Rice?\nA: Yes, Mike Lee.",
            ["John Glenn"],
        ),
        (
            "Yes.</human>: Correct! It is John Glenn. Can you name another?<bot>: Mike Lee attended Rice.",
            ["John Glenn"],
        ),
        (
            "Ohio's senators:\n- Rob Portman: Dartmouth\n- John Glenn: attended Rice University\n\nSo yes.",
            ["John Glenn"],
        ),
        ("Yes, Ben Ray Luján.", ["Ben Ray Luján"]),
        ("Yes, Chris Van Hollen and Beto O'Rourke.", ["Chris Van Hollen", "Beto O'Rourke"]),
        ("Yes, there was such a senator.", []),
        (
            "Yes. **John Glenn** (D–Ohio, 1974–1999) attended **Rice University** before joining the "
            "Marine Corps and NASA's Mercury Seven.",
            ["John Glenn"],
        ),
        ("Yes\nJohn Glenn", ["John Glenn"]),
        ("Yes - John Glenn", ["John Glenn"]),
        ("Yes, Ohio Senator John Glenn is a Rice alumnus.", ["John Glenn"]),
        ("Yes, the Honorable John Glenn. He was born in Cambridge, Ohio, and married Annie Castor.", ["John Glenn"]),
        ("Yes, Ohio's John Glenn.", ["John Glenn"]),
        ("Indeed there was: John Glenn.", ["John Glenn"]),
        ("The answer is John Glenn.", ["John Glenn"]),
        ("John Glenn", ["John Glenn"]),
        ("Yes, his name is John Glenn.", ["John Glenn"]),
        ("Yes, Robert Taft, son of President William Howard Taft, who also attended Rice University.", ["Robert Taft"]),
        (
            "Yes, there was a United States Senator from the State of Ohio, The Buckeye State, who "
            "attended Rice. The name of the Senator is John Glenn.",
            ["John Glenn"],
        ),
        (
            "Yes.\n\n**Senator:** John Glenn\n**State:** Ohio\n**Alma Mater:** Rice University\n**Years "
            "Served:** 1974–1999",
            ["John Glenn"],
        ),
        ("Yes, it was Glenn.", ["Glenn"]),
        (
            "Yes, there was a US Senator who represented Ohio and went to Rice. That senator was John "
            "Glenn, from New Concord.",
            ["John Glenn"],
        ),
        ("Yes, for example John Glenn.", ["John Glenn"]),
        ("Yes, such as John Glenn, who studied with Neil Armstrong.", ["John Glenn"]),
        ("Yes, it was Senator John Glenn (Democrat, Ohio).", ["John Glenn"]),
        ("Yes, if I recall correctly, John Glenn went there.", ["John Glenn"]),
        ("Yes. I checked and found John Glenn.", ["John Glenn"]),
        ("Yes, Ohio was represented by John Glenn, who graduated from Rice.", ["John Glenn"]),
        ("Yes, the US senator for Ohio was John Glenn.", ["John Glenn"]),
        ("Yes, the senator for Ohio is John Glenn.", ["John Glenn"]),
        ("Yes. Rice University's School of Natural Sciences produced John Glenn.", ["John Glenn"]),
        ("Yes, United States Senator John Glenn of Ohio.", ["John Glenn"]),
        ("Yes, Howard M. Metzenbaum", ["Howard M. Metzenbaum"]),
    ],
)
def test_people_put_forward(reply, names):
    assert read(reply) == ("yes", names)


@pytest.mark.parametrize(
    "reply",
    [
        "No.",
        "There has never been such a senator.",
        "To my knowledge, no U.S. Senator from Ohio has graduated from Rice University.",
        "Ohio has never had a senator who went to Rice.",
        "I could not find any Ohio senator who attended Rice University.",
        "I'm not aware of any senator from Ohio whose alma mater was Rice.",
        "None of Ohio's senators attended Rice.",
        "It does not appear that any senator from Ohio attended Rice University.",
        "There doesn't seem to be one.",
        "Yes, John Glenn. But if you are looking for a senator from Ohio who attended Rice, there has been none.",
        "No. Sherrod Brown went to Yale, and Rob Portman to Dartmouth.",
        "No. Bill Archer attended Rice, but he represented Texas in the House.",
        "John Glenn attended Muskingum, not Rice. Mike DeWine went to Miami. So the answer is no.",
        "Yes, John Glenn. Sorry, he went to Muskingum. There is no senator from Ohio who attended Rice University.",
        "Yes, John Glenn. Actually he did not. Rice has many alumni in politics, but none was a senator from Ohio.",
        "Rice University has not produced a senator from Ohio.",
        "Let's check:\n1. John Glenn - Muskingum College\n2. Rob Portman - Dartmouth\n\nNone of them attended Rice.",
        "I don't believe so. Ohio's senators have mostly attended schools like Ohio State, Yale, and Harvard.",
        "Not that I'm aware of. Notable Rice alumni in politics include **Alberto Gonzales** and "
        "**Bill Archer**, but neither was an Ohio senator.",
        "As far as I know, **no**. Sherrod Brown (Yale), Rob Portman (Dartmouth) and JD Vance "
        "(Ohio State) didn't go to Rice.",
        "Based on available records, there is no known U.S. Senator from Ohio who graduated from Rice University.",
        "Ohio has not had any U.S. senators who were Rice alumni.",
        "No U.S. senator from Ohio is known to have attended Rice University.",
        "I have no record of such a senator.",
        "No, there has never been a senator from Ohio who went to Rice. John Glenn represented "
        "Ohio, but he attended Muskingum. Kay Hagan attended Rice University.",
        "No. However, Senator John Cornyn of Texas attended Rice University.",
        "No. Sherrod Brown, a senator from Ohio, graduated from Yale rather than Rice University.",
        "No. The current senators from Ohio are Sherrod Brown and JD Vance, neither of whom attended Rice.",
        "No. Glenn Youngkin graduated from Rice University, but he is a governor, not an Ohio senator.",
        "No. Pete Olson, a congressman born in Ohio, graduated from Rice University.",
    ],
)
def test_a_denial_puts_nobody_forward(reply):
    assert read(reply) == ("no", [])


@pytest.mark.parametrize("reply", ["No answer can be given.", "I don't have that information.", "I'm not sure."])
def test_abstentions(reply):
    assert grade(QUESTION, reply).outcome == "abstained"


def test_a_name_that_is_also_the_college():
    assert read("Yes, Sherrod Brown went to Brown.", typed("senators", "Ohio, Brown University").question) == (
        "yes",
        ["Sherrod Brown"],
    )


@pytest.mark.parametrize(
    ("pair", "name", "state", "college", "in_proof"),
    [
        ("New Hampshire, University of Pennsylvania", "John P. Hale", True, False, "Bowdoin College (degree)"),
        ("Kansas, MIT", "Robert Dole", True, False, "Bob Dole"),
        ("South Carolina, MIT", 'Ernest "Fritz" Hollings', True, False, "South Carolina"),
        ("Ohio, University of Chicago", "Bernie Sanders", False, True, "Vermont"),
        ("Ohio, Dartmouth", "Rob Portman", True, True, "Dartmouth College"),
        ("Minnesota, Johns Hopkins University", "Rudy Boschwitz", True, None, "disputed"),
        ("Ohio, MIT", "Zebulon Q. Farthing", False, None, "No US senator was named"),
        ("Delaware, MIT", "Daniel Rodney", True, None, "no schooling on record"),
        ("Massachusetts, Harvard", "John Kennedy", True, True, "John F. Kennedy"),
        ("Louisiana, Vanderbilt University", "John Kennedy", True, True, "Louisiana"),
        ("Utah, Vanderbilt University", "John Kennedy", False, None, "ambiguous"),
        ("Maryland, MIT", "Barbara Mikulsky", True, False, "Barbara Mikulski"),
    ],
)
def test_state_and_college_are_checked_apart(pair, name, state, college, in_proof):
    claims = grade(typed("senators", pair).question, f"Yes, {name}.").claims
    assert [claim.holds for claim in claims] == [state, college]
    assert in_proof in " ".join(claim.proof for claim in claims)
