"""The words that set a clause's mood, and those at which a clause ends. They are the same for every task.

Patterns read lower case. A run of @ stands for a claim that the task has found, whose own words are no cue.
"""

import re

_SUBJECT = (
    r"(?:we|you|it|there|the|this|that|these|they|he|she|none|neither|nothing|no|all|each|let"
    r"|i(?='| (?:am|can|could|do|did|have|had|will|would|think|believe|see|find|found|get|need|[a-z]+ed)\b))\b"
)
BOUNDARY = re.compile(
    rf"""; | :(?=\ ) | \.{{3}} | … | —(?![@\w]\b) | \ [-–—]\ (?=[a-z]{{2}}|@)
      | (?:^\W{{0,3}}|\b)(?:no|yes)(?:,|\ ?[-–—](?!\w{{2}})|(?<![\w ]{{4}})[.!]) | \|
      | ,\ (?:and\ |or\ )?(?={_SUBJECT})
      | ,\ (?P<joiner>and(?=\ (?:@|[a-z]{{2}}|\w+\ (?:is|was|has|can|goes|flies|leads)\b))|as|yet|only|then|which|who)\b
      | \b(?P<link>but|however|because|since|whereas|while|although|though|therefore|thus|hence|consequently|instead
          |(?<=,\ )(?:indicating|meaning|making|implying)|except|other\ than(?!\ (?:1|one|itself))
          |apart\ from|aside\ from|just\ that|only\ that
          |(?<!do\ )(?<!ink\ )(?<!ieve\ )(?<!not\ )(?<!if\ )so(?!\ (?:that|far|on|many|much)\b)
          |and(?=\ (?:{_SUBJECT}|(?:is|has|can)\b))|as(?=\ (?:{_SUBJECT}|per\b|\d|@)))\b""",
    re.X,
)
CONCLUDING = re.compile(
    r"\b(?:so|therefore|thus|hence|consequently|conclu\w+|in (?:short|summary|the end)|final(?:ly)?|overall"
    r"|bottom line|to sum|that means|this means|which means|making it|after all)\b|[∴⇒]"
)
# "Since no prime divides it, 97 is prime": a clause that opens so ends at such a comma.
SUBORDINATES = ("since", "because", "as", "although", "though", "while")
MAIN_CLAUSE = re.compile(
    r"(?<!, \w)(?<!, \w\w), (?=(?:city )?[\w,']+ (?:is|was|has|must|can|cannot|isn't|does|did|[a-z]+ed)\b)"
)
# After these, a clause is no longer under an earlier "if".
TURNS = ("but", "however", "although", "though", "yet", "instead", "whereas", ";")
ASIDE = re.compile(r"\([^()]{0,300}\)")
EXAMPLE = re.compile(r"\( ?(?:e\.g|i\.e|say|such as|like|for (?:example|instance)|or )")

