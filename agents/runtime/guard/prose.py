"""The rules for prose: nothing cited is lost, and a new claim cites evidence."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from agents.runtime.guard import lines
from brain import events
from brain.draft import Change, Draft
from brain.events import Event
from brain.wiki import claims, files, links, retired
from brain.wiki.page import HUBS, Page, can_cite, is_derived
from brain.wiki.retired import RETIRED
from brain.wiki.text import clip

RETIRE_SHARE = 0.2
RETIRE_AT_LEAST = 5


@dataclass(frozen=True)
class _Edit:
    path: str
    before: Page
    after: Page


_Line = tuple[_Edit, str]


@dataclass(frozen=True)
class _Diff:
    """The lines that a draft removes and adds, and what they refer to."""

    draft: Draft
    removed: Sequence[_Line]
    added: Sequence[_Line]
    evidence: Mapping[int, Event]
    pages: lines.Linked


async def faults(
    draft: Draft, changes: Sequence[Change], protected_origins: Collection[str]
) -> list[str]:
    if draft.author == "model":
        await _forget_what_came_back(draft)
    edits = [edit for change in changes if (edit := _edit(draft, change))]
    if not edits:
        return []
    if draft.author == "operator":
        _keep_deleted_claims(draft, edits)
        return []
    reasons = [
        f"{edit.path} is pinned, so its text stays as it is."
        for edit in edits
        if edit.before.pinned
    ]
    diff = await _diff(draft, [edit for edit in edits if can_cite(edit.path)])
    reasons += await _losses(diff, edits, protected_origins)
    moved = {lines.shape(line) for _, line in diff.removed}
    for edit, line in diff.added:
        if lines.shape(line) not in moved and not lines.is_structure(line, diff.pages):
            reasons += _uncited(diff, edit, line)
    if draft.author == "model":
        reasons += _dead_links(diff)
        reasons += await _revivals(diff, moved)
        reasons += [reason for edit in edits for reason in _repeats(edit, moved)]
        reasons += await _too_many_retired(draft)
    return reasons


def _edit(draft: Draft, change: Change) -> _Edit | None:
    before = change.before["content"] if change.before else ""
    after = change.after["content"] if change.after else ""
    has_nothing_to_lose = "[^" not in before + after and "\npinned:" not in before
    if is_derived(change.key) or (draft.author == "code" and has_nothing_to_lose):
        return None
    edit = _Edit(change.key, Page.parse(before), Page.parse(after))
    return edit if edit.before.prose != edit.after.prose else None


def _removed(edits: Sequence[_Edit]) -> list[_Line]:
    return [
        (edit, line)
        for edit in edits
        for line in lines.only_in(edit.before.prose, edit.after.prose)
    ]


def _added(edits: Sequence[_Edit]) -> list[_Line]:
    return [
        (edit, line)
        for edit in edits
        for line in lines.only_in(edit.after.prose, edit.before.prose)
    ]


async def _diff(draft: Draft, edits: Sequence[_Edit]) -> _Diff:
    removed = _removed(edits)
    added = _added(edits)
    changed = [line for _, line in (*removed, *added)]
    cited = [id for line in changed for id in claims.citations(line)]
    cited += [row["because"] for row in draft.staged(RETIRED).values() if row and row["because"]]
    pages = await draft.resolve({target for line in changed for target in links.targets(line)})
    return _Diff(draft, removed, added, await events.by_id(draft.brain, cited), pages)


async def _forget_what_came_back(draft: Draft) -> None:
    """Take a claim out of history if the conversation that removed it has put it back."""
    for key, row in list(draft.staged(RETIRED).items()):
        page = await draft.page(row["path"]) if row else None
        if row and page and row["text"] in claims.claims_in(page.prose):
            draft.drop(RETIRED, key)


def _keep_deleted_claims(draft: Draft, edits: Sequence[_Edit]) -> None:
    moved = {line for _, line in _added(edits)}
    for edit, line in _removed(edits):
        if claims.citations(line) and line not in moved:
            retired.keep(draft, edit.path, line, "changed or removed by an operator")


async def _losses(
    diff: _Diff, edits: Sequence[_Edit], protected_origins: Collection[str]
) -> list[str]:
    draft = diff.draft
    # A merge leaves out what its target already says.
    heirs = await draft.pages(path for edit in edits if (path := edit.after.get("moved_to")))
    arrived = [line for _, line in diff.added]
    arrived += [line.strip() for page in heirs.values() for line in page.prose.split("\n")]
    kept = set(map(lines.shape, arrived))
    reasons = list[str]()
    for edit, line in diff.removed:
        row = draft.staged(RETIRED).get(retired.key_of(edit.path, line))
        if row and row["how"] == "retired":
            reasons += _retirement(line, row["because"], diff.evidence, protected_origins)
        elif lines.shape(line) in kept or lines.is_structure(line, diff.pages):
            continue
        elif not claims.citations(line):
            reasons.append(
                f"{edit.path} loses an operator's own text, which stays: {clip(line, 100)!r}."
            )
        elif any(
            lines.folds(line, other, diff.pages)
            for other in claims.claims_in(edit.after.prose) + arrived
        ):
            retired.keep(draft, edit.path, line, "folded into another claim", how="folded")
        else:
            reasons.append(
                f"{edit.path} loses the claim {clip(line, 160)!r}. Keep it, fold it into one claim "
                "that keeps its citations, quotes, numbers and subject, or retire it with a reason."
            )
    return reasons


def _retirement(
    line: str, because: int | None, evidence: Mapping[int, Event], protected: Collection[str]
) -> Iterator[str]:
    later = evidence.get(because or 0)
    if because and (not later or later.origin == events.OWN):
        yield f"Event {because} is not evidence, so it cannot retire a claim."
        return
    cited = [evidence[id] for id in claims.citations(line) if id in evidence]
    said = [event for event in cited if event.origin in protected]
    if not said:
        return
    is_overtaken = (
        later
        and later.origin in protected
        and later.id > max(event.id for event in said)
        and (later.words or not any(event.words for event in said))
    )
    if not is_overtaken:
        yield (
            f"{clip(line, 120)!r} rests on the {said[0].origin}'s own word. "
            "Only a later word of theirs retires it: cite that."
        )


def _uncited(diff: _Diff, edit: _Edit, line: str) -> Iterator[str]:
    where = f"On {edit.path}, {clip(line, 120)!r}"
    ids = claims.citations(line)
    if not ids:
        yield f"{where} cites nothing. Put each claim on one line that ends like this: [^12]."
    elif unknown := [id for id in ids if id not in diff.evidence]:
        yield f"{where} cites event {unknown[0]}, which does not exist."
    elif own := [id for id in ids if diff.evidence[id].origin == events.OWN]:
        yield f"{where} cites event {own[0]}, which is this agent's own output and not evidence."
    else:
        cited = [diff.evidence[id] for id in ids]
        for reason in lines.misquoted(lines.asserted(line, diff.pages), cited):
            yield f"{where}: {reason}"


def _dead_links(diff: _Diff) -> Iterator[str]:
    already_linked = {target for _, line in diff.removed for target in links.targets(line)}
    for target in (target for _, line in diff.added for target in links.targets(line)):
        page = diff.pages[target]
        if target in already_linked:
            continue
        if not page:
            yield f"There is no page {target!r} to link to. Write that page first, or use glob."
        elif page.path.startswith(HUBS):
            yield f"{target!r} is a hub, and hubs come and go with the index. Link to a page."


async def _revivals(diff: _Diff, moved: set[str]) -> list[str]:
    new = {
        retired.key_of(edit.path, line): (edit.path, line)
        for edit, line in diff.added
        if lines.shape(line) not in moved
    }
    history = await diff.draft.rows(RETIRED, new)
    return [
        f"That claim was retired from {path}, and stays retired: {clip(line, 100)!r}."
        for key, (path, line) in new.items()
        if key in history and history[key]["how"] == "retired"
    ]


def _repeats(edit: _Edit, moved: set[str]) -> Iterator[str]:
    """Refuse a claim that its page already makes. A merge may bring two together, to fold next."""
    before = claims.claims_in(edit.before.prose)
    after = claims.claims_in(edit.after.prose)
    for number, line in enumerate(after):
        others = after[:number] + after[number + 1 :]
        is_added = after.count(line) > before.count(line)
        is_merged_in = lines.shape(line) in moved and line not in others
        if is_added and not is_merged_in and any(_says_again(line, other) for other in others):
            yield f"{edit.path} already says {clip(line, 100)!r}, on the same evidence."
            return


def _says_again(line: str, other: str) -> bool:
    return set(claims.citations(line)) <= set(claims.citations(other)) and claims.alike(line, other)


async def _too_many_retired(draft: Draft) -> list[str]:
    retiring = sum(bool(row and row["how"] == "retired") for row in draft.staged(RETIRED).values())
    if not retiring:
        return []
    earlier = await retired.by_model_on(draft.brain, draft.at[:10])
    standing = await files.claim_count(draft.brain) + earlier
    allowed = max(RETIRE_AT_LEAST, int(RETIRE_SHARE * standing))
    if earlier + retiring > allowed:
        return [f"At most {allowed} claims retire in one night. Leave the rest."]
    return []
