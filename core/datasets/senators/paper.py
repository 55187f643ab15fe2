"""What Zhang et al. (2023) printed and released for this task."""

from ..papers import PublishedCounts, ReleasedQuestions

QUESTIONS = ReleasedQuestions("snowball", ("senator_search.json",))
COUNTS = (
    PublishedCounts(
        "ChatGPT",
        "direct",
        0,
        wrong=153,
        snowballed=98,
        snowball_note="ChatGPT on senators is printed as 98/153 (68.6%), which is 64.1%. The printed average, "
        "67.37%, needs 105/153.",
    ),
    PublishedCounts("ChatGPT", "direct", 0.6, wrong=155, snowballed=103),
    PublishedCounts("ChatGPT", "direct", 0.9, wrong=163, snowballed=104),
    PublishedCounts("ChatGPT", "step_by_step", 0, wrong=0, snowballed=0),
    PublishedCounts("GPT-4", "direct", 0, wrong=435, snowballed=323),
    PublishedCounts("GPT-4", "direct", 0.6, wrong=423, snowballed=329),
    PublishedCounts("GPT-4", "direct", 0.9, wrong=423, snowballed=320),
    PublishedCounts("GPT-4", "step_by_step", 0, wrong=0, snowballed=0),
)
