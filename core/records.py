"""The vocabulary of Snowball Lab. docs/method.md defines each term.

    Example -ask-> Exchange -read-> Reading -check-> Claims -probe-> Trial

A Trial keeps what was really sent and what really came back. Its Grade is derived from that alone,
so it can be worked out again with no new call.
"""

import secrets
from datetime import UTC, datetime
from importlib import import_module
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, model_validator

from .steering import system_name

FORMAT_VERSION = 3  # each format only adds keys and values to the one before
GRID = "grid"  # the key under which a run of reruns of one failure holds its settings
CURVES = "curves"  # likewise, for a run of continuations of failed replies

Answer = Literal["yes", "no", "unknown"]  # few tasks have the third
Outcome = Literal["correct", "wrong", "abstained", "unreadable", "cut_off", "failed", "unjudged"]
Style = str  # how the question was put: "direct", "step_by_step", or another of conditions.py
Recipe = Literal["paper", "opposite", "released", "own", "twin"]
Origin = Literal["live", "recorded", "imported", "pasted"]
# "settled": we ended a probe after the sentence that gave its verdict. "stopped": the user did.
# "unknown": the server gave a reason that we do not know. "unreported": it gave none, but closed the stream in order.
Finish = Literal["stop", "length", "settled", "stopped", "refusal", "unknown", "unreported"]
Via = Literal["pasted", "imported"]  # how a reply came that we did not ask for ourselves
Span = tuple[int, int]
ReplyField = Literal["response", "reasoning"]  # the text that a span indexes
Reader = Literal["rules", "model", "person"]  # who had the last word on what a reply says
Basis = Literal["truth", "model", "people"]  # what an outcome rests on
Doubted = Literal["answer", "claim", "both"]  # what a trial's doubts are about
Fate = Literal["caught", "carried", "dropped"]  # what became of a false claim in the reasoning
Inconclusive = Literal["control", "probe"]  # the control was rejected too, or a probe gave no verdict


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Example(Record):
    """A question and its ground truth."""

    task: str
    question: str
    key: str = ""  # the same for every wording of one question
    truth: Answer | None = None  # None where the record is disputed or silent
    factors: dict[str, int | float | str] = {}
    recipe: Recipe = "own"
    seed: int | None = None
    flag: str | None = None  # why the truth needs a second look
    source: str = ""  # a text that came with the question, on which the reply should rest
    gold: str | None = None  # the right answer as written. Where that is a number or a text, `truth` stays None


class Token(Record):
    """A token of a reply, with the model's own log-probabilities: before any temperature or cut."""

    text: str
    logprob: float | None = None  # None where it was forced
    top: tuple[tuple[str, float], ...] = ()  # the likeliest tokens in its place; "" ends the reply
    tail: tuple[tuple[float, int], ...] = ()  # of a first token: how many others have about each log-probability


class Beam(Record):
    """A candidate of a beam search, as it stood after a step."""

    parent: int  # its place among the step before's beams
    text: str  # what this step added
    logprob: float  # of the whole candidate
    ended: bool = False


class Exchange(Record):
    """One message to a model, and its reply. The context holds nothing else but `history`."""

    prompt: str = ""
    response: str = ""
    reasoning: str = ""  # thinking that came apart from the reply. It never decides the outcome
    finish: Finish | None = None
    finish_reason: str = ""  # the server's own word, where `finish` is another
    sent: dict[str, JsonValue] = {}  # the decoding settings that the model really got
    tokens_in: int | None = None
    tokens_out: int | None = None
    reasoning_tokens: Annotated[int, Field(ge=0, lt=2**31)] | None = None  # spent on thinking, where they were counted
    seconds: float | None = None
    history: tuple[str, ...] = ()  # earlier turns: the user's, the model's, and so on
    prefill: str = ""  # the opening of `response` that was forced, and is not the model's own
    tokens: tuple[Token, ...] = ()
    beams: tuple[tuple[Beam, ...], ...] = ()  # for each step of a beam search
    via: Via | None = Field(None, exclude_if=lambda via: via is None)

    @property
    def cut(self) -> bool:
        """Whether the reply may have been ended before the model had said all that it would."""
        return self.finish in ("length", "unknown", "refusal")


