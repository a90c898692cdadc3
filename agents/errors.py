"""Errors for people. Each message is a sentence that names the cause and the remedy."""


class HomeZeroError(Exception):
    """Something failed, or needs attention."""


class BadInput(HomeZeroError):
    """What was asked cannot be done as asked, and nothing was changed."""


class NotFound(BadInput):
    pass


class Forbidden(HomeZeroError):
    """The caller's role does not allow it."""
