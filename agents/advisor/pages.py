"""The facts on an advisor's pages."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from agents.advisor import limits, questions
from agents.advisor.mind import Mind
from agents.board import catalogue, phrases
from agents.board.entry import Entry
from agents.board.phrases import money
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import count, escape

PROFILE = "wiki/profile/household.md"
CARD_BLOCKS = ("home", "note", "fits", "misfits", "price")
SIMULATED = "*Simulated: this household, and everything that it says and does, is made up.*"
THEMES = {
    "price": "Price",
    "lot": "Lot size",
    "size": "Living space",
    "beds": "Bedrooms",
    "baths": "Bathrooms",
    "age": "Age of the home",
    "centre": "Distance from the centre",
    "north": "North or south",
    "east": "East or west",
    "type": "Type of home",
}


def entry_of(card: Row) -> Entry:
    return catalogue.entry(json.loads(card["entry"]))


def subject(trait: str) -> tuple[str, str]:
    """The page that a trait belongs on, and its title."""
    family, _, name = trait.partition(":")
    if family == "area":
        return phrases.area_page(name), name
    return f"wiki/theme/{family}.md", THEMES.get(family, family.capitalize())


def bullets(heading: str, lines: Iterable[str], empty: str | None = None) -> str | None:
    body = "\n".join(f"- {line}" for line in lines) or empty
    return f"## {heading}\n\n{body}" if body else None


async def ensure(draft: Draft, subjects: Iterable[tuple[str, str]]) -> None:
    """A page for each of these link targets that lacks one."""
    titles = dict(subjects)
    for path in sorted(titles.keys() - (await draft.pages(titles)).keys()):
        nothing = f"Nothing learnt yet. What is known of this household is on {link(PROFILE, 'its profile')}."
        draft.write(path, Page.new(titles[path], path.split("/")[1]).with_facts(learnt=nothing))


async def homes(draft: Draft, mind: Mind, cards: Sequence[Row]) -> None:
    written = await draft.pages(card["page"] for card in cards)
    subjects = []
    for card in cards:
        home = entry_of(card)
        fits, misfits = mind.taste.explain(home)
        themes = dict(
            subject(t)
            for t in ("price", *(r.trait for r in (*fits, *misfits)))
            if not t.startswith("area:")
        )
        area = [subject(f"area:{home.area}")] if home.area else []
        subjects += [*themes.items(), *area]
        links = [link(*pair) for pair in (*area, *themes.items())]
        if asked := next((y for y in mind.yearnings if y.key == card["yearning"]), None):
            subjects.append((questions.page(asked.key), asked.prompt))
            links.append(link(questions.page(asked.key), f"asks about {asked.key}"))
        met = (
            [_meets(name, value, home) for name, value in mind.limits.values.items()]
            if mind.limits.allow(home)
            else []
        )
        against = [_sentence(reason.text) for reason in misfits[:3]]
        against += ["Asks more than its comps support"] * bool(
            home.ask and home.high and home.ask > home.high
        )
        page = written.get(card["page"]) or Page.new(home.title, "home", "enriched")
        page = page.with_facts(
            home=_home(card, home),
            note=card["note"] and f"{escape(card['note'])} (Written by a model.)",
            fits=bullets(
                "Why it fits",
                [*(_sentence(reason.text) for reason in fits[:3]), *met],
                "Too early to say. A thumb either way teaches me.",
            ),
            misfits=bullets("What does not", against, "Nothing that I know of yet."),
            price=f"## Price against comps\n\n{_price(home)}",
            links=f"See {' · '.join(links)}"
            + (f"\n\n{phrases.web_link(home.url)}" if home.url else ""),
        )
        if card["state"] != "archived":
            page = page.set(
                group=home.area, stage="maintained" if page.stage == "archived" else page.stage
            )
        draft.write(card["page"], page)
    await ensure(draft, subjects)


def _sentence(text: str) -> str:
    return escape(text[:1].upper() + text[1:])


def _meets(name: str, value: object, home: Entry) -> str:
    if name == "budget" and isinstance(value, int | float):
        return (
            f"{money(value - (home.ask or 0))} under your budget"
            if home.ask != value
            else "Right at your budget"
        )
    return f"Meets your limit: {escape(limits.describe(name, value).lower().replace('only: ', ''))}"


def _home(card: Row, home: Entry) -> str:
    head = f"**{money(home.ask)}**" if home.ask else "**No ask given**"
    if card["was_ask"] and home.ask and card["was_ask"] != home.ask:
        head += (
            f", {'cut' if home.ask < card['was_ask'] else 'raised'} from {money(card['was_ask'])}"
        )
    lines = [
        head + (f" in {escape(home.area)}" if home.area else ""),
        phrases.outline(asdict(home)),
    ]
    lines += ["Unconfirmed: the market has not seen it lately, so it may be gone."] * (
        home.status == "unconfirmed"
    )
    lines += [f"Not on the board: {card['why']}."] * bool(card["why"])
    lines += [
        "*Simulated: this listing, and its ask, are made up from a real sale.*"
    ] * home.simulated
    return "\n\n".join(line for line in lines if line)


def _price(home: Entry) -> str:
    if home.estimate and home.low and home.high:
        return phrases.against_comps(home.ask, home.estimate, home.low, home.high, home.comps)
    return f"No estimate. {escape(home.reason or 'The market has not appraised it yet.')}"


async def profile(draft: Draft, mind: Mind, *, simulated: bool) -> None:
    """Limits and answers are shown as soon as they are given. What is learnt from thumbs is the dream's to write."""
    page = await draft.page(PROFILE) or Page.new("This household's search", "profile", "maintained")
    stated = [
        f"{escape(limits.describe(name, value))} {cite([mind.limits.events[name]])}"
        for name, value in mind.limits.values.items()
    ]
    prompts = {y.key: y.prompt for y in mind.yearnings}
    answers = [
        f"{link(questions.page(key), key)}: {escape(event.text)} {cite([event.id])}"
        for key, event in mind.answers.items()
    ]
    await ensure(draft, ((questions.page(key), prompts.get(key, key)) for key in mind.answers))
    liked = [mark.liked for mark in mind.marks.values() if mark.liked is not None]
    tally = (
        f"{count(len(liked), 'home')} judged so far, {sum(liked):,} liked."
        if liked
        else "No homes judged yet."
    )
    blocks = {
        "search": f"{SIMULATED}\n\n{tally}" if simulated else tally,
        "limits": bullets("Limits", stated, "None stated."),
        "answers": bullets("Answers", answers),
    }
    facts = {name: text for name, text in (page.facts | blocks).items() if text}
    order = ("search", "limits", "learnt", "answers", "words")
    draft.write(
        PROFILE,
        Page(
            page.heading,
            page.meta,
            {name: facts[name] for name in order if name in facts},
            page.prose,
            page.footnotes,
        ),
    )
