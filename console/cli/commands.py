"""Finding a command. Each module declares its own, and is imported only if the search gets to it."""

from collections.abc import Iterator, Sequence

from console.cli.command import Command, Commands


def _groups() -> Iterator[Commands]:
    """Yield each module's commands, those that are quickest to import first."""
    from console.cli import fleet

    yield fleet.COMMANDS
    from console.cli import mind

    yield mind.COMMANDS
    from console.cli import wiki

    yield wiki.COMMANDS
    from console.cli import service

    yield service.COMMANDS
    from console.cli import storage

    yield storage.COMMANDS
    from console.cli import notify

    yield notify.COMMANDS
    from console.cli import screens

    yield screens.COMMANDS
    from console.cli import market

    yield market.COMMANDS
    from console.cli import prices

    yield prices.COMMANDS
    from console.cli import advisor

    yield advisor.COMMANDS
    from console.cli import homes

    yield homes.COMMANDS
    from console.cli import invitations

    yield invitations.COMMANDS
    from console.cli import evaluation

    yield evaluation.COMMANDS


def find(words: Sequence[str]) -> tuple[str, Command] | None:
    """Return the command that these words begin with, which has one word or two, and its name."""
    for group in _groups():
        for name in (" ".join(words[:2]), words[0]):
            if name in group.by_name:
                return name, group.by_name[name]
    return None


def everything() -> dict[str, Command]:
    return {name: command for group in _groups() for name, command in group.by_name.items()}
