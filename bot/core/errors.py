"""Failures that are explained to a person instead of logged with a traceback."""


class Mistake(Exception):
    """A request that cannot be met. The message is Discord markdown, and names the cause and what to try."""


class SetupError(Exception):
    """Something the host must put right. The message is one line that says the fix."""


class Unavailable(Exception):
    """A database cannot be reached just now. The message is for the host."""


class DiskFull(Unavailable):
    """A database has no room to write. The message is for the host."""


class Busy(Exception):
    """A bounded queue is full, or a database has no connection to spare. Any message is for the host."""


# Their messages tell the host all there is to know, so they need no traceback.
EXPLAINED = (SetupError, Unavailable, Busy)
