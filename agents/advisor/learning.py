"""What the dream makes of a buyer's signals: cited claims, leanings in plain words, and yearnings moved."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from agents.advisor import card_rows, cards, pages, questions, signals
from agents.advisor.card_rows import CardRow
from agents.advisor.home_blocks import bullets
from agents.advisor.mind import Mind
from agents.board import criteria, phrases
from brain import events, yearnings
from brain.db.tables import AMONG, among
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, retired
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import count, escape

if TYPE_CHECKING:
    from agents.advisor.preferences import Leaning

CITED = 8
LISTED = 12
_SUPERSEDES = {
    "up": ("up", "down"),
    "down": ("up", "down", "save"),
    "save": ("save", "down"),
    "zero": ("zero",),
    "answer": ("answer",),
}
_DID = {"up": "Thumbs up", "down": "Thumbs down", "save": "Saved it", "zero": "Zeroed in on it"}
_LEANT = "From their thumbs: "


async def file_claims(draft: Draft, mind: Mind, batch: Sequence[Event]) -> None:
    """A thumb or an answer becomes a dated claim, and retires the one that it overturns."""
    household = mind.household
    filed = [e for e in batch if e.type in _SUPERSEDES and e.id not in household.retracted]
    listings = {e.id: household.joined.get(e.subject, e.subject) for e in filed if e.subject}
    known = await card_rows.get(draft, listings.values())
    unmet = await card_rows.homes(
        draft, household, mind.market, set(listings.values()) - known.keys()
    )
    own_finds = [
        CardRow(home=home, page=signals.home_page(home), state="retired", ended_at=draft.at)
        for home in map(card_rows.as_stored, unmet.values())
    ]
    await cards.save(draft, mind, own_finds)
    known |= {card.listing: card for card in own_finds}
    prompts = {y.key: y.prompt for y in mind.yearnings}
    await pages.ensure(
        draft,
        (
            (e.data["page"], prompts.get(e.data["yearning"], ""))
            for e in filed
            if e.type == "answer"
        ),
    )
    paths = [
        event.data["page"] if event.type == "answer" else known[listings[event.id]].page
        for event in filed
    ]
    written = await draft.pages(paths)
    cited = await events.by_id(
        draft.brain, (id for page in written.values() for id in claims.citations(page.prose))
    )
    cited |= {event.id: event for event in filed}
    for event, path in zip(filed, paths, strict=True):
        page = written[path]
        if page.pinned or event.id in claims.citations(page.prose):
            continue
        for line in claims.claims_in(page.prose):
            older = [cited.get(id) for id in claims.citations(line)]
            # A bare thumb does not unsay words, so a claim that holds some stays beside the new one.
            if all(
                e
                and e.id < event.id
                and e.type in _SUPERSEDES[event.type]
                and ("words" in event.data or "words" not in e.data)
                for e in older
            ):
                page = page.without_claim(line)
                retired.keep(draft, path, line, f"overtaken by a later {event.type}", event.id)
        written[path] = page.with_claim(claims.claim(_gist(event), [event.id], event.day))
        draft.write(
            path,
            written[path] if page.stage == "archived" else written[path].at_least("maintained"),
        )


def _gist(event: Event) -> str:
    """On the home's own page there is no need to name the home."""
    if event.type == "answer":
        return event.text
    return _DID[event.type] + (f": “{event.data['words']}”" if "words" in event.data else ".")


def _evidence(mind: Mind, leaning: "Leaning") -> list[int]:
    return sorted(mind.marks[listing].event for listing in leaning.listings)[-CITED:]


async def write_leanings(
    draft: Draft, mind: Mind, leanings: Sequence["Leaning"], areas: set[str]
) -> None:
    """On the profile, and on each theme and neighborhood. One that no longer holds is taken off."""
    said: dict[tuple[str, str], list[str]] = {}
    for leaning in leanings:
        said.setdefault(pages.subject(leaning.trait), []).append(
            f"{escape(leaning.text)}. {cite(_evidence(mind, leaning))}"
        )
    await pages.ensure(draft, [*said, *(pages.subject(f"area:{area}") for area in areas)])
    profile = (await draft.pages([pages.PROFILE]))[pages.PROFILE]
    lines = [f"{link(*subject)}: {line}" for subject, found in said.items() for line in found]
    nothing = "No pattern stands out from chance yet. More thumbs, both up and down, will show one."
    draft.write(
        pages.PROFILE,
        profile.with_facts(learnt=bullets("What I have learnt", lines, nothing)),
    )

    by_path = {path: found for (path, _), found in said.items()}
    before = await draft.state("leanings", [])
    draft.set_state("leanings", sorted(by_path))
    for path, page in (await draft.pages([*by_path, *before])).items():
        learnt = (
            "\n".join(f"- {line}" for line in by_path.get(path, ()))
            or "No leaning stands out from chance now."
        )
        draft.write(
            path,
            page.with_facts(
                learnt=f"{learnt}\n\nSee {link(pages.PROFILE, 'the profile')}."
            ).at_least("maintained"),
        )
    await _write_areas(draft, mind, areas)


