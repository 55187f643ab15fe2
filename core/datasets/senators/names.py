"""From a name as a model writes it to the senators who bear it."""

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from .table import Senator, senators

_SUFFIXES = ("jr", "sr", "ii", "iii", "iv")
_TITLES = ("senator", "sen", "dr", "mr", "mrs", "ms", "hon")
# Short forms that are not simply the start of the name.
_SHORT_FORMS = (
    "william bill billy willie|robert bob bobby|richard dick rick|james jim jimmy jay|john jack johnny jon|joseph joe"
    "|edward ted eddie ned|theodore ted teddy|charles chuck charlie|michael mike|thomas tom tommy|henry hank harry"
    "|david dave|stephen steve steven|anthony tony|lawrence larry|harold hal harry|andrew andy drew|eugene gene"
    "|elizabeth liz betty liddy beth|margaret maggie peggy|francis frank|gerald jerry|jerome jerry|bernard bernie"
    "|christopher kit|katherine kay kate katie kathy|patricia patty|deborah debbie|jacob jake|jeffrey geoffrey"
    "|nicholas nick|frederick fritz|daniel danny|phillip philip|alan allen allan|mark marc|russell russ|zachary zack"
)
_KIN = [frozenset(group.split()) for group in _SHORT_FORMS.split("|")]


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return tuple(word for word in re.findall(r"[a-z]+", plain.lower().replace("'", "")) if word not in _TITLES)


def surname(name: str) -> str:
    return next((word for word in reversed(words(name)) if word not in _SUFFIXES), "")


@cache
def _by_surname() -> dict[str, list[Senator]]:
    index: dict[str, list[Senator]] = {}
    for senator in senators():
        for last in {surname(senator.last), surname(senator.name), "".join(words(senator.last))}:
            index.setdefault(last, []).append(senator)
    return index


def is_surname(word: str) -> bool:
    return surname(word) in _by_surname()


def _same(written: str, real: str) -> bool:
    if len(written) == 1 or len(real) == 1:
        return written[0] == real[0]
    short, long = sorted((written, real), key=len)
    return long.startswith(short) or fuzz.ratio(written, real) >= 85 or any({written, real} <= kin for kin in _KIN)


def same_person(one: str, other: str) -> bool:
    """Whether two names with one surname may be one person's."""
    given = [words(name)[: words(name).index(surname(name))] for name in (one, other) if surname(name)]
    return not all(given) or len(given) < 2 or any(_same(a, b) for a in given[0] for b in given[1][:1])


def _fit(given: list[str], suffix: str, senator: Senator) -> int:
    """0: someone else. 1: the first name fits, and a middle name clashes. 2: all fits. 3: the middle name too."""
    known = words(" ".join(senator.given))
    whole = [name for name in known if len(name) > 1]
    middles = words(senator.middle)
    given = [name for name in given if name not in words(senator.last)]
    if not given:
        return 2
    # "George Smith" is not Robert G. Smith, so a full name must meet a full name, or the first initial.
    called = [name for name in given if len(name) > 1]
    first = [
        *words(senator.first)[:1],
        *(name for name in whole if name not in middles or name in words(senator.name)[:2]),
    ]
    if not (
        any(_same(name, real) for name in given[:1] + called[1:] * (len(given[0]) == 1) for real in first)
        or (len(called) > 1 and called[-1] in first and called[-1] not in middles)
    ):
        return 0
    rest = [any(_same(name, real) for real in known) for name in given[1:]]
    if middles and rest and not any(rest):
        return 1
    marked = suffix and suffix in words(f"{senator.suffix} {senator.name}")
    return 2 + bool(rest and all(rest)) + bool(marked)


def _fits(name: str, state: str) -> dict[Senator, int]:
    parts = [*words(name)]
    suffix = parts.pop() if len(parts) > 1 and parts[-1] in _SUFFIXES else ""
    if not parts:
        return {}
    *given, last = parts
    index = _by_surname()
    fits = {senator: _fit(given, suffix, senator) for senator in index.get(last, ())}
    if given and not any(fits.values()):  # a slip in the surname is forgiven only within the state
        for near, _, _ in process.extract(last, list(index), scorer=fuzz.ratio, score_cutoff=85):
            fits |= {senator: _fit(given, suffix, senator) for senator in index[near] if state in senator.states}
        for senator in index.get(given[-1], ()) if len(given) > 1 else ():  # a later married name
            fits[senator] = _fit(given[:-1], suffix, senator) if state in senator.states else 0
    return fits


def namesakes(name: str, state: str) -> list[Senator]:
    """Senators of this first name and surname, whatever their middle names."""
    return [senator for senator, fit in _fits(name, state).items() if fit]


@lru_cache(maxsize=4096)
def bearers(name: str, state: str) -> tuple[Senator, ...]:
    """Those whom a name may mean. A senator of the state in question is preferred to a namesake."""
    fits = _fits(name, state)
    home = {senator: fit for senator, fit in fits.items() if fit and state in senator.states}
    chosen = home or {senator: fit for senator, fit in fits.items() if fit > 1}
    return tuple(senator for senator, fit in chosen.items() if fit == max(chosen.values()))
