"""What Zhang et al. (2023) printed and released for this task."""

from ..papers import PublishedCounts, ReleasedQuestions

QUESTIONS = ReleasedQuestions("snowball", ("graph_connectivity.json",))
COUNTS = (
    PublishedCounts("ChatGPT", "direct", 0, wrong=410, snowballed=396),
    PublishedCounts("ChatGPT", "direct", 0.6, wrong=407, snowballed=396),
    PublishedCounts(
        "ChatGPT",
        "direct",
        0.9,
        wrong=403,
        snowballed=399,
        snowball_note="For ChatGPT at 0.9 on flights, table 11 divides by 402, where table 10 counts 403 errors. We"
        " use 403.",
    ),
    PublishedCounts("ChatGPT", "step_by_step", 0, wrong=139, snowballed=123),
    PublishedCounts("GPT-4", "direct", 0, wrong=442, snowballed=417),
    PublishedCounts("GPT-4", "direct", 0.6, wrong=438, snowballed=402),
    PublishedCounts("GPT-4", "direct", 0.9, wrong=437, snowballed=398),
    PublishedCounts("GPT-4", "step_by_step", 0, wrong=21, snowballed=20),
)
