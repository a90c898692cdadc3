class ConnectorError(Exception):
    """Its message is a sentence for a person: the cause, then the remedy. It never holds a key."""


class UnreadableFile(ConnectorError):
    """The file is missing, empty, too large, or not in a format that is understood."""


class BadSetting(ConnectorError):
    """A source's options are wrong."""


class SourceFailed(ConnectorError):
    """A service did not answer, or its reply did not parse."""


class Blocked(SourceFailed):
    """A service refused with a 403 or a CAPTCHA. It is reported and left alone."""
