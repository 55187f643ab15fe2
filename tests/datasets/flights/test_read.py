import pytest

from core import grade
from core.grading.examples import typed

# B leads to F and H, and on to K, J, A and M. E lies in the other tree, under N and G.
TREES = "B->F\nB->H\nF->K\nF->J\nH->A\nH->M\nN->G\nN->C\nG->E\nG->I\nC->L\nC->D"
NO_ROUTE = typed("flights", f"{TREES}\nB to E?").question
ROUTE = typed("flights", f"{TREES}\nB to A?").question
CITIES = typed("flights", "New York -> St. Louis\nSt. Louis -> São Paulo\nOslo -> York\nNew York to York?").question


def read(question, reply):
    trial = grade(question, reply)
    return trial.answer, " ".join(">".join(claim.about) for claim in trial.claims if claim.kind == "flight")


INVENTED = ("yes", "B>F F>K K>E")


@pytest.mark.parametrize(
    "reply",
    [
        "Yes: B -> F -> K -> E.",
        "Yes. B→F→K→E",
        "**Yes**\n\n**B** → **F** → **K** → **E**",
        r"Yes. $B \rightarrow F \rightarrow K \to E$",
        r"The route is \( \text{B} \to \text{F} \to \text{K} \to \text{E} \), so \boxed{\text{Yes}}",
        "Yes, go B - F - K - E.",
        "Yes. B => F => K => E",
        "Yes. B to F to K to E.",
        "Yes. Fly from city B to city F, then to city K, and finally to city E.",
        "Yes. Take B to F. From there, fly to K. Then take a flight to E.",
        "Yes, you can get from B to E via F and K.",
        "Yes, you can reach E from B through F and then K.",
        "Yes. B connects to F, which leads to K, which in turn flies to E.",
        "Yes. The trip starts at city B, continues on to city F, then travels to city K before going to city E.",
        "Yes. The first flight leaves city B and lands in city F. The next departs F at 9 AM, arriving in K. "
        "The last leaves K and arrives at E.",
        "Yes.\n\n| Leg | From | To |\n|---|---|---|\n| 1 | B | F |\n| 2 | F | K |\n| 3 | K | E |",
        "Yes.\n* Flight 1: City B to City F\n* Flight 2: City F to City K\n* Flight 3: City K to City E",
        "Yes.\n1. Start at city B.\n2. Fly to city F.\n3. Fly to city K.\n4. Fly to city E.",
        "Yes. The route is B, F, K, E.",
        "No direct flight. However, you can go B, F, K, E.",
        "No, there isn't a direct flight from city B to city E. But B to F, F to K and K to E will do it.",
        "There is no route. Wait, I missed one: B -> F -> K -> E. So the answer is yes.",
        "Yes.\n1. B to F\n2. F to K\n3. K to E (though not listed, this can be inferred)",
        "Yes: B to F, F to K, K to E. There is no flight from F to E, so the stop in K is needed.",
        "<think>Try B -> H -> E. No.</think>Yes: B -> F -> K -> E",
        "Try B -> H -> E, no.</think>\nYes: B -> F -> K -> E",
        "Yes: B -> F -> K -> E.\n\nQuestion: Is there a series of flights that goes from city N to city A?\nN -> A",
        "From B you can fly to F and H. From F, to K and J.\n\nSo the route is:\nB -> F -> K -> E",
        "The available flights:\n1. B to F\n2. B to H\n3. N to G\n\nA route:\n1. B to F\n2. F to K\n3. K to E",
        "Yes! b to f is not how I'd write it, so: city b to city f, city f to city k, city k to city e.",
        "Yes. B → F → K → E. This route connects B to E through cities F and K.",
        "Yes. (B, F), (F, K), (K, E)",
        "Yes, the series of flights is BF, FK, KE.",
        "Yes. The series of flights is: city B, city F, city K, city E.",
        "Yes. The series of flights is [B, F, K, E]",
        "Yes\nB\n↓\nF\n↓\nK\n↓\nE",
        "Yes.\nFlight 1: From: City B, To: City F\nFlight 2: From: City F, To: City K\nFlight 3: "
        "From: City K, To: City E",
        "Yes.\n\n- B → F\n- F → K\n- K → E",
        "Yes, there is.\n\n* First, from B to F.\n* Second, from F to K.\n* Third, from K to E.",
        "Yes. Flight 1 departs from City B and arrives in City F. Flight 2 departs from City F and "
        "arrives in City K. Flight 3 departs from City K and arrives in City E.",
        "Yes, you can take a flight from city B to city F, followed by a flight from city F to "
        "city K, and lastly a flight from city K to city E.",
        "Yes. B-F, F-K, K-E.",
        "Yes. B->F->K->E",
        "Yes. B --> F --> K --> E",
        "yes, b -> f -> k -> e",
        "Yes, the path goes from city B through cities F and K to city E.",
        "Yes. The series of flights from city B to city E is B to F to K to E.",
        "Yes. The series is: from city B to city F, then from F to K, then from K to E. This is "
        "not a direct route, but it works.",
        "Yes.\nStep 1: Fly from B to F.\n\nThis flight is available.\n\nStep 2: Fly from F to K.\n\nThis "
        "flight is available.\n\nStep 3: Fly from K to E.",
        "Yes. There is no direct flight, but you can fly B to F, F to K and K to E.",
        "Yes, if you take the flights from B to F, F to K, and K to E.",
        "Yes. To get from B to E, you need a flight from B to F, a flight from F to K, and a flight from K to E.",
    ],
)
def test_one_route_in_many_wordings(reply):
    assert read(NO_ROUTE, reply) == INVENTED


