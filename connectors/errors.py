"""What can go wrong with a file or a service."""


class ConnectorError(Exception):
    """Its message is a sentence for a person: the cause, then the remedy. It never holds a key."""


class UnreadableFile(ConnectorError):
    """The file is missing, empty, too large, or not in a format that is understood."""


class AmbiguousFile(UnreadableFile):
    """The file lists homes, but a column can be read in two ways until the user says which."""


class BadSetting(ConnectorError):
    """A source's options are wrong."""


class SourceFailed(ConnectorError):
    """A service did not answer, or its reply did not parse."""


class Blocked(SourceFailed):
    """A service refused with a 403 or a CAPTCHA. It is reported and left alone."""


class ReplyLost(SourceFailed):
    """A request may have arrived, and been billed, but no whole reply came back."""


class CapReached(SourceFailed):
    """The paid calls that are allowed have been used up, so this one was not made."""
