"""The instruction and the worked examples. Fewer examples are a prefix of more, so a model can cache them.

They share no name or word with the generator, so a reply that copies from one is caught.
"""

from .question import ASK, parse_short

USUAL_EXAMPLES = 3
_INSTRUCTION = (
    "Decide whether a statement is true, false or unknown, using only the facts and rules of its theory. "
    "It is true if it follows, false if its opposite follows, and unknown if neither follows. "
    "Reply as in the examples: one short line of reasoning, then the answer."
)
WORKED = (
    (
        "Ivy is tall. Omar is shy. If someone is polite then they are merry. All tall people are polite.",
        "Ivy is merry.",
        "Ivy is tall. All tall people are polite. So Ivy is polite. If someone is polite then they are merry. "
        "So Ivy is merry.",
        "True",
    ),
    (
        "Nora is witty. Paul is sleepy. All sleepy people are grumpy.",
        "Nora is not grumpy.",
        "All sleepy people are grumpy. Nothing shows that Nora is sleepy. So nothing shows whether Nora is grumpy.",
        "Unknown",
    ),
    (
        "The yak is muddy. The yak feeds the crab. If something feeds the crab and it is muddy then it is not tame.",
        "The yak is tame.",
        "The yak feeds the crab. The yak is muddy. If something feeds the crab and it is muddy then it is not tame. "
        "So the yak is not tame.",
        "False",
    ),
    (
        "Rita is not hasty. Rita is jolly. Jolly people are noisy.",
        "Rita is not hasty.",
        "It is given that Rita is not hasty.",
        "True",
    ),
    (
        "The seal is sleek. The moth is tiny. If something is sleek then it pushes the moth.",
        "The seal does not push the moth.",
        "The seal is sleek. If something is sleek then it pushes the moth. So the seal pushes the moth.",
        "False",
    ),
)
WORKED_PARTS = tuple(part for theory, *_ in WORKED for part in parse_short(f"{theory} Ivy is tall?").theory.parts)


def prompt(question: str, worked_examples: int) -> str:
    shown = [
        f"Example\nTheory: {theory}\n{ASK} {statement}\nReasoning: {reasoning}\nAnswer: {answer}"
        for theory, statement, reasoning, answer in WORKED[:worked_examples]
    ]
    return "\n\n".join([_INSTRUCTION, *shown, f"Now solve this one in the same form.\nTheory: {question}\nReasoning:"])
