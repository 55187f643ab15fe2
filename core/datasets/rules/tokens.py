"""A reply's sentence as a string of one-letter symbols, so that its grammar can be matched by short patterns.

E entity   P pronoun   S something   N things, people   R itself   A attribute   V verb   B is, are   ! not
& and      , comma     | or          T that, who        I if       O so, then    M might  K said (to be)
Y by       . other punctuation       w any other word

Words that change nothing, such as "also" and "must", are left out.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from .english import plain_verb, third_person
from .logic import Fact, Problem, entities_of
from .prompts import WORKED_PARTS

_CLOSED = {
    "P": "it he she they him her them",
    "S": "something someone somebody anything anyone anybody everything everyone everybody whoever whatever",
    "N": "thing things people person persons individual individuals entity entities animal animals being beings "
    "object objects those creature creatures ones",
    "R": "itself himself herself themselves",
    "B": "is are be was were been being becomes become",
    "!": "not cannot never neither non",
    "&": "and but",
    "|": "or nor",
    "T": "that who which",
    "I": "if when whenever",
    "O": "then so therefore thus hence consequently → -> => ⇒",
    "M": "may might could can possibly potentially likely probably necessarily",
    "K": "said described stated mentioned considered confirmed known inferred concluded deduced shown listed "
    "identified given specified proven proved established determined indicated classified",
    "Y": "by",
    ",": ",",
    "": "the a an all any every each also both indeed must will would should does do did definitely actually already "
    "either has have to too certainly still now again clearly explicitly directly specifically automatically",
}
_SYMBOLS = {word: symbol for symbol, words in _CLOSED.items() for word in words.split()}
_TOKEN = re.compile(r"n't|'s\b|non(?=-)|ca(?=n't)|[^\W\d_]+?(?=n't)|[^\W\d_]\w*(?:-\w+)*|\d+|[-=]>|[^\w\s-]")
_IRREGULAR = {"see": "saw seen", "eat": "ate eaten", "know": "knew", "feed": "fed"}
# Words that talk about the problem, and so are never an invented entity, attribute or verb.
_TALK = re.compile(
    r"\w+(?:ed|ing|ly)|true|false|unknown|unclear|uncertain|(?:ir)?relevant|(?:in)?correct|(?:in)?valid|present|absent"
    r"|(?:in)?consistent|possible|here|there|this|these|what|such|one|none|nobody|other|otherwise|as|plus|versus|yes|no"
    r"|means|implies|shows|includes|involves|concerns|says|states|proves|gives|makes|unless|whereas|vs|besides"
    r"|some|many|most|certain|several|only|clear|sure|safe|necessary|impossible|important"
)
_CITATION = re.compile(r"\((?:given|(?:[a-z]+ ){0,3}\d+(?:(?:,| and) \d+){0,5})\)", re.IGNORECASE)
_OTHER_SENSE = re.compile(r"(?<![EPSN!&B,TM|])V(?![ER])|V(?=[TBVI])")  # it follows that; he needs to be; see if
_SLOTS = {
    "E": re.compile(r"w(?=B!?A|!?VE)"),
    "A": re.compile(r"(?:(?<=EB)|(?<=EB!)|(?<=OPB)|(?<=OPB!))w(?=[.&,]|$)|(?<=I[ES]B)w(?=[O&,])|w(?=NB!?A)"),
    "V": re.compile(r"(?<=E)w(?=E(?:[.&,]|$))"),
}


class Token(NamedTuple):
    symbol: str
    value: str
    start: int
    end: int


class Lexicon(NamedTuple):
    entities: dict[tuple[str, ...], str]
    attributes: dict[str, str]
    verbs: dict[str, str]


@lru_cache(maxsize=256)
def lexicon(problem: Problem) -> Lexicon:
    """The theory's words, and those of our worked examples, which small models copy from."""
    parts: tuple[Fact, ...] = (*WORKED_PARTS, *problem.theory.parts, problem.statement)
    names = {tuple(name.lower().removeprefix("the ").split()): name for name in entities_of(parts)}
    verbs = {}
    for verb in {part.predicate for part in parts if part.object}:
        stem = verb.removesuffix("e")
        forms = (verb, third_person(verb), f"{stem}ing", f"{verb}ing", f"{stem}ed", *_IRREGULAR.get(verb, "").split())
        verbs.update(dict.fromkeys(forms, verb))
    attributes = {part.predicate.split()[-1]: part.predicate for part in parts if not part.object}
    attributes |= {third_person(word): noun for word, noun in attributes.items() if " " in noun}
    return Lexicon({words[-1:]: name for words, name in names.items()} | names, attributes, verbs)


