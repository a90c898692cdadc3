"""What the parts of the console tell the screen above them."""

from dataclasses import dataclass

from textual.message import Message


@dataclass
class Go(Message):
    """A link was followed. `Navigation.go` lists the forms that a target takes."""

    target: str


class Changed(Message):
    """News that supersedes any of its kind that is still waiting."""

    def can_replace(self, message: Message) -> bool:
        return type(message) is type(self)


class FleetChanged(Changed):
    """An agent's status changed, or which agents are marked or listed."""


class BrainChanged(Changed):
    """The brain on screen has a new commit, event or turn."""


class TroubleChanged(Changed):
    """A read failed or was slow, or it recovered."""


class OffersChanged(Changed):
    """The header or footer may be out of date: a job moved, or a view loaded."""
