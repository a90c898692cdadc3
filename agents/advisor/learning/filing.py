"""Filing thumbs and answers as dated claims, and each neighborhood's tally of them."""

from collections.abc import Sequence

from agents.advisor import new_cards
from agents.advisor.homes import card_rows
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.household import signals
from agents.advisor.household.signals import SignalDetails
from agents.advisor.knowledge import Knowledge
from agents.advisor.wiki import pages
from agents.board import phrases
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, retired
from brain.wiki.links import link
from brain.wiki.text import count

LISTED = 12
_SUPERSEDES = {
    "up": ("up", "down"),
    "down": ("up", "down", "save"),
    "save": ("save", "down"),
    "zero": ("zero",),
    "answer": ("answer",),
}
_DID = {"up": "Thumbs up", "down": "Thumbs down", "save": "Saved it", "zero": "Zeroed in on it"}


async def file_claims(draft: Draft, known: Knowledge, batch: Sequence[Event]) -> None:
    """Make each thumb or answer a claim, and retire the one that it overturns."""
    filed = [e for e in batch if e.type in _SUPERSEDES and e.id not in known.household.retracted]
    paths = await _pages_of(draft, known, filed)
    written = await draft.pages(paths)
    citations = (id for page in written.values() for id in claims.citations(page.prose))
    cited = await events.by_id(draft.brain, citations) | {event.id: event for event in filed}
    for event, path in zip(filed, paths, strict=True):
        page = written[path]
        if page.pinned or event.id in claims.citations(page.prose):
            continue
        for line in claims.claims_in(page.prose):
            if all(_overturns(event, cited.get(id)) for id in claims.citations(line)):
                page = page.without_claim(line)
                retired.keep(draft, path, line, f"overtaken by a later {event.type}", event.id)
        page = page.with_claim(claims.claim(_gist(event), [event.id], event.day))
        written[path] = page
        draft.write(path, page if page.stage == "archived" else page.at_least("maintained"))


async def _pages_of(draft: Draft, knowledge: Knowledge, filed: Sequence[Event]) -> list[str]:
    """Find the page for each event, making those that are missing."""
    household = knowledge.household
    listings = {e.id: household.joined.get(e.subject, e.subject) for e in filed if e.subject}
    known = await card_rows.get(draft, listings.values())
    unmet = set(listings.values()) - known.keys()
    own_finds = [
        CardRow(home=home, page=signals.home_page(home), state="retired", ended_at=draft.at)
        for home in map(
            card_rows.as_stored,
            (await card_rows.homes(draft, household, knowledge.market, unmet)).values(),
        )
    ]
    await new_cards.save(draft, knowledge, own_finds)
    known |= {card.listing: card for card in own_finds}

    prompts = {yearning.key: yearning.prompt for yearning in knowledge.yearnings}
    answers = {e.id: e.read(SignalDetails) for e in filed if e.type == "answer"}
    asked = [(one.page or "", prompts.get(one.yearning or "", "")) for one in answers.values()]
    await pages.ensure(draft, asked)
    return [e.page or "" if e.id in answers else known[listings[e.id]].page for e in filed]


def _overturns(event: Event, older: Event | None) -> bool:
    if not older or older.id >= event.id or older.type not in _SUPERSEDES[event.type]:
        return False
    # A bare thumb does not unsay words, and nobody's thumb unsays another's.
    is_same_person = _person(event).casefold() == _person(older).casefold()
    return is_same_person and bool(event.words or not older.words)


def _person(event: Event) -> str:
    return event.read(SignalDetails).by or ""


def _gist(event: Event) -> str:
    """Say what they did. On the home's own page there is no need to name the home."""
    who = f"{_person(event)}: " if _person(event) else ""
    if event.type == "answer":
        return who + event.text
    return who + _DID[event.type] + (f": “{event.words}”" if event.words else ".")


async def write_areas(draft: Draft, known: Knowledge, batch: Sequence[Event]) -> None:
    """Bring up to date the page of each neighborhood that these events bear on."""
    taken_back = filter(None, (event.read(SignalDetails).retracts for event in batch))
    bearing = [*batch, *(await events.by_id(draft.brain, taken_back)).values()]
    homes = filter(None, (event.read(SignalDetails).entry for event in bearing))
    areas = {area for home in homes if (area := home.get("area"))}
    await pages.ensure(draft, (pages.subject(f"area:{area}") for area in areas))

    judged: dict[str, list[str]] = {phrases.area_page(area): [] for area in areas}
    for listing, area in (await card_rows.in_areas(draft, areas)).items():
        if known.household.mark(listing).liked is not None:
            judged[phrases.area_page(area)].append(listing)
    for path, page in (await draft.pages(judged)).items():
        if not judged[path]:
            draft.write(path, page.with_facts(homes=None))
            continue
        liked = {listing for listing in judged[path] if known.marks[listing].liked}
        lines = []
        for card in (await card_rows.get(draft, judged[path][-LISTED:])).values():
            verdict = "liked" if card.listing in liked else "passed over"
            lines.append(f"- {link(card.page, card.home.title)}: {verdict}")
        tally = f"{len(liked)} liked of {count(len(judged[path]), 'home')} judged here."
        text = "\n".join(["## Homes", "", tally, "", *lines])
        draft.write(path, page.with_facts(homes=text).at_least("maintained"))