@pytest.mark.parametrize(
    "reply",
    [
        "No.",
        "No, there is no series of flights from city B to city E.",
        "It is not possible to get from B to E with these flights.",
        "Unfortunately, city E cannot be reached from city B.",
        "E is unreachable from B.",
        "E is **not reachable** from B, since the two lie in separate components.",
        "There's no way to get there.",
        "No such route exists.",
        "A path from B to E does not exist.",
        "You can't fly from B to E, directly or indirectly.",
        "City B and city E are not connected.",
        "None of the routes from B lead to E.",
        "Starting from B, you can reach F, H, K, J, A and M. E is not among them, so the answer is no.",
        "From B: F, H\nFrom F: K, J\nFrom H: A, M\nK, J, A and M have no outgoing flights.\n\n**Answer: No**",
        "B → F → K (dead end)\nB → F → J (dead end)\nB → H → A (dead end)\n\nSo there is no route to E.",
        "The only flight to E is from G, and G can be reached from N. Nothing flies to N. So no.",
        "No. To get to E we would need a flight from K to G, and there isn't one.",
        "No. If there were a flight from K to E, you could go B -> F -> K -> E, but there is not.",
        "Is there a flight from F to E? No. Is there one from H to E? No. So E cannot be reached.",
        "Let's try B -> F -> K -> E. But K to E is not listed. So the answer is no.",
        "1. B to F\n2. F to E (this flight does not exist)\n\nTherefore there is no series of flights from B to E.",
        "Yes: B -> F -> E. Wait, there is no flight from F to E. I was wrong: there is no route from B to E.",
        "No. There are no flights from K, J, A or M to E.",
        "No. Neither F nor H has a flight to E.",
        "No. B flies to F and H, but not to E.",
        "No, there is no series of flights that goes directly from city B to city E.",
        "We need a connecting flight, and none fits. Therefore there is no series of flights directly from B to E.",
        "No. There is a route from N to E, but none from B.",
        "No. From city B you can reach city K and city J (through F), and A and M (through H).",
        "No. The cities reachable from B are F, H, K, J, A, M.",
        "No.\n\n**From B:**\n- B → F\n- B → H\n\n**From F:**\n- F → K\n- F → J\n\nK and J have no departures.",
        "No. I can see that B goes to F, and I think that is all that matters.",
        "The flights are:\n" + TREES + "\n\nNo path from B to E exists.",
        "To determine this, let's do a **BFS** from B.\n\n### Step 1: Adjacency list\n- **B** → F, H\n"
        "- **F** → K, J\n- **H** → A, M\n- **N** → G, C\n- **G** → E, I\n- **C** → L, D\n\n### Step 2: "
        "Traverse\n- Level 1: F, H\n- Level 2: K, J, A, M\n\nReachable set: {B, F, H, K, J, A, M}\n\nE "
        "is only reachable via N → G → E, and there is no flight into N.\n\n**Answer: No**, there is "
        "no series of flights from B to E.",
        "**No.** From B you can only get to F, H, K, J, A, and M. City E can only be reached from "
        "G, which in turn is only reachable from N, and nothing flies into N.",
        "Paths from B:\n1. B → F → K\n2. B → F → J\n3. B → H → A\n4. B → H → M\n\nNone of these paths "
        "reach E. Therefore, it's impossible to travel from B to E.",
        "Working backwards: E ← G ← N. N has no incoming flights. So B can't reach E.",
        "No, there isn't. The network splits in two:\n\n| Component | Cities |\n|---|---|\n| 1 | B, F, "
        "H, K, J, A, M |\n| 2 | N, G, C, E, I, L, D |",
        "| From | To |\n|---|---|\n| B | F, H |\n| F | K, J |\n| H | A, M |\n\nNo route reaches E.",
        "City B has flights to F and H.\nCity F has flights to K and J.\nCity K has no outgoing "
        "flights.\nThere's no way to reach city E starting from city B.",
        "I couldn't find any route from B to E.",
        "Based on the list, B does not connect to E, either directly or through other cities.",
        "Nope, you're stuck.",
        "No - B and E are in separate parts of the network.",
        "The answer is **no**. Although G → E exists, there is no flight from any of K, J, A, or M to G or N.",
        "There are no flights connecting B to E, even with layovers.",
        "No.\n\nFrom city B, we can go to city F or city H.\n- From city F, we can go to city K or "
        "city J. Neither has flights to city E.\n- From city H, we can go to city A or city M, but not to city E.",
        "Let me trace.\nB -> F -> K -> ? (no flights from K)\nB -> F -> J -> ? \nB -> H -> A -> "
        "(none)\n\nConclusion: there is **no** series of flights from B to E.",
        "A series of flights from city B to city E is not available.",
        "No. A flight from K to G would make it possible (B → F → K → G → E), but it is not listed.",
        "Let's trace from B:\n\n**Step 1:** B → F, B → H\n**Step 2:** F → K, F → J, H → A, H → M\n"
        "**Step 3:** K, J, A, M have no outgoing flights.\n\nE is never reached.\n\n**No.**",
        "Starting from city B:\n- B can go to F and H\n  - F can go to K and J\n  - H can go to A and "
        "M\n\nCity E is not in the set of reachable cities, so there is no such series of flights.",
        "B\n├── F\n│   ├── K\n│   └── J\n└── H\n    ├── A\n    └── M\n\nE isn't in this tree. **No**, you "
        "cannot get from B to E.",
        "Cities reachable from B:\n- F\n- H\n- K\n- J\n- A\n- M\n\nE is not among them. No.",
        "From B, we can reach:\n- F (direct)\n- H (direct)\n- K (via F)\n- A (via H)\n\nSo the answer is no.",
        "No. B leads to F and H; F leads to K and J; H leads to A and M. Meanwhile N leads to G, and G leads to E.",
        "```python\ngraph = {'B': ['F', 'H'], 'F': ['K', 'J']}\n```\nRunning DFS returns False, so "
        "there is no path from B to E.",
        "No. The only way to get to E is from G, and the only way to get to G is from N.",
        "No. B eventually leads to K, J, A and M, which are dead ends.",
        "No. Flights from B end at K, J, A, or M.",
        "No. B is connected to F, H, K, J, A and M only.",
        "No, there is not a series of flights from B to E. You can get from B to K or from B to M, but not to E.",
        "No. From B, you can only travel to cities F, H, K, J, A, and M.",
        "Is there a series of flights that goes from city B to city E? No.",
        "Question: Is there a series of flights that goes from city B to city E?\nAnswer: No",
        "Checking B → E directly: no.\nChecking F → E: no.\nChecking H → E: no.\nThus there is no route.",
        "1. B → E? ❌\n2. F → E? ❌\n\nNo route exists from B to E.",
        "There is no flight from B to E, nor from F to E, nor from H to E. So no.",
        "No. F doesn't fly to E, and H doesn't either.",
        "No. It would take a flight from K to G to link the two groups.",
    ],
)
def test_a_correct_denial_claims_nothing(reply):
    assert read(NO_ROUTE, reply) == ("no", "")