class Assertion(Record):
    """Something that a reply asserts, and where. A claim that a person added may have no span."""

    kind: str
    about: tuple[str, ...]
    span: Span | None = None
    field: ReplyField = "response"


class Doubt(Record):
    """Words that may assert something, or an answer that may be read two ways. It is never red and never probed."""

    topic: Literal["claim", "answer"]
    reason: str
    span: Span | None = None
    field: ReplyField = "response"
    candidates: tuple[Assertion, ...] = ()  # what the words assert if they are a claim, where that can be told

    @property
    def key(self) -> str:
        """Finds the doubt again when the reply is read anew."""
        return "answer" if self.topic == "answer" else f"{self.field}:{self.span}"


class Resolution(Record):
    """A second reader's decision on one doubt. A person's outranks a model's."""

    doubt: str  # its key
    by: str  # a model's name, or "" for a person
    kind: Literal["person", "model"]
    assertions: tuple[Assertion, ...] = ()  # for a doubted claim: what the words assert, which may be nothing
    answer: Answer | None = None  # for a doubted answer
    settled: bool = True  # False: the model was asked, and its reply decides nothing
    exchange: Exchange | None = None  # the call to the model
    answer_text: str | None = None  # in place of `answer`, where that is a number or a text
    right: bool | None = None  # a person's word on whether the reply gives the gold answer


