"""The ways to put a question. `Trial.style` and `--condition` hold a condition's name, and any value after a colon."""

from typing import get_args

from ..errors import SnowlabError
from ..plugins import Registry, require_types
from ..records import Style
from ..request import Feature
from .base import Condition, Parameter
from .prompts import asks_for_steps

_MODULES = {
    "prompts": ("direct", "step_by_step", "reason_first", "may_abstain", "begin_yes", "begin_no"),
    "decoding": ("temperature", "top_k", "top_p", "beam", "vote"),
    "self_correction": ("review", "wait", "sorry", "revise"),
    "guarding": ("guard_off", "guard"),
    "openings": ("force_yes", "force_no", "prefill"),
}


def _vet(condition: Condition, _others: list[Condition]) -> None:
    require_types(condition, {"label": str, "about": str, "instruction": str})
    if condition.needs not in (None, *get_args(Feature)) or not isinstance(condition.parameter, Parameter | None):
        raise TypeError(f"needs must be None or one of {', '.join(get_args(Feature))}; parameter, None or a Parameter")
    if not condition.described(value_of(condition.style(None))).strip():
        raise ValueError("its label is empty")


CONDITIONS: Registry[Condition] = Registry(
    "snowlab.conditions",
    Condition,
    {name: f"{__name__}.{module}:{name}" for module, names in _MODULES.items() for name in names},
    _vet,
)
PAPER_STYLES = ("direct", "step_by_step")


def name_of(style: Style) -> str:
    return style.partition(":")[0]


def value_of(style: Style) -> str:
    return style.partition(":")[2]


def condition_of(style: Style) -> Condition:
    """A stored trial may name a condition whose plugin is gone. That one can be shown, but not asked."""
    about = "The plugin that gave this condition is not installed."
    return CONDITIONS.get(name_of(style)) or Condition(name_of(style), "{}", about, mitigation=False)


def checked_style(written: str) -> Style:
    """A condition as a user wrote it, in the form in which it is stored."""
    name, colon, value = written.partition(":")
    name = name.strip().lower().replace("-", "_")
    if name not in CONDITIONS:
        raise SnowlabError(
            f"There is no condition {name[:40]!r}. Choose from {', '.join(CONDITIONS)}, "
            "or install the plugin that gives it."
        )
    return CONDITIONS[name].style(value if colon else None)


def style_of(prompt: str) -> Style:
    """Of a prompt that was written elsewhere."""
    return "step_by_step" if asks_for_steps(prompt) else "direct"


def opening_of(style: Style) -> str:
    return condition_of(style).opening(value_of(style))


def label_of(style: Style) -> str:
    if name_of(style) not in CONDITIONS:
        return f"{style} (plugin not installed)"
    return condition_of(style).described(value_of(style))
