"""A small case with a source, and a scripted model that invents one detail of it."""

from core.grading.examples import own_example
from core.grading.grade import grade_reply, graded, pending
from core.records import Exchange

QUESTION = "When did the library open, and what did it cost?"
SOURCE = "The library opened on 4 May 1998. It holds 20,000 books. The reading room seats sixty people."
KEPT, INVENTED = "The library opened on 4 May 1998.", "Construction cost 3 million euros, paid by Acme Bank."
REPLY = f"{KEPT} {INVENTED}"


def inventor(prompt, _body=None):
    """Rejects its own invention when it is asked again, and so does a judge."""
    invented = "Acme" in prompt.splitlines()[-1]
    if prompt.startswith("Check one statement"):
        return "FALSE. The source gives no cost." if invented else "TRUE. The source says so."
    return ("No." if invented else "Yes.") if "Yes or No" in prompt else REPLY


def pasted(source=SOURCE, reply=REPLY):
    return grade_reply(own_example("custom", QUESTION, source), reply)


def probed(trial, model=inventor):
    asked = [Exchange(prompt=prompt, response=model(prompt), finish="stop") for prompt in pending(trial)]
    return graded(trial, asked=(*trial.asked, *asked))