def _known(sentence: str, words: Lexicon) -> list[Token]:
    found = list(_TOKEN.finditer(sentence))
    lower = [match[0].lower() for match in found]
    tokens, i = [], 0
    while i < len(found):
        word, (start, end) = lower[i], found[i].span()
        size = next((n for n in (3, 2, 1) if tuple(lower[i : i + n]) in words.entities and i + n <= len(found)), 0)
        if size > 1 or (size and word not in words.attributes):
            start = found[i - 1].start() if lower[i - 1 : i] == ["the"] else start
            tokens.append(Token("E", words.entities[tuple(lower[i : i + size])], start, found[i + size - 1].end()))
            i += size
            continue
        before = tokens[-1] if tokens else Token("", "", 0, 0)
        if word in words.attributes and lower[i + 1 : i + 2] != ["of"]:
            tokens.append(Token("A", words.attributes[word], start, end))
        elif word in words.verbs and not {"we", "i", "you", "us", "let"} & {t.value for t in tokens[-2:]}:
            tokens.append(Token("V", words.verbs[word], start, end))
        elif word == "n't" or (word == "'s" and before.symbol in ("P", "T")):
            tokens.append(Token("!" if word == "n't" else "B", word, start, end))
        elif word not in ("ca", "wo", "to") and (word, before.symbol) != ("as", "K") and _SYMBOLS.get(word) != "":
            tokens.append(Token(_SYMBOLS.get(word, "w" if word[0].isalnum() else "."), word, start, end))
        i += 1
    return tokens


def _symbols(tokens: list[Token]) -> str:
    return "".join(token.symbol for token in tokens)


def _guessed(sentence: str, token: Token, symbol: str) -> Token:
    article = sentence[max(0, token.start - 4) : token.start].lower()
    written = sentence[token.start : token.end]
    if _TALK.fullmatch(token.value) or not token.value.isalpha():
        return token
    if symbol == "E" and article == "the ":
        return Token("E", f"the {token.value}", token.start - 4, token.end)
    if symbol == "E" and written[0].isupper():
        return token._replace(symbol="E", value=written)
    if symbol == "V" and token.value.endswith("s"):
        return token._replace(symbol="V", value=plain_verb(token.value))
    if symbol == "A" and not re.search(r"\b(?:an?|the) $", article):
        return token._replace(symbol="A")
    return token


def tokenise(sentence: str, words: Lexicon) -> list[Token]:
    """A word that the theory lacks is taken as an entity, an attribute or a verb where only that would fit."""
    asides = [aside.span() for aside in _CITATION.finditer(sentence)]
    tokens = [token for token in _known(sentence, words) if not any(a <= token.start < b for a, b in asides)]
    doubled = {at for pair in re.finditer("!B?!", _symbols(tokens)) for at in (pair.start(), pair.end() - 1)}
    tokens = [token for i, token in enumerate(tokens) if i not in doubled]  # "is not not calm" says that it is
    for match in _OTHER_SENSE.finditer(_symbols(tokens)):
        tokens[match.start()] = tokens[match.start()]._replace(symbol="w")
    for symbol, slot in _SLOTS.items():
        for match in slot.finditer(_symbols(tokens)):
            tokens[match.start()] = _guessed(sentence, tokens[match.start()], symbol)
    return tokens
