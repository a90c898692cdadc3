"""The facts on an advisor's pages: a home's, the profile and the shortlist."""

from collections.abc import Iterable, Sequence

from agents.advisor.homes import card_rows, home_blocks
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.homes.home_blocks import bullets, cited
from agents.advisor.household import questions, search, signals
from agents.advisor.knowledge import Knowledge
from agents.board import criteria, fields, phrases
from agents.board.phrases import money
from brain.draft import Draft
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import count

PROFILE = "wiki/profile/household.md"
SHORTLIST = "wiki/profile/shortlist.md"
SAVED_PER_STAGE = 100  # on the shortlist's page, which must not outgrow a page's limit
SIMULATED = "*Simulated: this household, and everything that it says and does, is made up.*"
_PROFILE_BLOCKS = ("search", "limits", "preferences", "places", "financing", "shortlist")
# The pages of these fields are older than their names.
_THEME_PAGES = {"ask": "price", "acres": "lot", "sqft": "size", "year_built": "age"}


def subject(trait: str) -> tuple[str, str]:
    """Give the page that a trait belongs on, and its title."""
    family, _, name = trait.partition(":")
    if family == "area":
        return phrases.area_page(name), name
    if family in ("miles", "location"):
        return "wiki/theme/location.md", "Location"
    page = _THEME_PAGES.get(family, family.replace("_", "-"))
    return f"wiki/theme/{page}.md", fields.field(family).label


async def ensure(draft: Draft, subjects: Iterable[tuple[str, str]]) -> None:
    """A page for each of these link targets that lacks one."""
    titles = dict(subjects)
    for path in sorted(titles.keys() - (await draft.pages(titles)).keys()):
        nothing = f"Nothing learned yet. See {link(PROFILE, 'the profile')}."
        draft.write(path, Page.new(titles[path], path.split("/")[1]).with_facts(learnt=nothing))


def _in_order(page: Page, first: Sequence[str]) -> Page:
    facts = {name: page.facts[name] for name in first if name in page.facts} | dict(page.facts)
    return Page(page.heading, page.meta, facts, page.prose, page.footnotes)


async def homes(draft: Draft, known: Knowledge, cards: Sequence[CardRow]) -> None:
    """Write each home's page."""
    written = await draft.pages(card.page for card in cards)
    subjects: list[tuple[str, str]] = []
    for card in cards:
        # A row's copy of a home has no description, which a criterion may be about.
        home = known.market.homes.get(card.listing, card.home)
        liked, disliked = known.taste.explain(home)

        traits = ["ask", *(reason.trait for reason in (*liked, *disliked))]
        if home.area:
            traits.insert(0, f"area:{home.area}")
        related = dict(map(subject, traits))
        links = [link(path, title) for path, title in related.items()]
        if asked := next((one for one in known.yearnings if one.key == card.yearning), None):
            related[questions.page(asked.key)] = asked.prompt
            links.append(link(questions.page(asked.key), f"asks about {asked.key}"))
        subjects += related.items()

        web_link = f"\n\n{phrases.web_link(home.url)}" if home.url else ""
        page = written.get(card.page) or Page.new(home.title, "home", "enriched")
        blocks = home_blocks.write(
            home,
            known.household,
            known.viewpoint,
            card,
            [reason.text for reason in liked],
            [reason.text for reason in disliked],
        )
        page = page.with_facts(**blocks, links=f"See {' · '.join(links)}{web_link}")
        if card.state != "archived":
            stage = "maintained" if page.stage == "archived" else page.stage
            page = page.set(group=home.area, stage=stage)
        draft.write(card.page, _in_order(page, home_blocks.ORDER))
    await ensure(draft, subjects)


async def profile(draft: Draft, known: Knowledge, *, simulated: bool) -> None:
    """Write what they have stated. What is learned from their thumbs is the dream's to write."""
    page = await draft.page(PROFILE) or Page.new("This household's search", "profile", "maintained")
    wanted = known.search
    source = wanted.events
    musts = [cited(criteria.describe(one), source[one]) for one in wanted.musts]
    preferred = [cited(criteria.describe(one), source[one]) for one in wanted.preferences]
    places = [cited(search.describe_place(place), source[place]) for place in wanted.places]
    terms = [
        cited(said, source[name]) for name, said in search.describe_terms(wanted.financing).items()
    ]

    prompts = {yearning.key: yearning.prompt for yearning in known.yearnings}
    answers = [
        f"{link(questions.page(key), 'Asked')}: {cited(event.text, event.id)}"
        for key, event in known.answers.items()
    ]
    await ensure(draft, ((questions.page(key), prompts.get(key, key)) for key in known.answers))

    liked = [mark.liked for mark in known.marks.values() if mark.liked is not None]
    tally = "No homes judged yet."
    if liked:
        tally = f"{count(len(liked), 'home')} judged so far, {sum(liked):,} liked."
    on_shortlist = await _shortlist(draft, known)
    page = page.with_facts(
        search=f"{SIMULATED}\n\n{tally}" if simulated else tally,
        limits=bullets("Musts", musts, "None stated."),
        preferences=bullets("Preferences", preferred),
        places=bullets("Places", places),
        financing=bullets("Financing", terms),
        shortlist=on_shortlist,
        answers=bullets("Answers", answers),
    )
    draft.write(PROFILE, _in_order(page, (*_PROFILE_BLOCKS, "learnt", "answers")))


async def _shortlist(draft: Draft, known: Knowledge) -> str | None:
    """Write the shortlist's page, once there is anything to put on it, and return a link to it."""
    saved = {listing: mark for listing, mark in known.marks.items() if mark.saved}
    rows = await card_rows.get(draft, saved)
    page = await draft.page(SHORTLIST)
    if not (rows or page):
        return None
    by_stage: dict[str | None, list[str]] = {}
    for listing, card in rows.items():
        shelved = saved[listing].shelved
        assert shelved
        ask = f", {money(card.home.ask)}" if card.home.ask else ""
        line = f"{link(card.page, card.home.title)}{ask} {cite([shelved.event])}"
        by_stage.setdefault(saved[listing].stage, []).append(line)
    sections = [
        bullets(name, by_stage.get(stage, [])[-SAVED_PER_STAGE:])
        for stage, name in signals.STAGES.items()
    ]
    text = "\n\n".join(filter(None, sections)) or "Nothing is saved now."
    page = page or Page.new("The shortlist", "profile", "maintained")
    draft.write(
        SHORTLIST, page.with_facts(shortlist=f"{text}\n\nSee {link(PROFILE, 'the profile')}.")
    )
    return f"{link(SHORTLIST, 'The shortlist')} has {count(len(rows), 'home')}."