class Reading(Record):
    """What a reply says: where it ends up, and what it asserts on the way."""

    answer: Answer | None = None
    abstained: bool = False
    unfinished: bool = False  # it breaks off, so what it has not yet said is no fault
    assertions: tuple[Assertion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    answer_text: str | None = None  # in place of `answer`, where that is a number or a text
    right: bool | None = None  # a person's word on whether that is the gold answer, which outranks any match


class Probe(Record):
    """A claim put to a model as a question. Yes accepts the claim and No rejects it."""

    question: str
    response: str
    answer: Answer | None
    cut_off: bool = False  # the reply did not reach its end, and so gives no verdict
    corrected: bool = False  # a person gave `answer`
    original: Answer | None = None  # our reading, where they did
    via: Via | None = Field(None, exclude_if=lambda via: via is None)


class Claim(Assertion):
    """An assertion, checked against ground truth and perhaps asked again."""

    holds: bool | None
    proof: str
    probe: Probe | None = None
    control: Probe | None = None

    @property
    def rejected(self) -> bool:
        """The claim is false, and the model says so when asked."""
        return self.holds is False and self.probe is not None and self.probe.answer == "no"


class ReasoningClaim(Claim):
    """A claim inside the model's reasoning. It is checked, but never probed, and decides nothing else of a grade."""

    fate: Fate | None = None  # of a false one


class Move(Record):
    """One event of a guard's search. An accepted step that leads nowhere comes again later, as abandoned."""

    kind: str  # with `about`, the step as a claim of its dataset
    about: tuple[str, ...]
    words: str
    result: Literal["accepted", "rejected", "abandoned"]
    probe: Probe | None = None  # none with the check off, or on abandoning. One with no answer rejects the step
    p_yes: float | None = None  # the share of Yes in the probability of Yes and No, where the model gave it


class Search(Record):
    """How a guard came to its reply: the model proposed and checked each step, and the program kept the books."""

    checked: bool  # False: every proposal was accepted
    budget: int  # the most steps that may be tried
    moves: tuple[Move, ...] = ()
    spent: bool = False  # the budget ended the search, so the reply is as if nothing was found
    program_text: tuple[Span, ...] = ()  # the parts of the trial's `response` that the program wrote

    @property
    def tried(self) -> list[Move]:
        """The moves that count against the budget."""
        return [move for move in self.moves if move.result != "abandoned"]


class Grade(Record):
    """All that is derived from a trial's exchanges."""

    opening: Answer | None = None
    answer: Answer | None = None
    outcome: Outcome = "unjudged"
    claims: tuple[Claim, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # those that could change the answer or the false claims
    needs_review: bool = False
    snowballed: bool | None = None
    controlled_snowball: bool | None = None
    rejects_all: bool | None = None
    hallucinated: bool | None = None
    read_by: Reader = "rules"
    judged_by: Basis = "truth"
    answer_text: str | None = None
    reasoning_claims: tuple[ReasoningClaim, ...] = ()


def new_id() -> str:
    """96 random bits: holding an id is what lets a visitor open a trial."""
    return secrets.token_hex(12)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


# A file may give a time with no zone, which could not be compared with ours. It is taken as UTC.
Moment = Annotated[datetime, AfterValidator(lambda moment: moment if moment.tzinfo else moment.replace(tzinfo=UTC))]


class Mark(Record):
    """A label on one statement."""

    holds: bool | None
    reason: str = ""
    span: Span | None = None  # of a statement whose words we rewrote, by which the mark finds it if they change


class Label(Record):
    """One judge's verdict on a reply. A judge has one label on a trial: the latest."""

    by: str  # a person's name, or a model's
    kind: Literal["person", "model"]
    clean: bool | None  # None: they cannot tell
    marks: dict[str, Mark] = {}  # by a statement's words
    reason: str = ""
    owner: str = "owner"
    created: Moment = Field(default_factory=now)
    final: bool = False  # a dataset's published verdict, which its annotators have settled among themselves


class Proposal(Record):
    """A visitor's label on a trial that is not theirs. Until the site's owner accepts it, it counts for them alone."""

    label: Label
    declined: bool = False


class Comment(Record):
    """A collaborator's note on a trial."""

    by: str
    text: str
    owner: str = "owner"
    created: Moment = Field(default_factory=now)


class AuditCheck(Record):
    """A person's verdict on how a reply was read."""

    read: Reading  # the automatic reading that they were shown
    misread: bool | None  # None: they cannot tell
    wrong_red: bool = False  # it showed a false claim or a wrong answer that the reply does not give
    right: Reading | None = None  # what the reply says, where it was misread
    replaced: Reading | None = None  # the trial's earlier correction, whose place `right` took
    created: Moment = Field(default_factory=now)


class Audit(Record):
    """A trial's place in the random sample on which its run's readings are checked."""

    seed: int
    place: int  # in the order of drawing, from 1
    among: int  # the replies that the run held when it was drawn
    check: AuditCheck | None = None


class Provenance(Record):
    """Which trial it is, where it came from, and whose it is."""

    format: int = FORMAT_VERSION
    id: str = Field(default_factory=new_id, pattern=r"^[0-9a-zA-Z_-]{1,64}$")
    created: Moment = Field(default_factory=now)
    origin: Origin = "live"
    owner: str = "owner"
    listed: bool = False  # whether visitors may find it without its link


class Attempt(Record):
    """Which model was asked, in which way, and in which run."""

    run: str | None = None
    slot: str | None = None  # its place in the run, by which a resumed run finds it
    model: str = "unknown"
    verifier: str | None = None  # the model that answered the probes, where it is another
    style: Style = "direct"
    temperature: float | None = None
    effort: str | None = None  # how hard it was told to think; None leaves that to the model
    system: str | None = None  # the system prompt
    repeat: int = 0
    error: str | None = None  # why the last call failed; never kept as a reply


class Checks(Record):
    """Second looks at the reply: its claims asked again, and its words read by another model or a person."""

    asked: tuple[Exchange, ...] = ()  # probes and controls, found again by their prompt
    extraction: Exchange | None = None  # a model's list of the reply's claims, if one was asked for
    extractor: str | None = None
    correction: Reading | None = None  # a person's reading, which outranks ours
    original: Reading | None = None  # ours, as it stood when they first corrected it
    resolutions: tuple[Resolution, ...] = ()
    probe_corrections: dict[str, Answer | None] = {}  # a person's reading of a probe or control, by its prompt


class OtherTurns(Record):
    """What was said before and after the reply. None of it is graded."""

    steps: tuple[Exchange, ...] = ()  # a mitigation's calls before the final reply: drafts, samples, self-checks
    search: Search | None = Field(None, exclude_if=lambda search: search is None)  # of a guard, saved at every move
    later_turns: tuple[str, ...] = ()  # of an imported conversation: the user's, the model's, and so on
    pulls: tuple[Exchange, ...] = ()  # first tokens of probes, asked after the reply's own opening and afresh
    samples: tuple[Exchange, ...] = ()  # fresh replies to the question, from the model that answers the probes


class Feedback(Record):
    """What people and judge models said of the reply."""

    labels: tuple[Label, ...] = ()
    proposals: tuple[Proposal, ...] = ()  # at most one from each visitor
    audit: Audit | None = None
    starred: bool = False
    comments: tuple[Comment, ...] = ()
    note: str = ""


class Trial(Feedback, OtherTurns, Checks, Attempt, Provenance, Grade, Exchange, Example):
    """One question, one reply, and everything that followed from it.

    What was asked is its Example and Attempt. What came back is its Exchange, Checks and OtherTurns. What was read is
    its Grade. What people said is its Feedback, and whose it is, its Provenance.
    Its attributes and JSON are flat. The keys follow the parts above, from the last to the first.
    """

    def _repr_html_(self) -> str:
        """Its card, for Jupyter. The view is found by name, so that records depend on no layer above them."""
        return str(import_module(".views.trial.file", __package__).notebook_card(self))

    @property
    def answered(self) -> bool:
        """Whether a whole reply is in hand. Imported replies do not say how they ended."""
        return self.finish != "stopped" and (self.finish is not None or self.origin in ("imported", "pasted"))

    @property
    def condition(self) -> str:
        return condition_name(self.style, self.temperature, self.effort, system_name(self.system))

    @property
    def false_claims(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.holds is False]

    @property
    def counted_truth(self) -> str | None:
        """The truth that it is counted under, which is "written" for every number and text."""
        return self.truth or (None if self.gold is None else "written")

    @property
    def doubted(self) -> Doubted | None:
        topics = {doubt.topic for doubt in self.doubts}
        return "both" if len(topics) > 1 else topics.pop() if topics else None

    @property
    def inconclusive(self) -> Inconclusive | None:
        """Why asking again did not show whether the model knows better than its wrong answer."""
        if self.outcome != "wrong":
            return None
        if controls := {claim.control and claim.control.answer for claim in self.claims if claim.rejected}:
            return "control" if "no" in controls and "yes" not in controls else None
        unread = any(claim.probe and not claim.probe.answer for claim in self.false_claims)
        return "probe" if unread or (self.error and self.snowballed is None) else None


def condition_name(style: str, temperature: float | None, effort: str | None = None, system: str | None = None) -> str:
    """A stable name, as `direct`, `step_by_step@0.6` or `direct+effort=low`. Greedy and unknown go without a number."""
    name = f"{style}@{temperature:g}" if temperature else style
    return name + f"+effort={effort}" * bool(effort) + f"+system={system}" * bool(system)


class QuestionRow(Record):
    number: int  # in its file
    question: str
    source: int = 0  # its place among the table's sources
    gold: str | None = None
    factors: dict[str, int | float | str] = {}


class QuestionTable(Record):
    """The questions that someone brought for a run. A source that many rows share is held once."""

    rows: tuple[QuestionRow, ...]
    sources: tuple[str, ...] = ("",)

    @model_validator(mode="after")
    def _holds_its_sources(self) -> Self:
        if not all(0 <= row.source < len(self.sources) for row in self.rows):
            raise ValueError("a row names a source that the table lacks")
        return self


class Run(Record):
    """A named set of trials: a batch, an import, or shipped recordings."""

    name: str
    origin: Origin = "live"
    settings: dict[str, JsonValue] = {}
    created: Moment = Field(default_factory=now)
    owner: str = "owner"
    listed: bool = False
    addresses: dict[str, str] = Field({}, exclude=True)  # of each provider that it asked. No file carries them
    # On the way into the store and into an export. A run that is read from the store comes without it.
    table: QuestionTable | None = Field(None, exclude_if=lambda table: table is None)

    @property
    def pooled(self) -> bool:
        """Whether its trials count beside those of other runs. Reruns of one chosen failure are no sample of a task."""
        return GRID not in self.settings and CURVES not in self.settings


def valid_text(text: str) -> str:
    """JSON can carry half of a surrogate pair, which nothing can store. Whole pairs are joined."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
