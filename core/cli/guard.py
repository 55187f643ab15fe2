"""A guard's search, in the terminal."""

from ..records import Move, Trial
from .common import show


def _told(move: Move) -> str:
    if move.result == "abandoned":
        return f"Abandoned  {move.words}: a dead end"
    if move.probe is None:
        why = "not checked"
    elif move.p_yes is not None:
        why = f"the model says Yes with probability {move.p_yes:.2f}"
    else:
        why = f"the model says {move.probe.answer.capitalize()}" if move.probe.answer else "no clear verdict"
    return f"{move.result.capitalize():<11}{move.words}: {why}"


def show_search(trial: Trial) -> None:
    if not (search := trial.search):
        return
    if search.program_text:
        show("  The program wrote this reply from the steps below. The words are not the model's own.")
    for move in search.moves:
        show(f"    {_told(move)}")
    show(f"  Steps tried: {len(search.tried)} of a budget of {search.budget}. Calls: {len(trial.steps)}.")
    if search.spent:
        show("  The budget was spent, so it answers as if nothing was found.")
