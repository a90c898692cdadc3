"""What imports said of all but homes: parcels, stories, and a source's facts on the place.

Each has a trail, as a home does, so that it goes when the imports that brought it are undone.
"""

from collections.abc import Mapping, Sequence, Set

from agents.market import facts, pages
from agents.market.intake import parcels, retiring
from agents.market.intake.deriving import Counts
from agents.market.intake.workspace import Workspace
from agents.market.observed.log import Import, Log
from agents.market.observed.trails import Said, Trail
from agents.market.tables import PARCELS, RECORDS, STORIES
from brain import events
from brain.brain import Brain
from brain.draft import Draft
from brain.events import Details, Event
from brain.serialize import to_stored
from brain.wiki.page import unique_slug
from brain.wiki.text import clip, one_line
from connectors.records import Harvest

PARCEL = "parcel:"
STORY = "story:"
FACTS = "facts:"


async def from_harvest(
    work: Workspace, harvest: Harvest, source: str, credit: str | None
) -> dict[str, Said]:
    """Give what a harvest says of each, by id. Only a source of facts has a `credit`."""
    found = {PARCEL + parcel.key: _said(parcel) for parcel in harvest.parcels}
    found |= {STORY + story.key: _said(story) for story in harvest.stories}
    if credit:
        rows = await facts.as_rows(work.brain, source, credit, "", harvest.facts, work.at)
        found[FACTS + source] = {"rows": rows}
    return found


def _said(record: object) -> Said:
    given = to_stored(record).items()
    return {name: value for name, value in given if value is not None and name != "key"}


async def brought_by(brain: Brain, numbers: Set[int]) -> list[str]:
    """Find the ids of the records that any of these imports had."""
    return [
        row["id"]
        for row in await RECORDS.where(brain.db)
        if any(seen.number in numbers for seen in Trail.read("[]", row["seen"]).seen)
    ]


async def stage(
    draft: Draft, log: Log, ids: Sequence[str], incoming: Mapping[str, Said], entry: Import | None
) -> Counts:
    """Stage these records as the standing imports have them, with what `entry` brings."""
    stored = await draft.rows(RECORDS, ids)
    stories = await draft.rows(
        STORIES, (id.removeprefix(STORY) for id in ids if id.startswith(STORY))
    )
    for id in ids:
        row = stored.get(id)
        trail = Trail.read(row["said"], row["seen"]) if row else Trail([], [])
        if entry and id in incoming:
            trail.add(incoming[id], entry.number)
            draft.put(RECORDS, {"id": id, **trail.columns()})
        standing = [seen for seen in trail.seen if log.stands(seen.number)]
        standing.sort(key=lambda seen: (log.days.get(seen.number, ""), seen.number))
        versions = [trail.versions[seen.version] for seen in standing]
        key = id.partition(":")[2]
        if id.startswith(PARCEL):
            parcels.put(draft, key, versions)
        elif id.startswith(FACTS):
            await _put_facts(draft, key, versions)
        elif versions:
            await _put_story(draft, key, versions[0], is_new=key not in stories)
        elif key in stories:
            draft.drop(STORIES, key)
            await retiring.empty(draft, [stories[key]["page"]])
    changes = await draft.changes(PARCELS)
    new_parcels = sum(change.before is None for change in changes)
    return Counts(new=new_parcels + len(draft.events), changed=len(changes) - new_parcels)


async def _put_story(draft: Draft, key: str, said: Said, *, is_new: bool) -> None:
    if not is_new:
        return
    path = f"wiki/news/{unique_slug(said['title'], key)}.md"
    row: Said = dict.fromkeys(STORIES.columns) | said | {"key": key, "page": path}
    draft.put(STORIES, row)
    blank = pages.story(None, row)
    draft.write(path, pages.story(retiring.revived(await draft.page(path), blank), row))
    text = one_line(f"{row['publisher']}: {row['title']}. {clip(row['text'], 4000)}")
    at = min(f"{row['published_on'] or '9999'}T00:00:00+00:00", draft.at)
    about = events.details(Details(page=path))
    draft.log(Event(f"story:{key}", at, "story", "source", text, key, about))


async def _put_facts(draft: Draft, source: str, versions: Sequence[Said]) -> None:
    path = pages.theme(source)
    rows = versions[-1]["rows"] if versions else []
    await facts.replace(draft, source, "", rows, path)
    if versions:
        page = retiring.revived(await draft.page(path), pages.blank_source(source))
        draft.write(path, pages.source(page, rows))
    else:
        await retiring.empty(draft, [path])
