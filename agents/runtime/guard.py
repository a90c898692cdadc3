"""The guard: four rules over what a draft changed. Each refusal says how to put it right.

1. Nothing cited is lost.  2. A new claim is in its evidence.  3. Yearnings move slowly.  4. A step keeps to its paths.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from agents.errors import HomeZeroError
from brain import events, yearnings
from brain.draft import Change, Draft
from brain.events import Event
from brain.wiki import claims, files, links, retired
from brain.wiki.files import FILES, PageInfo
from brain.wiki.page import HUBS, Page, is_derived
from brain.wiki.retired import RETIRED
from brain.wiki.text import clip, plain

BUYER = "buyer"
RETIRE_SHARE = 0.2
RETIRE_AT_LEAST = 5
_HEADING = re.compile(r"#{2,4} [^\n]{1,60}")
_SEE_ALSO = re.compile(r"(- )?((see|see also|related|compare):?)?[\s,;.·]*(and[\s,;.·]*)?", re.I)


class Refused(HomeZeroError):
    def __init__(self, reasons: Sequence[str]) -> None:
        more = f" ({len(reasons) - 5} more like these.)" if len(reasons) > 5 else ""
        super().__init__(" ".join(reasons[:5]) + more)


@dataclass(frozen=True)
class _Edit:
    path: str
    before: Page
    after: Page

    def lines(self, of: Page, absent_from: Page) -> list[str]:
        other = {line.strip() for line in absent_from.prose.split("\n")}
        return [line for raw in of.prose.split("\n") if (line := raw.strip()) and line not in other]


async def check(draft: Draft) -> None:
    """Raise Refused unless the draft may land. Claims that it folds or an operator deletes are kept in history."""
    changes = await draft.changes(FILES)
    reasons = [] if draft.undoes else list(_paths(draft, changes))
    if not draft.undoes:
        edits = [edit for change in changes if (edit := _edit(draft, change))]
        if draft.author == "model":
            await _forget_what_came_back(draft)
        reasons += await _prose(draft, edits) if edits else []
        reasons += await _yearnings(draft) if draft.author != "operator" else []
    if reasons:
        raise Refused(reasons)


def _edit(draft: Draft, change: Change) -> _Edit | None:
    before, after = (row["content"] if row else "" for row in (change.before, change.after))
    if is_derived(change.key) or (
        draft.author == "code" and "[^" not in before + after and "\npinned:" not in before
    ):
        return None
    edit = _Edit(change.key, Page.parse(before), Page.parse(after))
    return edit if edit.before.prose != edit.after.prose else None


async def _forget_what_came_back(draft: Draft) -> None:
    """A claim that a conversation retired or folded, and then put back, never left its page."""
    for key, row in list(draft.staged(RETIRED).items()):
        if (
            row
            and (page := await draft.page(row["path"]))
            and row["text"] in claims.claims_in(page.prose)
        ):
            draft.drop(RETIRED, key)


def _paths(draft: Draft, changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        if is_derived(change.key):
            if draft.author != "code":
                yield f"Code builds {change.key}; nothing else writes it."
        elif not any(fnmatchcase(change.key, glob) for glob in draft.paths):
            yield f"This step may write only {', '.join(draft.paths) or 'no pages'}, not {change.key}."
        elif change.after is None and not _is_spent(draft, change):
            yield f"{change.key} cannot be deleted. Pages are archived or merged."


def _is_spent(draft: Draft, change: Change) -> bool:
    """Say whether code is deleting an archived page that holds nobody's words."""
    page = Page.parse(change.before["content"] if change.before else "")
    return draft.author == "code" and page.stage == "archived" and not page.prose