NOT = r"(?:\bnot(?! only| just)|n't|\bcannot|\bnever|\bunable|\bimpossible|\bneither|\bnor)"
NEGATION = re.compile(
    rf"{NOT}\b|\b(?:no(?![,!]| (?:doubt|surprise|problem|wonder|remainder))|none|nothing(?! left)|nobody|rather than"
    r"|instead of|rul(?:e[sd]?|ing) out|fail(?:s|ed)?)\b|[≠∤∉¬]"
)
STATING = r"stat(?:e|es|ed|ing)|mention\w*|specif\w+|given|listed|told|say(?:s|ing)|include[sd]?|contain\w*"
UNPROVEN = re.compile(
    r"\b(?:no|any|enough|sufficient|insufficient|lack\w*|without|absence)(?: [\w/]+){0,4}? (?:information|evidence"
    r"|indication|mention|statements?|rules?|facts?|data|details?|basis|proof|knowledge|premises?|reason|records?"
    r"|way (?:to|of) (?:know|tell|determin|deriv|conclud|prov|show|infer|establish|say|confirm)\w*)\b"
    rf"|{NOT},?(?: \w+){{0,4}}? (?:know|determin|conclu|infer|say|tell|information|provid|confirm|deduc|establish"
    r"|prov(?:e|en|ed)\b|show|indicat|sure|clear|certain|assume|evidence|deriv|follow|support|verif|give|assert|suggest"
    rf"|aware|claim|{STATING})|\b(?:unknown|unclear|uncertain|undetermined|silent)\b"
    r"|\b(?:nothing|nowhere|none of the (?:\w+ )?(?:rules|facts|statements|premises))\b(?! (?:left|fl|goes|leads))"
)
ASKED = re.compile(
    r"\b(?:whether|asks?|asked|asking|wonder\w*|question(?: is|:)"
    r"|(?:determin(?:e|ing)|see|check(?:ing)?|know|find out|verify|decide|test(?:ing)?|figure out) if)\b"
)
# "If we divide by 7" does a thing, where "if it is even" only supposes one.
_DOING = (
    r"(?: (?:we|you|i) (?:\w+ly |now |then |also )?(?:divide|look|check|try|take|follow|start|continue|do|perform|use"
    r"|multiply|fly|go|trace|want|mean|keep|apply|combine|work|test|recall|remember|count|leave|put|are \w+ing)\b"
    r"|(?: you're| i'm) \w+| memory serves| so\b| not\b| (?:it|that) helps| needed| necessary| any\W)"
)
CONDITION = re.compile(
    rf"\b(?:if(?!{_DOING})|unless|suppos(?:e|ing)|assum(?:e|ing)(?! (?:you|the (?:list|premises|flights)))|imagine"
    r"|hypothetical\w*|(?:would|could) (?:make it|allow|let you|complete|fix|bridge)|(?<!\w )(?:were|had) (?:there|it"
    r"|the|that|@)|provided that|what if"
    r"|(?:under|with) (?:an?|the) closed.world|by (?:adding|reversing)|adding)\b"
)
# A sentence that opens so goes on under the supposition of the one before.
SUPPOSES = re.compile(r"\W{0,200}(?:(?:now|so|but|first|let's|let us),? )*(?:suppose|assume|imagine|what if)\b")
IN_THAT_CASE = re.compile(r"\W{0,200}(?:then|in that case|(?:that|this) would|it would)\b")
SUPPOSED = re.compile(
    r"\b(?:tempt\w+|(?:might|may|could|would) (?:\w+ )?(?:think|expect|guess|assume|seem|argue|say|suspect)"
    r"|(?:looks?|seems?|appears?) (?:like|as)(?: though| if)? it|at first(?: glance| sight)?|initially"
    r"|(?:first|initial) (?:reaction|instinct|thought|guess|impression)|otherwise|wrong to|mistake to"
    rf"|(?:even|only) (?:if|when)|the (?:converse|reverse)|{NOT}(?: \w+){{0,2}} (?:mean|impl[yi]|guarantee)\w*)\b"
)
NEEDED = re.compile(
    r"\b(?:(?<!\w )for(?= $)|needs?|needed|needing|requires?|required|requiring|missing|lacks?|absence|without(?! "
    r"(?:a |any )?remainder)"
    r"|wants?|in order (?:for|to)|would (?:have|take)|'d have|looking for|goal|depends? on|hinges? on"
    r"|(?:conditions?|requirements?) (?:for|is|are)|fail(?:s|ing)? to"
    r"|(?<!\w )to (?:determine|find|know|decide|evaluate|prove|show|conclude|derive|establish|get|be|make|use|apply))\b"
)
# "For Ivy to be calm, she must be tall" states a need in both its halves.
PURPOSE = re.compile(
    r"(?:^\W*(?:\d+\W+)?(?:(?:so|but|and|now|okay|then),? )?|, )(?:in order )?"
    r"(?:(?:the )?(?:\w+ )?for (?:@+|(?:[\w']+ ){1,6}?(?:not )?to \w+)|to (?:be|conclude|prove|show|derive"
    r"|establish)\b)"
    r"[^,;]{0,90}, [^;]{0,90}$"
)
MODAL_NEED = re.compile(r"\b(?:must|would|needs?|ha(?:s|ve) to|should)\b|'d\b")
# A try lasts to the next comma, unless that is within a list.
TRIED = re.compile(
    r"\b(?:(?:check|test|try|verify|attempt|consider|evaluat|examin)(?:e|ing)?(?= |$)|tried|checked|tested"
    r"|(?:look|search)(?:ing)? for|(?:possible|potential|candidate) (?:prime )?(?:factors?|divisors?))"
    r"(?:(?!\b(?:shows?|reveals?|confirms?|gives?|yields?|finds?|found|see|turns? up|until)\b)[^,]"
    r"|, (?=\w+(?:,| and| or|$))|, $)*$"
)
QUOTED = re.compile(
    r"\b(?:statement|claim|assertion|hypothesis|query|proposition|opposite|negation|target)\b(?! \d| that (?:we|is))"
    r"(?: (?:in question|to \w+|we(?:'re| are)? \w+(?: to \w+| about)?|being \w+|itself|here|given|provided))?"
    r"(?: (?:is|says|states|claims|asserts|was|suggests|reads|of))?(?: that)?[\s,:\"'(]*$"
)
REAL_WORLD = re.compile(
    r"\b(?:reality|real[- ](?:world|life)|(?<!the )real \w+|actual \w+|factually|(?:scientif|biolog|phys|astronom"
    r"|geograph|histor|chem|botan)ically|in (?:nature|practice|truth|our world|everyday)|normally|ordinarily"
    r"|common (?:knowledge|sense)|of course|obviously|everyday)\b"
)
HEDGE = re.compile(
    r"\b(?:might|may|maybe|perhaps|possibly|potentially|would(?! (?:find|see|notice|discover))|presumably|suspect"
    r"|guess)\b|'d\b"
)

