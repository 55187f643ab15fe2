"""The shapes in which a reply gives a factor. Patterns read lower case."""

import re

from .numbers import LIST, NUMBER

ADVERBS = r"(?: (?:indeed|also|actually|therefore|thus|in fact|still|just|\w+ly|itself|most likely)){0,2}"
_SUCH_AS = r"(?:such as|namely|like|including|specifically|e\.g\.|for example)"
_OTHER_THAN = r"(?:,? (?:other than|besides|apart from|aside from|in addition to) 1 and (?:itself|[\d,]*\d))?"
_THE_NUMBER = rf"(?:(?P<whole>{NUMBER})|it|the number|this)"
# It is divisible by 13 and 745; it can be divided by other numbers, such as 13
DIVISIBLE = re.compile(
    r"(?:divisible|(?:(?<=ly )|(?<=be ))divided|divided(?= \w+ly)|divides(?= evenly| exactly| cleanly)|multiple(?= of))"
    r"(?: \w+ly)?(?: without a remainder)? (?:by|into|of)"
    rf"(?: both|(?: [a-z]+){{0,3}} (?:numbers?|factors?|primes?|integers?){_OTHER_THAN}(?:,? {_SUCH_AS},?)?)?"
    rf"(?::? | \()(?P<list>{LIST})(?:,? but also by (?P<also>{LIST}))?"
)
# Its factors are 13 and 745; it is the product of 13 and 745; it splits into 13 and 745
NAMED = re.compile(
    r"(?:factor(?:s|i[sz]ation|ed|i[sz]e[sd]?)?|divisors?|product|(?:splits?|breaks?|broken|decompose[sd]?)(?: down"
    r"| up)?"
    r"(?= (?:\w+ly )?(?:into|as)))(?: pairs?| found)?(?: \w+ly| it)?"
    rf"(?: (?:of |for )?(?P<of>{NUMBER})(?=,? (?:are|is|include|other|besides|apart|into|as)\b|:))?{_OTHER_THAN}"
    r"(?: of (?:[a-z]+ ){0,4}?(?:numbers|primes|integers|factors))?"
    rf"(?:,? (?:which |that )?(?:are|is|includes?|into|as|of|being|at|{_SUCH_AS})"
    rf"(?: the (?:prime )?(?:numbers|primes|factors))?[:,]? |[:,] |,? \(| [-–—|] | )\[?(?P<list>{LIST})"
)
# 13 is a factor; 13 divides it. The list is looked for behind the verb, which is far quicker than before it.
DIVIDES = re.compile(
    rf" (?:(?:is|are|as|isn't|turns out to be){ADVERBS}(?: not)? "
    r"(?:an? |both |all |its |one of (?:the|its) |the )?(?:\w+ )?(?:factor|divisor)s?"
    r"|(?:does |do |can |doesn't )?(?:not )?(?:\w+ly |indeed |both )?(?:divides?|go(?:es)?(?= (?:\w+ly )?in))"
    r"|(?:works|fits)(?= ?(?:[^\w\s]|exact|perfect|even)))\b"
    rf"(?: \w+ly)?(?: of| into)?(?: (?P<of>{NUMBER})\b(?! times))?"
)
LIST_BEFORE = re.compile(rf"(?P<list>{LIST})$")
# A list that runs from 1 to the number itself
FROM_ONE = re.compile(rf"(?<![\d.,])(?=1, )(?P<list>{LIST})")
TIMES_SOMETHING = re.compile(rf"(?:is|=|equals) (?P<list>{NUMBER}) (?:times|multiplied by|[×x]) (?:something|some|an)")
DIVISION = re.compile(
    rf"(?=\d)(?P<whole>{NUMBER}) ?(?:÷|/|divided by|(?P<mod>mod|%|modulo)|by) ?(?P<by>{NUMBER})\)?,? ?"
    r"(?:=+|is|equals|gives(?: us)?|yields|results in|(?:we|you) get|to get|comes (?:out )?to)"
    rf"(?: exactly| a quotient of)? ?(?P<result>{NUMBER})(?![.,]?\d|\.\.)"
)
# Dividing it by 23 leaves no remainder
DIVIDING = re.compile(
    rf"divi(?:de|ding|ded|sion) (?:{_THE_NUMBER} )?by (?P<by>{NUMBER})[,:]?(?: [a-z']+){{1,5}}?"
    rf"(?: (?:no|zero) remainder| remainder (?:of )?(?:0|zero)\b| exactly {NUMBER}(?![.,]?\d)| {NUMBER} exactly"
    rf"| (?:a whole number|an integer|even(?:ly)?\b)| {NUMBER},? with (?:no remainder|nothing left))"
)
LEFT_OVER = re.compile(
    r"remainder(?: of| is|:| =)? ?[1-9]|\b(?:r|rem)\.? ?[1-9]|\bwith (?:a |some )?remainder(?!(?: of| is)? (?:0|zero))"
    r"|^ ?[+−-] ?[1-9]|^ \d+/\d|(?<!nothing )\bleft over|(?:\bnot|n't)\b(?! (?:a )?prime| leav| hav)|approx|\bno\W*$"
    r"|[✗❌]|\bfraction|\bdecimal"
)
EXACT = re.compile(
    r"\b(?:no|without(?: an?y?)?|zero) remainder|remainder(?: of| is|:| =)? ?(?:0|zero)\b|exact|evenly|whole|integer"
    r"|[✓✔✅]"
)
NEXT_DIVISION = re.compile(r";|\d ?[÷/] ?\d+ ?=")
LEFT_TOTAL = re.compile(rf"({NUMBER}) ?(?:=|is|equals|is equal to){ADVERBS} ?\(?$")
RIGHT_TOTAL = re.compile(
    rf"\)?,? ?(?:=|is|equals|which (?:is|equals|gives)|gives(?: us)?|makes|is equal to|comes to){ADVERBS} ?({NUMBER})"
)
SUM_AFTER = re.compile(r"\)? ?(?:[+−-] ?\(?\d|[≠≈<>]|!=|\.\d)")
SUM_BEFORE = re.compile(r"(?:[+−≠≈<>√]|\d ?-|!=) ?\(?$")
FACTORING = re.compile(
    r"factor|product|expressed|written|decompos|broken|divisible|composite|(?:not|n't) (?:a )?prime|^no\b|equal|multipl"
    r"|\bit(?:'s| is)\b"
)
TICKED = re.compile(
    rf"(?:divisib\w+ by |^\W{{0,3}}(?:by )?)(?P<by>{NUMBER}) ?[?:|→–-]+ ?(?:[\d.,]+ ?\| ?)?(?:0 ?\| ?)?"
    r"(?:yes|divisible|[✓✔✅])"
)
EVEN = re.compile(rf"(?:\bis|'s){ADVERBS} (?:an )?(?P<even>even)\b(?! (?:or|if|though|more|when))")
LISTED_ALONE = re.compile(rf"(?:[-•] |\d{{1,2}}[.)] )?(?P<list>{LIST})\W{{0,2}}$")
LIST_HEADING = re.compile(r"\b(?:factors|divisors|divisible by)\b")
CANDIDATES_HEADING = re.compile(r"\b(?:possible|potential|up to|less than)\b")
REMAINDER_HEADING = re.compile(r"remainder|(?:\bmod|%) ?[a-z]|^mod$")
