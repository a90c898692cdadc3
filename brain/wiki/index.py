"""The index: at most 200 lines, reaching every page through hubs of bounded size.

It is a function of the stored pages, yearnings and tallies alone, so the same brain always gives the same bytes.
Only the hubs of shelves that changed are rendered again.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from brain import yearnings
from brain.db.protocol import Row
from brain.db.tables import AMONG, Table
from brain.draft import Draft
from brain.wiki.files import FILES
from brain.wiki.links import link
from brain.wiki.page import HUBS, IDENTITY, INDEX, Page, slug, unique_slug
from brain.wiki.text import clip, escape

SHELVES = Table("shelves", ("shelf", "pages", "stale_from"))
HUB_SIZE = 100
INLINE_PAGES = 30
INLINE_LINES = 90
MAX_TYPES = 16
MAX_YEARNINGS = 24
TALLIES = 7
PAGES_PER_QUERY = 20_000
_LISTED_LAST = ("archive", "other", "skills")


@dataclass(frozen=True, slots=True)
class _Hub:
    path: str
    label: str
    pages: int

    @property
    def line(self) -> str:
        return f"- {link(self.path, self.label)} ({self.pages:,})"


def _name(text: str) -> str:
    return text if slug(text) == text else unique_slug(text, text)


def _title(type: str) -> str:
    has_no_plural = type.endswith("s") or type in ("archive", "other", "profile")
    return type.capitalize() if has_no_plural else f"{type.capitalize()}s"


def _leaves(shelf: Row) -> list[_Hub]:
    type, _, group = shelf["shelf"].partition("/")
    label = f"{_title(type)}: {group}" if group else _title(type)
    folder = f"{HUBS}{_name(type)}/{unique_slug(group, group) if group else 'all'}"
    return [
        _Hub(
            f"{folder}-{number}.md",
            label if number == 1 else f"{label}, part {number}",
            min(HUB_SIZE, shelf["pages"] - start),
        )
        for number, start in enumerate(range(0, shelf["pages"], HUB_SIZE), 1)
    ]


def _hub_page(label: str, lines: Sequence[str]) -> Page:
    return Page.new(label, "hub", "maintained").with_facts(pages="\n".join(lines))


def _nest(hubs: Sequence[_Hub], base: str, label: str, built: dict[str, Page]) -> _Hub:
    """Build one hub that reaches all of these."""
    level = 0
    while len(hubs) > 1:
        level += 1
        groups = [hubs[start : start + HUB_SIZE] for start in range(0, len(hubs), HUB_SIZE)]
        parents = []
        for number, group in enumerate(groups, 1):
            path = f"{base}.md" if len(groups) == 1 else f"{base}/level.{level}.{number}.md"
            name = label if len(groups) == 1 else f"{group[0].label} to {group[-1].label}"
            built[path] = _hub_page(name, [hub.line for hub in group])
            parents.append(_Hub(path, name, sum(hub.pages for hub in group)))
        hubs = parents
    return hubs[0]


async def _refill(draft: Draft, stale: Sequence[Row]) -> None:
    """Render each stale shelf's leaves, from the first one that changed."""
    db = draft.brain.db
    # Of each stale shelf: how many pages come before the first change, and where the last leaf's
    # worth of them begins.
    before = "FROM files WHERE shelf = shelves.shelf AND id < stale_from"
    sql = f"""SELECT shelf, (SELECT count(*) {before}) AS fresh,
        coalesce((SELECT min(id) FROM (SELECT id {before} ORDER BY id DESC LIMIT {HUB_SIZE})), 0) AS start
        FROM shelves WHERE stale_from IS NOT NULL ORDER BY shelf"""
    found = await db.query(sql)
    starts = {row["shelf"]: row["start"] for row in found}
    places = {row["shelf"]: max(row["fresh"] - HUB_SIZE, 0) for row in found}
    first = {row["shelf"]: row["fresh"] // HUB_SIZE for row in found}
    sql = f"""SELECT shelf, files.id, files.path, title FROM json_each(?) AS wanted
        CROSS JOIN files ON shelf = wanted.key AND files.id >= wanted.value LIMIT {PAGES_PER_QUERY}"""
    lines: dict[tuple[str, int], list[str]] = defaultdict(list)
    while starts:
        rows = await db.query(sql, (json.dumps(starts),))
        for row in rows:
            name = row["shelf"]
            if (number := places[name] // HUB_SIZE) >= first[name]:
                lines[name, number].append(f"- {link(row['path'], row['title'])}")
            places[name] += 1
            starts[name] = row["id"] + 1
        if len(rows) < PAGES_PER_QUERY:
            break
    for shelf in stale:
        for number, leaf in enumerate(_leaves(shelf)):
            if listed := lines.get((shelf["shelf"], number)):
                draft.write(leaf.path, _hub_page(leaf.label, listed))
        if shelf["pages"]:
            draft.put(SHELVES, shelf | {"stale_from": None})
        else:
            draft.drop(SHELVES, shelf["shelf"])


async def rebuild(draft: Draft, name: str, tallies: Sequence[str]) -> None:
    """Stage the index and hubs for the pages as committed. `tallies` are newest first."""
    shelves = sorted(await SHELVES.where(draft.brain.db), key=lambda shelf: shelf["shelf"])
    leaves: dict[str, list[_Hub]] = defaultdict(list)
    for shelf in shelves:
        if shelf["pages"]:
            leaves[_type(shelf["shelf"])] += _leaves(shelf)
    built: dict[str, Page] = {}
    tops = {
        type: _nest(hubs, f"{HUBS}{_name(type)}", _title(type), built)
        for type, hubs in leaves.items()
    }
    order = sorted(tops, key=lambda type: (type in _LISTED_LAST, tops[type].pages, type))
    overflow = [tops[type] for type in order[MAX_TYPES:]]
    more = [_nest(overflow, f"{HUBS}the.rest", "More", built)] if overflow else []

    if stale := [shelf for shelf in shelves if shelf["stale_from"] is not None]:
        await _refill(draft, stale)
        for path, page in built.items():
            draft.write(path, page)
        leaf_paths = {hub.path for hubs in leaves.values() for hub in hubs}
        await _drop_other_hubs(draft, built.keys() | leaf_paths)

    shown = {type: tops[type] for type in order[:MAX_TYPES]}
    lines = await _index_lines(draft, shelves, shown, more)
    if tallies:
        lines += _section("Latest dreams", [f"- {one}" for one in reversed(tallies[:TALLIES])])
    draft.write(INDEX, Page.new(name, "index", "maintained").with_prose("\n".join(lines)))


def _type(shelf: str) -> str:
    return shelf.partition("/")[0]


async def _drop_other_hubs(draft: Draft, wanted: Collection[str]) -> None:
    sql = "SELECT path FROM files WHERE shelf IS NULL AND path GLOB ?"
    for row in await draft.brain.db.query(sql, (f"{HUBS}*",)):
        if row["path"] not in wanted:
            draft.drop(FILES, row["path"])


def _inline(tops: Mapping[str, _Hub]) -> list[str]:
    """Choose the types that have few enough pages to be listed in the index itself."""
    chosen = []
    room = INLINE_LINES
    for type, hub in tops.items():
        if type not in _LISTED_LAST and hub.pages <= min(INLINE_PAGES, room):
            chosen.append(type)
            room -= hub.pages + 2
    return chosen


async def _index_lines(
    draft: Draft, shelves: Sequence[Row], tops: Mapping[str, _Hub], more: Sequence[_Hub]
) -> list[str]:
    inline = _inline(tops)
    names = [shelf["shelf"] for shelf in shelves if _type(shelf["shelf"]) in inline]
    sql = f"""SELECT path, title, shelf FROM files WHERE path = ? OR shelf {AMONG}
        ORDER BY title, path"""
    rows = await draft.brain.db.query(sql, (IDENTITY, json.dumps(names)))

    lines = []
    if any(row["path"] == IDENTITY for row in rows):
        lines.append(f"Who I am: {link(IDENTITY, 'identity')}.")
    stored = await yearnings.stored(draft.brain)
    lines += _section("Yearnings", [_yearning(one) for one in stored[:MAX_YEARNINGS]])
    for type in inline:
        pages = [row for row in rows if _type(row["shelf"] or "") == type]
        heading = link(tops[type].path, tops[type].label)
        lines += _section(heading, [f"- {link(row['path'], row['title'])}" for row in pages])
    if hubs := [*(hub for type, hub in tops.items() if type not in inline), *more]:
        lines += _section("Everything else", [hub.line for hub in hubs])
    return lines


def _section(heading: str, lines: Sequence[str]) -> list[str]:
    return ["", f"## {heading}", "", *lines]


def _yearning(yearning: yearnings.Yearning) -> str:
    name = link(yearning.page, yearning.key) if yearning.page else escape(yearning.key)
    state = "resolved" if yearning.status == "resolved" else f"{yearning.confidence:.2f}"
    return f"- {name} ({state}): {escape(clip(yearning.answer or yearning.prompt, 300))}"