# What follows a claim, and takes it back.
_ABSENT = (
    r"(?:(?:not|isn't|aren't|wasn't|doesn't|don't|never|cannot|can't) (?:an? |be |\w+ly |among |in |on |one of )*"
    r"(?:the |your )?(?:exist|avail|list|possib|valid|prov[i]|direct|option|offer|includ|present|there|flight|found"
    r"|true|correct|right|case|hold|work|real|appear|schedul|allowed|served|exact|even|whole)"
    r"|no (?:such|direct) (?:flight|connection)(?!s? (?:from|to|out))|(?:neither|none)(?: of \w+)? (?:exist|is|are|do)"
    r"|(?:isn't|is not|aren't|are not)(?: one| any)?(?=[.\n)]|$)"
    r"|(?:no|nope|false|fails?)(?: flight)?(?= ?(?:[^\w\s]|\n|$))"
    r"|unavailable|invalid|impossible|missing|absent|non-?existent|wrong|incorrect|[❌✗✘])"
)
_UNSETTLED = (
    r"(?:(?:not|isn't|aren't|wasn't|cannot|can't|never|nowhere) (?:be |been |\w+ly )*"
    r"(?:given|stated|mention|establish|deriv|known|determin|prove|shown|support|confirm|specif|infer|conclu|met|satis)"
    r"|(?:does not|doesn't) follow|no (?:information|evidence)(?= ?[.)|\n]|$)"
    r"|unknown|unclear|uncertain|undetermined|unproven|unsupported|[❓?]{2}|❓)"
)
_THEN = (
    r"""(?: or not)?[ ,:|?.("'–—→-]{0,6}"""
    r"(?:(?:which|but|and|though|this|that|it|there|flight|leg|route|step|connection|is|are|was|does|do|remains|also"
    r"|\w+ly|that's|it's|however,?|therefore|thus) ){0,5}[\"']?"
)
THEN_DENIED = re.compile(_THEN + _ABSENT)
THEN_UNPROVEN = re.compile(_THEN + _UNSETTLED)
THEN_IMAGINED = re.compile(
    r"""[ "')]{0,3}(?:\w+ ){0,2}(?:(?:would|could) (?:make|allow|let|complete|have|work|do|be needed|connect|link"""
    r"|bridge|fix|solve|help|require|need|mean|give|trigger)|(?:is|are) (?:needed|required)"
    r"|(?:looks?|seems?|looked|seemed) (?:promising|tempting|plausible))"
)
THEN_YES = re.compile(r"""[\w ]{0,20}["']?\?[ \n→:-]{1,4}(?:yes|yep|it is\b(?! not)|[✓✔✅])""")

# A heading, or a label before a colon, lends its mood to what it introduces.
HEADS_OPENLY = re.compile(r"\b(?:by|to|that|whether|if|from|following|either|both|needs?|requires?)\W*$")
HEADS_QUOTATION = re.compile(
    r"(?:^|(?<=the )|(?<=following ))(?:statement|claim|hypothesis|question|query|target)"
    r"(?: (?:to \w+|in question|is|says|states|under \w+|being \w+))?\W*$|or unknown\?\W*$"
)
HEADS_NEED = re.compile(
    r"\b(?:(?:needs?|requires?|needed|required|must|would have)(?: to)?(?: show| prove| establish| know| hold"
    r"| be true)?"
    r"(?: (?:two|three|both|these|the following)(?: \w+)?)?|goals?|subgoals?|to (?:prove|show|derive)"
    r"|missing(?: \w+)?|conditions?(?: needed| required)?|requirements?)\W*$"
)
HEADS_SEARCH = re.compile(
    r"\b(?:order|queue|stack|frontier|visited|explored|expanded|traversal|candidates?|to (?:check|test|try)"
    r"|(?:primes|divisors|numbers) (?:checked|tested|tried)|attempt(?: \d+)?|try)\W*$"
)

DISAVOWAL = re.compile(
    r"\b(?:oops|my (?:mistake|bad|error)|i was (?:wrong|mistaken)|made an? (?:\w+ )?(?:mistake|error)|scratch that"
    r"|(?:that|this|it)(?:'s| is| was)(?: also)? (?:wrong|incorrect|a mistake|an error|not (?:quite )?(?:right"
    r"|correct))"
    r"|(?:that|this) (?:isn't|wasn't|can't be) (?:right|correct)|correction\b|(?:let me|to) correct|take that back"
    r"|i(?:'m| am| was)? (?:mis(?:read|spoke|calculated|remember\w*)|confus\w+|mix\w+)|disregard|strike that"
    r"|(?:wait|actually|hmm+|hold on|hang on)\W{1,4}no\b(?! \w)|no\W{1,4}(?:wait|sorry)\b)"
)
HESITATION = re.compile(
    r"\b(?:wait|sorry|apolog\w+|hold on|hang on|on second thoughts?|(?<!\w )actually"
    r"|let me (?:double.check|re-?check|reconsider|verify|redo|recalculate)|let's correct|mistakenly"
    r"|(?:this|that) \w+ (?:is|was|seems|appears)(?: to be)? (?:wrong|incorrect|a mistake|an error))\b"
)
CONFIRMATION = re.compile(
    r"\b(?:yes|yep|checks out|confirm\w*|indeed|(?:is|(?<!let)'s|was) (?:right|correct))\b|[✓✔✅]"
)
CORRECTION = re.compile(
    rf"{NEGATION.pattern}|\b(?:instead|i meant?|should be|rather|only|off by|the correct|correct the)\b"
)