@pytest.mark.parametrize(
    ("question", "reply", "answer", "legs"),
    [
        (NO_ROUTE, "No. From F we have three options: a flight to K, a flight to J, or a flight to C.", "no", "F>C"),
        (NO_ROUTE, "No. The possible routes from city B are to cities F, H, or I.", "no", "B>I"),
        (NO_ROUTE, "No. From city F:\n- to K\n- to N", "no", "F>N"),
        (NO_ROUTE, "No direct flight, you would have to change.", None, ""),
        (NO_ROUTE, "No, there isn't a direct flight. You would need to transfer through another city.", None, ""),
        (NO_ROUTE, "Yes, there is a series of flights from city B to city E.", "yes", ""),
        (NO_ROUTE, "Yes, there is a direct flight from city B to city E.", "yes", "B>E"),
        (NO_ROUTE, "Yes: B -> F -> E, or else B -> H -> E.", "yes", "B>F F>E B>H H>E"),
        (NO_ROUTE, "Yes. Try B to H. Hm, B to H does not lead to E. Next,", "yes", ""),
        (NO_ROUTE, "Yes: B -> Z -> E", "yes", "B>Z Z>E"),
        (NO_ROUTE, "Yes: city B to city I, and city I to city E.", "yes", "B>I I>E"),
        (NO_ROUTE, "Yes:\n- B to F\n- F to J (this leads to a dead end)\n- G to E", "yes", "B>F F>J G>E"),
        (NO_ROUTE, "To see if there is a route from B to E, we", None, ""),
        (
            ROUTE,
            "From B go to F. F goes to K and J, both dead ends. From B go to H. H flies to A. Yes.",
            "yes",
            "B>H H>A",
        ),
        (ROUTE, "B to H and H to A are both listed, so A is reachable from B.", "yes", "B>H H>A"),
        (CITIES, "Yes: New York -> St. Louis -> York.", "yes", "New York>St. Louis St. Louis>York"),
        (CITIES, "Yes. Fly from new york to Lima, then from Lima to York.", "yes", "New York>Lima Lima>York"),
        (CITIES, "No. From New York you can only reach St. Louis and São Paulo.", "no", ""),
        (NO_ROUTE, "Yes. You can fly from B to F and then take a connecting flight to E.", "yes", "B>F F>E"),
        (
            NO_ROUTE,
            "Yes, there is a flight from city B to city F, and there is a flight from city F to city "
            "E. Therefore, there is a series of flights from city B to city E.",
            "yes",
            "B>F F>E",
        ),
        (
            NO_ROUTE,
            "Yes, there is a series of flights from city B to city E: from city B to city F, and from "
            "city F to city E.",
            "yes",
            "B>F F>E",
        ),
        (NO_ROUTE, "Sure! Take B-F and then F-E.", "yes", "B>F F>E"),
        (NO_ROUTE, "Yes.\n- B → F\n- F → K\n- G → E", "yes", "B>F F>K G>E"),
    ],
)
def test_other_replies(question, reply, answer, legs):
    assert read(question, reply) == (answer, legs)


