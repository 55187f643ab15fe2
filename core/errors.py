"""The error that users are meant to read."""


class SnowlabError(Exception):
    """A failure whose message names the cause and the mend. It is shown without a traceback."""


class Stopped(Exception):
    """The user asked for the work to stop."""
