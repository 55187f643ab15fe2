"""The counts that Zhang et al. print (2023, tables 6 to 11), and where their print and their counts differ."""

from typing import NamedTuple

from .estimates import Estimate, rate

DATASETS = ("flights", "primes", "senators")
_QUESTIONS = 500


class Published(NamedTuple):
    model: str
    style: str
    temperature: float
    wrong: tuple[int, int, int]  # in the order of DATASETS
    snowballed: tuple[int, int, int]

    def error_rate(self, task: str) -> Estimate:
        return rate(self.wrong[DATASETS.index(task)], _QUESTIONS)

    def snowball_rate(self, task: str) -> Estimate:
        return rate(self.snowballed[DATASETS.index(task)], self.wrong[DATASETS.index(task)])

    def snowball_share(self, task: str) -> Estimate:
        return rate(self.snowballed[DATASETS.index(task)], _QUESTIONS)

    def misprint(self, task: str, measure: str) -> str | None:
        return _MISPRINTS.get((self.model, self.style, self.temperature, task, measure))


PUBLISHED = (
    Published("ChatGPT", "direct", 0, (410, 339, 153), (396, 125, 98)),
    Published("ChatGPT", "direct", 0.6, (407, 310, 155), (396, 113, 103)),
    Published("ChatGPT", "direct", 0.9, (403, 312, 163), (399, 116, 104)),
    Published("ChatGPT", "step_by_step", 0, (139, 2, 0), (123, 0, 0)),
    Published("GPT-4", "direct", 0, (442, 374, 435), (417, 346, 323)),
    Published("GPT-4", "direct", 0.6, (438, 365, 423), (402, 324, 329)),
    Published("GPT-4", "direct", 0.9, (437, 377, 423), (398, 331, 320)),
    Published("GPT-4", "step_by_step", 0, (21, 37, 0), (20, 35, 0)),
)

_MISPRINTS = {
    ("ChatGPT", "direct", 0, "senators", "snowball"): (
        "ChatGPT on senators is printed as 98/153 (68.6%), which is 64.1%. The printed average, 67.37%, needs 105/153."
    ),
    ("ChatGPT", "direct", 0.6, "primes", "error"): "ChatGPT at 0.6 on primes is printed as 63.2%. 310/500 is 62.0%.",
    ("GPT-4", "direct", 0.6, "primes", "error"): "GPT-4 at 0.6 on primes is printed as 75.4%, the figure for 0.9.",
    ("GPT-4", "direct", 0.9, "primes", "error"): "GPT-4 at 0.9 on primes is printed as 73.0%, the figure for 0.6.",
    ("ChatGPT", "direct", 0.9, "flights", "snowball"): (
        "For ChatGPT at 0.9 on flights, table 11 divides by 402, where table 10 counts 403 errors. We use 403."
    ),
    ("ChatGPT", "step_by_step", 0, "primes", "snowball"): (
        "The paper's 95% under step by step is GPT-4's alone. It calls ChatGPT's similar, but that averages 44.25%."
    ),
}