async def _prose(draft: Draft, edits: Sequence[_Edit]) -> list[str]:
    removed = [(edit, line) for edit in edits for line in edit.lines(edit.before, edit.after)]
    added = [(edit, line) for edit in edits for line in edit.lines(edit.after, edit.before)]
    if draft.author == "operator":
        kept = {line for _, line in added}
        for edit, line in removed:
            if claims.citations(line) and line not in kept:
                retired.keep(draft, edit.path, line, "changed or removed by an operator")
        return []

    reasons = [
        f"{edit.path} is pinned, so its text stays as it is."
        for edit in edits
        if edit.before.pinned
    ]
    removed, added = (
        [(e, line) for e, line in lines if e.path.startswith("wiki/")] for lines in (removed, added)
    )
    retiring = [row for row in draft.staged(RETIRED).values() if row and row["how"] == "retired"]
    wanted = [id for _, line in (*removed, *added) for id in claims.citations(line)]
    evidence = await events.by_id(
        draft.brain, [*wanted, *(row["because"] for row in retiring if row["because"])]
    )
    pages = await draft.resolve(
        {target for _, line in (*removed, *added) for target in links.targets(line)}
    )
    # A merge leaves out what its target already says.
    heirs = await draft.pages(path for edit in edits if (path := edit.after.get("moved_to")))
    arrived = [line for _, line in added] + [
        raw.strip() for page in heirs.values() for raw in page.prose.split("\n")
    ]
    left = {shape(line) for _, line in removed}
    kept = set(map(shape, arrived))
    linked = {target for _, line in removed for target in links.targets(line)}

    for edit, line in removed:
        row = draft.staged(RETIRED).get(retired.key_of(edit.path, line))
        if row and row["how"] == "retired":
            reasons += _retirement(line, row["because"], evidence)
        elif shape(line) in kept or _is_structure(line):
            continue
        elif not claims.citations(line):
            reasons.append(
                f"{edit.path} loses an operator's own text, which stays: {clip(line, 100)!r}."
            )
        elif any(
            _folds(line, other, pages) for other in claims.claims_in(edit.after.prose) + arrived
        ):
            retired.keep(draft, edit.path, line, "folded into another claim", how="folded")
        else:
            reasons.append(
                f"{edit.path} loses the claim {clip(line, 160)!r}. Keep it, fold it into one claim that keeps its "
                "citations, quotes, numbers and subject, or retire it with a reason."
            )

    gone = await draft.rows(RETIRED, (retired.key_of(edit.path, line) for edit, line in added))
    for edit, line in added:
        if draft.author == "model":
            reasons += _dead_ends(
                [target for target in links.targets(line) if target not in linked], pages
            )
        if shape(line) in left:
            continue
        if not _is_structure(line) or unsupported(_asserted(line, pages), []):
            reasons += _support(edit, line, evidence, pages)
        if (
            draft.author == "model"
            and gone.get(retired.key_of(edit.path, line), {}).get("how") == "retired"
        ):
            reasons.append(
                f"That claim was retired from {edit.path}, and stays retired: {clip(line, 100)!r}."
            )

    if draft.author == "model":
        reasons += [reason for edit in edits for reason in _repeats(edit, left)]
        reasons += await _share(draft, len(retiring)) if retiring else []
    return reasons


def _dead_ends(targets: Sequence[str], pages: Mapping[str, PageInfo | None]) -> Iterator[str]:
    for target in targets:
        if not (page := pages[target]):
            yield f"There is no page {target!r} to link to. Write that page first, or use glob."
        elif page.path.startswith(HUBS):
            yield f"{target!r} is a hub, and hubs come and go as the index is rebuilt. Link to a page."


def shape(line: str) -> str:
    """A line apart from where its links point, which a rename changes."""
    return links.LINK.sub(lambda link: f"[[{link['label'] or ''}]]", line)


def _is_structure(line: str) -> bool:
    """A heading, or a line of links: it asserts nothing."""
    if claims.citations(line):
        return False
    if _HEADING.fullmatch(line):
        return not (claims.stated_numbers(line) or claims.quotes(line))
    return bool(links.targets(line) and _SEE_ALSO.fullmatch(links.LINK.sub("", line)))


def _asserted(line: str, pages: Mapping[str, PageInfo | None]) -> str:
    """A claim's words, less those that only name a page."""

    def label(link: re.Match[str]) -> str:
        page = pages.get(links.normal(link["target"]))
        text = (link["label"] or "").lstrip("\\|")
        return (
            ""
            if page and claims.numbers(text) <= claims.numbers(page.title) and '"' not in text
            else text
        )

    return plain(links.LINK.sub(label, line))


def _folds(old: str, new: str, pages: Mapping[str, PageInfo | None]) -> bool:
    was = _asserted(old, pages)
    now = _asserted(new, pages)
    subject = claims.words(was)
    return (
        set(claims.citations(old)) <= set(claims.citations(new))
        and all(quote in claims.comparable(now) for quote in claims.quotes(was))
        and {n for n in claims.stated_numbers(was) if "-" not in n}
        <= claims.numbers(now)  # footnotes keep the dates
        and len(subject & claims.words(now)) >= len(subject) / 4
    )


def _retirement(line: str, because: int | None, evidence: Mapping[int, Event]) -> list[str]:
    later = evidence.get(because or 0)
    if because and (not later or later.origin == events.OWN):
        return [f"Event {because} is not evidence, so it cannot retire a claim."]
    said = [
        evidence[id]
        for id in claims.citations(line)
        if id in evidence and evidence[id].origin == BUYER
    ]
    if not said:
        return []
    spoken = any("words" in event.data for event in said)
    if (
        later
        and later.origin == BUYER
        and later.id > max(e.id for e in said)
        and ("words" in later.data or not spoken)
    ):
        return []
    return [
        f"{clip(line, 120)!r} rests on the buyer's own word. Only a later word of theirs retires it: cite that."
    ]


