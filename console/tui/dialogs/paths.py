"""A path on this machine, as a person types it into a form."""

import os
from pathlib import Path

from agents.errors import BadInput


def read(text: str) -> Path:
    """Read a path. A terminal quotes or escapes one that is dropped on it."""
    if not text:
        raise BadInput("Give a path.")
    typed = text.strip("'\"")
    if not os.path.exists(os.path.expanduser(typed)):
        typed = typed.replace("\\ ", " ").replace("\\(", "(").replace("\\)", ")")
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise BadInput(f"{text[:60]!r} is in the home of a user who does not exist.") from None


def existing_file(text: str) -> Path:
    path = read(text)
    if not os.path.isfile(path):
        raise BadInput(f"There is no file at {path}.")
    return path


def complete(typed: str) -> str | None:
    """Finish a path as far as all the names that it could begin agree."""
    folder, start = os.path.split(typed)
    where = os.path.expanduser(folder) or "."
    try:
        names = [name for name in os.listdir(where) if name.startswith(start)]
    except (OSError, ValueError):
        return None
    names = [name for name in names if start or not name.startswith(".")]
    if not names or start in names:
        names = [start] if start in names else []
    shared = os.path.commonprefix(names)  # noqa: RUF071 - letter by letter is what is meant
    is_folder = len(names) == 1 and os.path.isdir(os.path.join(where, shared))
    return typed + shared[len(start) :] + ("/" if is_folder else "")
