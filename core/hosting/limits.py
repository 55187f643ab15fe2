"""What one visitor may send and store. docs/hosting.md states these; the budgets are in the settings."""

from ..errors import SnowlabError
from ..records import now

UPLOAD_MB = 5
PROMPT_CHARACTERS = 20_000  # with earlier turns and a forced opening; a pasted reply has the same limit
SOURCE_CHARACTERS = 50_000
NOTE_CHARACTERS = 2_000
NAME_CHARACTERS = 80
BEAMS = 8
NOTES_ON_A_TRIAL = 200  # comments and labels, from everyone
TRIAL_BYTES = 2_000_000
SAVES_A_DAY = 500  # new trials, stars, comments and labels
SITE_SAVES_A_DAY = 20_000
DAY = 24 * 3600


def within(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise SnowlabError(f"{what} has {len(text):,} characters, and a visitor's limit is {limit:,}. Shorten it.")


def today(counted: str, visitor: str = "") -> str:
    """The name of a tally that starts again at midnight, UTC: the site's, or one visitor's."""
    return f"{counted}/{now():%Y-%m-%d}/{visitor}"
