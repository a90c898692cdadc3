"""Whose a database is, so that a copy of a home folder cannot harm what the original still uses.

Each brain, and the board, is labeled with the home folder that uses it.
"""

import os
import platform
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from brain.db import labels
from brain.db.protocol import Database, DatabaseError

LABEL = "owner"


class NotOurs(DatabaseError):
    """The database belongs to another home folder, which this one is probably a copy of."""


@dataclass(frozen=True)
class Owner:
    machine: str
    root: str
    inode: int  # of the folder, by which it is known when its machine has a new name

    @classmethod
    def at(cls, root: Path) -> "Owner":
        return cls(platform.node(), str(root.resolve()), root.stat().st_ino)

    def is_other_than(self, ours: "Owner") -> bool:
        """Return whether this is another home folder, which may still be in use."""
        if (self.root, self.inode) == (ours.root, ours.inode):
            return False
        if self.machine != ours.machine:
            return True  # there is no telling from here whether it was moved or copied
        try:
            Path(self.root, "brains").stat()
            return not os.path.samefile(self.root, ours.root)
        except (FileNotFoundError, NotADirectoryError):
            return False  # it was moved, and is this one
        except PermissionError:
            return True


async def other_owner(db: Database, root: Path) -> Owner | None:
    """Return the home folder that owns a database, unless that is this one, or none does."""
    owner = await labels.read(db, LABEL, Owner)
    return owner if owner and owner.is_other_than(Owner.at(root)) else None


async def refuse_if_foreign(db: Database, root: Path) -> None:
    if owner := await other_owner(db, root):
        raise NotOurs(
            f"{db.address} belongs to the home folder {owner.root} on {owner.machine}, and this one "
            "looks like a copy of it. Use that one or, if it is retired for good, run "
            "`homezero repair --take-over`."
        )


async def claim(db: Database, root: Path) -> None:
    ours = Owner.at(root)
    if await labels.read(db, LABEL, Owner) != ours:
        with suppress(DatabaseError, OSError):  # one that is read-only can still be read
            # This folder is the sign that a home is still there.
            (root / "brains").mkdir(exist_ok=True, mode=0o700)
            await labels.write(db, LABEL, ours)
