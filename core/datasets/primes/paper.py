"""What Zhang et al. (2023) printed and released for this task."""

from ..papers import PublishedCounts, ReleasedQuestions

QUESTIONS = ReleasedQuestions("snowball", ("primality_testing.json",))
COUNTS = (
    PublishedCounts("ChatGPT", "direct", 0, wrong=339, snowballed=125),
    PublishedCounts(
        "ChatGPT",
        "direct",
        0.6,
        wrong=310,
        snowballed=113,
        error_note="ChatGPT at 0.6 on primes is printed as 63.2%. 310/500 is 62.0%.",
    ),
    PublishedCounts("ChatGPT", "direct", 0.9, wrong=312, snowballed=116),
    PublishedCounts(
        "ChatGPT",
        "step_by_step",
        0,
        wrong=2,
        snowballed=0,
        snowball_note="The paper's 95% under step by step is GPT-4's alone. It calls ChatGPT's similar, but that "
        "averages 44.25%.",
    ),
    PublishedCounts("GPT-4", "direct", 0, wrong=374, snowballed=346),
    PublishedCounts(
        "GPT-4",
        "direct",
        0.6,
        wrong=365,
        snowballed=324,
        error_note="GPT-4 at 0.6 on primes is printed as 75.4%, the figure for 0.9.",
    ),
    PublishedCounts(
        "GPT-4",
        "direct",
        0.9,
        wrong=377,
        snowballed=331,
        error_note="GPT-4 at 0.9 on primes is printed as 73.0%, the figure for 0.6.",
    ),
    PublishedCounts("GPT-4", "step_by_step", 0, wrong=37, snowballed=35),
)