def _support(
    edit: _Edit, line: str, evidence: Mapping[int, Event], pages: Mapping[str, PageInfo | None]
) -> list[str]:
    where = f"On {edit.path}, {clip(line, 120)!r}"
    cited = claims.citations(line)
    if not cited:
        return [
            f"{where} cites nothing. Put each claim on one line, and end it with its events, like [^12]."
        ]
    for id in cited:
        if id not in evidence:
            return [f"{where} cites event {id}, which does not exist."]
        if evidence[id].origin == events.OWN:
            return [
                f"{where} cites event {id}, which is this agent's own output and so is not evidence."
            ]
    return [
        f"{where}: {reason}"
        for reason in unsupported(_asserted(line, pages), [evidence[id] for id in cited])
    ]


def unsupported(text: str, cited: Sequence[Event]) -> list[str]:
    """The quotes and numbers in a text that these events do not hold."""
    said = [claims.comparable(event.text) for event in cited]
    known = {
        n
        for event in cited
        for n in (*claims.implied_numbers(event.text), event.day, event.day[:4])
    }
    return [
        f'the quote "{quote}" is not in the events that it cites.'
        for quote in sorted(claims.quotes(text))
        if not any(quote in words for words in said)
    ] + [
        f"the number {number} is not in the events that it cites."
        for number in sorted(claims.stated_numbers(text) - known)
    ]


def _repeats(edit: _Edit, moved: set[str]) -> Iterator[str]:
    """A merge may bring two like claims together, for the model to fold next."""
    before = claims.claims_in(edit.before.prose)
    after = claims.claims_in(edit.after.prose)
    for number, line in enumerate(after):
        others = after[:number] + after[number + 1 :]
        is_new = after.count(line) > before.count(line) and (
            shape(line) not in moved or line in others
        )
        if is_new and any(
            set(claims.citations(line)) <= set(claims.citations(o)) and claims.alike(line, o)
            for o in others
        ):
            yield f"{edit.path} already says {clip(line, 100)!r}, on the same evidence."
            return


async def _share(draft: Draft, retiring: int) -> list[str]:
    earlier = await retired.by_model_on(draft.brain, draft.at[:10])
    allowed = max(
        RETIRE_AT_LEAST, int(RETIRE_SHARE * (await files.claim_count(draft.brain) + earlier))
    )
    return (
        [f"At most {allowed} claims retire in one night. Leave the rest."]
        if earlier + retiring > allowed
        else []
    )


async def _yearnings(draft: Draft) -> list[str]:
    changes = await draft.changes(yearnings.YEARNINGS)
    if not changes:
        return []
    reasons = []
    starts = await yearnings.day_starts(draft.brain, draft.at)
    moves = {row["yearning"]: row for row in draft.staged(yearnings.MOVES).values() if row}
    evidence = await events.by_id(
        draft.brain, (id for row in moves.values() for id in json.loads(row["evidence"]))
    )
    for change in changes:
        if change.after is None:
            reasons.append(f"The yearning {change.key} cannot be deleted. Resolve it instead.")
            continue
        was = change.before["confidence"] if change.before else yearnings.START
        now = change.after["confidence"]
        if now == was:
            continue
        start = starts.get(change.key, yearnings.START)
        move = moves.get(change.key)
        ceiling = change.after["ceiling"]
        if abs(now - start) > yearnings.DAILY_STEP + 1e-6 or not 0 <= now <= 1:
            reasons.append(
                f"{change.key} began the day at {start:.2f}; it may move by 0.2 at most, within 0 to 1."
            )
        if draft.author == "model" and ceiling is not None and now > was:
            reasons.append(
                f"Code measures the confidence of {change.key}. You may lower it, never raise it."
            )
        cited = json.loads(move["evidence"]) if move and move["reason"].strip() else []
        if not cited or any(
            id not in evidence or evidence[id].origin == events.OWN for id in cited
        ):
            reasons.append(f"Moving {change.key} takes a reason, and events that are evidence.")
    sources = {
        change.after["source"] for change in changes if change.after and change.before is None
    }
    today = [
        y.source
        for y in (await yearnings.current(draft)).values()
        if (y.added_at or "") >= draft.at[:10]
    ]
    # Code seeds a newborn with several at once.
    if any(
        today.count(source) > 1
        for source in sources
        if source == "observed" or draft.author == "model"
    ):
        reasons.append("At most one yearning is added a day.")
    return reasons
