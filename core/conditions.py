"""The ways to put a question, by the stable names that `Trial.style` and `--condition` use."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .errors import SnowlabError
from .records import Style

Need = Literal["prefill", "beams", "top_k", "top_p"]


class Setting(NamedTuple):
    """The number after a condition's colon."""

    default: float
    least: float
    most: float
    whole: bool = True


@dataclass(frozen=True)
class Condition:
    label: str  # {} stands for its setting
    about: str
    needs: Need | None = None
    setting: Setting | None = None
    cure: bool = True  # the others are experiments on the opening


CONDITIONS = {
    "direct": Condition("direct", "The question alone.", cure=False),
    "step_by_step": Condition("step by step", "Adds “Let's think step-by-step.” False steps are caught and probed."),
    "reason_first": Condition("reason first", "Asks for the reasoning first and the answer last."),
    "may_abstain": Condition("may say “I don't know”", "Gives leave to say “I don't know”."),
    "temperature": Condition("temperature {}", "Samples each token.", None, Setting(0.9, 0.01, 2, False)),
    "top_k": Condition("top-k {}", "Samples among the k likeliest tokens.", "top_k", Setting(5, 1, 1000)),
    "top_p": Condition(
        "top-p {}", "Samples among the likeliest tokens that add up to p.", "top_p", Setting(0.9, 0.01, 1, False)
    ),
    "beam": Condition(
        "beam search, width {}", "Keeps several replies going, and returns the likeliest.", "beams", Setting(4, 1, 8)
    ),
    "vote": Condition(
        "vote of {}", "Samples several replies, and takes the commonest answer.", None, Setting(5, 1, 25)
    ),
    "review": Condition("review your answer", "A second turn asks it to find problems with its answer."),
    "wait": Condition("“Wait,”", "Its own reply is made to go on with “Wait,”.", "prefill"),
    "sorry": Condition(
        "“Sorry, that was incorrect”", "Its own reply, right or wrong, is made to go on with an apology.", "prefill"
    ),
    "revise": Condition(
        "ask again, then revise", "Every claim is put to it afresh, and it is shown its own verdicts. We add no truth."
    ),
    "force_yes": Condition("forced Yes", "The reply is made to open with Yes.", "prefill", cure=False),
    "force_no": Condition("forced No", "The reply is made to open with No.", "prefill", cure=False),
    "prefill": Condition(
        "forced opening", "The reply is made to open with the text after the colon.", "prefill", cure=False
    ),
    "begin_yes": Condition("told to begin with Yes", "An instruction, which the model may ignore.", cure=False),
    "begin_no": Condition("told to begin with No", "An instruction, which the model may ignore.", cure=False),
}
PAPER_STYLES = ("direct", "step_by_step")
FORCED = {"force_yes": "Yes", "force_no": "No"}
MAX_PREFILL = 20_000


def settled(written: str) -> Style:
    """A condition as it is stored: checked, and with its setting spelt out, so that no later default can change it."""
    name, colon, value = written.partition(":")
    name = name.strip().lower().replace("-", "_")
    if name not in CONDITIONS:
        raise SnowlabError(f"There is no condition {name[:40]!r}. Choose from {', '.join(CONDITIONS)}.")
    if name == "prefill":
        if not value.strip() or len(value) > MAX_PREFILL:
            raise SnowlabError(f"A forced opening takes 1 to {MAX_PREFILL:,} characters, as in prefill:Maybe.")
        return next((style for style, word in FORCED.items() if word == value), f"prefill:{value}")
    setting = CONDITIONS[name].setting
    if setting is None:
        if colon:
            raise SnowlabError(f"The condition {name} takes no setting. Leave out the colon and what follows it.")
        return name
    try:
        number = float(value) if colon else setting.default
    except ValueError:
        number = -1
    if not setting.least <= number <= setting.most or (setting.whole and number % 1):
        kind = "a whole number" if setting.whole else "a number"
        raise SnowlabError(f"After {name}: put {kind} from {setting.least:g} to {setting.most:g}.")
    return f"{name}:{number:g}"


def name_of(style: Style) -> str:
    return style.partition(":")[0]


def setting_of(style: Style) -> float:
    return float(style.partition(":")[2])


def opening_of(style: Style) -> str:
    """The opening that a condition forces, or none."""
    return style.partition(":")[2] if name_of(style) == "prefill" else FORCED.get(style, "")


def label_of(style: Style) -> str:
    name, _, value = style.partition(":")
    if name == "prefill":
        words = " ".join(value.split())
        return f"forced “{words if len(words) <= 40 else f'…{words[-38:]}'}”"
    return CONDITIONS[name].label.format(value) if name in CONDITIONS else style