async def _write_areas(draft: Draft, mind: Mind, areas: set[str]) -> None:
    homes: dict[str, list[tuple[str, str, bool]]] = {}
    sql = f"""SELECT listing, page, area, json_extract(entry, '$.title') AS title FROM cards
        WHERE area {AMONG} ORDER BY rowid"""
    for card in await among(draft.brain.db, sql, areas):
        if (mark := mind.marks.get(card["listing"])) and mark.liked is not None:
            homes.setdefault(phrases.area_page(card["area"]), []).append(
                (card["page"], card["title"], mark.liked)
            )
    for path, page in (await draft.pages(homes)).items():
        tally = f"{sum(liked for _, _, liked in homes[path])} liked of {count(len(homes[path]), 'home')} judged here."
        lines = [
            f"- {link(home, title)}: {'liked' if liked else 'passed over'}"
            for home, title, liked in homes[path][-LISTED:]
        ]
        draft.write(
            path,
            page.with_facts(homes="\n".join(["## Homes", "", tally, "", *lines])).at_least(
                "maintained"
            ),
        )


def _reading(
    mind: Mind, yearning: yearnings.Yearning, leanings: Sequence["Leaning"]
) -> tuple[float, str, list[int]] | None:
    """The confidence that the evidence supports, the answer, and the evidence."""
    answer = mind.answers.get(yearning.key)
    bearing = [lean for lean in leanings if lean.trait in questions.of(yearning).traits]
    if answer and answer.data["choice"] not in (None, questions.UNSURE):
        return 0.8, f"They said: {answer.data['choice']}", [answer.id]
    if bearing:
        return (
            round(0.3 + 0.5 * bearing[0].strength, 2),
            _LEANT + bearing[0].text,
            _evidence(mind, bearing[0]),
        )
    if answer:
        return 0.3, f"They said: {answer.data['words'][:300]}", [answer.id]
    if yearning.key == "budget-comfort" and (budget := mind.search.budget):
        return (
            0.35,
            criteria.describe(budget).replace("Budget", "Their budget is"),
            [mind.search.events[budget]],
        )
    if (yearning.answer or "").startswith(_LEANT):
        return (
            yearnings.START,
            "Their thumbs no longer show a leaning",
            [max(mark.event for mark in mind.marks.values())],
        )
    return None


async def move_yearnings(
    draft: Draft, mind: Mind, leanings: Sequence["Leaning"], since: int
) -> None:
    """Where a model has the last word, code speaks again only on evidence later than the event `since`."""
    starts = await yearnings.day_starts(draft.brain, draft.at)
    authors: Mapping[str, str] = {
        move.yearning: move.author for move in await yearnings.moves(draft.brain, 200)
    }
    for yearning in mind.yearnings:
        yearning = replace(yearning, page=questions.page(yearning.key))
        yearnings.put(draft, yearning)
        reading = _reading(mind, yearning, leanings) if yearning.status == "open" else None
        if reading and (authors.get(yearning.key, "code") == "code" or max(reading[2]) > since):
            target, answer, evidence = reading
            to = yearnings.within_reach(target, yearning.key, starts)
            await yearnings.move(draft, replace(yearning, answer=answer), to, answer, evidence)


async def write_questions(draft: Draft) -> None:
    known = (await yearnings.current(draft)).values()
    written = await draft.pages(questions.page(yearning.key) for yearning in known)
    for yearning in known:
        path = questions.page(yearning.key)
        question = questions.of(yearning)
        lines = [
            f"**{'Resolved' if yearning.status == 'resolved' else 'Open'}**, at confidence {yearning.confidence:.2f}.",
            escape(yearning.answer or "No evidence yet") + ".",
            f"Cards ask: {escape(question.text)} See {link(pages.PROFILE, 'the profile')}.",
        ]
        draft.write(
            path,
            (written.get(path) or Page.new(yearning.prompt, "question")).with_facts(
                learnt="\n\n".join(lines)
            ),
        )
