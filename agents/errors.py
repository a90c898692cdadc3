"""Errors for people. Each message is a sentence that names the cause and the remedy."""


class HomeZeroError(Exception):
    """Something failed, or needs attention."""


class BadInput(HomeZeroError):
    """What was asked cannot be done as asked, and nothing was changed."""


class NotFound(BadInput):
    pass


class Forbidden(HomeZeroError):
    """The caller's role does not allow it."""


class TooFast(BadInput):
    """Too much was sent in too short a time."""

    def __init__(self, message: str, retry_seconds: int) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds
