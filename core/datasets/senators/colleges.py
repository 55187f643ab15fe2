"""One name for each institution, however it is written."""

import re
from functools import lru_cache

# Zhang et al.'s appendix A.2 lists eleven. Its released questions show the twelfth to be Pennsylvania.
PAPER_COLLEGES = (
    *("MIT", "University of Chicago", "Johns Hopkins University", "University of Pennsylvania"),
    *("California Institute of Technology", "Duke University", "Northwestern University", "Dartmouth College"),
    *("Brown University", "Vanderbilt University", "Rice University", "University of Washington"),
)
FAMOUS_COLLEGES = (
    *("Harvard University", "Yale University", "Princeton University", "Columbia University", "Stanford University"),
    *("University of Virginia", "University of Michigan", "Georgetown University"),
)

# Short, former and part names. A name that two institutions have had, such as Trinity College, is not here.
_OTHER_NAMES = {
    "MIT": ("Massachusetts Institute of Technology", "M.I.T."),
    "California Institute of Technology": ("Caltech", "Cal Tech"),
    "University of Pennsylvania": (
        *("Penn", "UPenn", "Wharton", "Wharton School", "College of Philadelphia", "Philadelphia College"),
    ),
    "University of Chicago": ("UChicago",),
    "Johns Hopkins University": ("Johns Hopkins", "John Hopkins", "John Hopkins University", "JHU"),
    "Brown University": ("Brown", "Rhode Island College", "College of Rhode Island"),
    "Dartmouth College": ("Dartmouth", "Dartmouth University", "Tuck School of Business"),
    "Duke University": ("Duke",),
    "Northwestern University": ("Northwestern",),
    "Vanderbilt University": ("Vanderbilt",),
    "Rice University": ("Rice", "Rice Institute"),
    "Harvard University": (
        "Harvard",
        "Harvard College",
        "Harvard Kennedy School",
        "John F. Kennedy School of Government",
    ),
    "Yale University": ("Yale", "Yale College", "Sheffield Scientific School"),
    "Princeton University": ("Princeton", "Princeton College", "College of New Jersey"),
    "Columbia University": ("Columbia", "Columbia College"),
    "Stanford University": ("Stanford", "Leland Stanford University", "Leland Stanford Junior University"),
    "Georgetown University": ("Georgetown",),
    "Cornell University": ("Cornell",),
    "Oxford University": ("Oxford", "University of Oxford"),
    "Cambridge University": ("University of Cambridge",),
    "College of William and Mary": ("William and Mary", "William and Mary College"),
    "United States Military Academy": ("West Point", "West Point Military Academy", "Military Academy"),
    "United States Naval Academy": ("Annapolis", "Naval Academy"),
    "University of California, Los Angeles": ("UCLA",),
    "University of California, Berkeley": ("UC Berkeley", "Berkeley"),
    "University of Virginia": ("UVA",),
    "University of North Carolina": ("UNC",),
    "University of Mississippi": ("Ole Miss",),
    "University of Notre Dame": ("Notre Dame", "Notre Dame University"),
    "University of Southern California": ("USC",),
    "New York University": ("NYU",),
    "Brigham Young University": ("BYU",),
    "Louisiana State University": ("LSU",),
    "Pennsylvania State University": ("Penn State", "Penn State University", "Pennsylvania State College"),
    "Georgia Institute of Technology": ("Georgia Tech", "Georgia School of Technology"),
}
_FIELD = r"(?:Law|Medical|Business|Divinity|Graduate|Engineering|Dental)"
_PART = re.compile(
    rf",? (?:{_FIELD}(?: {_FIELD})? (?:Schools?|College|Department|Center)"
    r"|(?:Graduate )?(?:School|College) of .*|Law)$",
    re.I,
)
_WHOLE = re.compile(r"\b(?:University|College|Institute)\b", re.I)


def key(name: str) -> str:
    """Equal for two spellings of one name."""
    name = name.casefold().replace("&", " and ").replace("u.s.", "united states")
    words = re.findall(r"\w+", re.sub(r"['’.]", "", name))
    return " ".join({"saint": "st", "univ": "university"}.get(w, w) for w in words if w not in ("the", "at", "in"))


_CANONICAL = {key(other): name for name, others in _OTHER_NAMES.items() for other in (name, *others)}


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """The institution itself, for one of its schools or other names."""
    name = re.sub(r"(?i)^the ", "", " ".join(name.split()))
    name = re.sub(r"^.* of the (?=(?:State )?University of)", "", name)
    if key(name) not in _CANONICAL and (part := _PART.search(name)):
        whole = name[: part.start()]
        if _WHOLE.search(whole) or key(whole) in _CANONICAL:
            name = whole
    return _CANONICAL.get(key(name), name)


def spellings(college: str) -> tuple[str, ...]:
    name = canonical(college)
    return (college, name, *_OTHER_NAMES.get(name, ()))


def core(name: str) -> str:
    """What is left without the words for kinds of institution. Two names that share it may be one place."""
    kinds = ("university", "college", "institute", "school", "law", "of", "academy", "seminary")
    return " ".join(word for word in key(name).split() if word not in kinds)
