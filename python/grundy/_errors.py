"""The exception and the warning that Python itself has no name for."""


class FileError(OSError, ValueError):
    """A file could not be read or written. It is an OSError and, as bad input, a ValueError."""


class UnprovedWarning(UserWarning):
    """A sweep with `top` or `check` left games unproved, which may hold a record or refute it."""
