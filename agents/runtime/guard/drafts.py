"""Applying the guard's rules to a whole draft."""

from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase

from agents.errors import HomeZeroError
from agents.runtime.guard import prose, yearnings
from brain.draft import Change, Draft
from brain.wiki.files import FILES
from brain.wiki.page import Page, is_derived

REASONS_SHOWN = 5


class Refused(HomeZeroError):
    def __init__(self, reasons: Sequence[str]) -> None:
        shown = list(reasons[:REASONS_SHOWN])
        if len(reasons) > REASONS_SHOWN:
            shown.append(f"({len(reasons) - REASONS_SHOWN} more like these.)")
        super().__init__(" ".join(shown))


async def check(draft: Draft, protected_origins: Collection[str]) -> None:
    """Raise Refused unless the draft may land.

    The claims that it folds, or that an operator deletes, are put in history.
    """
    if draft.undoes:
        return
    changes = await draft.changes(FILES)
    reasons = list(_stray_paths(draft, changes))
    reasons += await prose.faults(draft, changes, protected_origins)
    if draft.author != "operator":
        reasons += await yearnings.faults(draft)
    if reasons:
        raise Refused(reasons)


def _stray_paths(draft: Draft, changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        if is_derived(change.key):
            if draft.author != "code":
                yield f"Code builds {change.key}; nothing else writes it."
        elif not any(fnmatchcase(change.key, glob) for glob in draft.paths):
            allowed = ", ".join(draft.paths) or "no pages"
            yield f"This step may write only {allowed}, not {change.key}."
        elif change.after is None and not _is_spent(draft, change):
            yield f"{change.key} cannot be deleted. Pages are archived or merged."


def _is_spent(draft: Draft, change: Change) -> bool:
    """Say whether code is deleting an archived page that holds nobody's words."""
    page = Page.parse(change.before["content"] if change.before else "")
    return draft.author == "code" and page.stage == "archived" and not page.prose