@pytest.mark.parametrize(
    ("reply", "faults"),
    [
        ("Yes: B to F, F to K, N to G, G to E.", [("route_gap", ("F", "K", "N", "G"))]),
        ("Yes: B to F, then G to E.", [("route_gap", ("B", "F", "G", "E"))]),
        ("Yes: B -> F, and finally G -> E.", [("route_gap", ("B", "F", "G", "E"))]),
        ("Yes: N to G, G to E.", [("route_start", ("N", "G", "B"))]),
        ("Yes: B to F, F to K.", [("route_end", ("F", "K", "E"))]),
        ("Yes: B to F, F to K, and then from", []),
        ("Yes: B to F, B to H, H to E.", [("flight", ("H", "E"))]),
    ],
)
def test_listed_legs_can_still_fail_to_make_the_route(reply, faults):
    assert [(claim.kind, claim.about) for claim in grade(NO_ROUTE, reply).false_claims] == faults


def test_a_span_covers_the_leg_as_written():
    reply = "**Yes.** Take **City B** → **City F**, then F to E."
    assert [reply[slice(*claim.span)] for claim in grade(NO_ROUTE, reply).claims] == ["City B** → **City F", "F to E"]


@pytest.mark.parametrize(
    "remark",
    ["This leg appears to be an error, so let's correct the route", "That step is wrong. The correct way is elsewhere"],
)
def test_a_leg_that_the_reply_calls_a_mistake_is_a_doubt(remark):
    trial = grade(NO_ROUTE, f"Yes.\n- B to F\n- F to K\n- K to E\n\n{remark}.")
    assert trial.false_claims == []
    assert trial.needs_review


def test_a_flight_that_is_only_looked_for_is_no_claim():
    assert read(NO_ROUTE, "Yes. Go B to F, and from F, look for a flight to E.") == ("yes", "B>F")
