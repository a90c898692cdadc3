"""Writing each person's leanings on the profile and the theme pages, and saying what is new."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agents.advisor.homes.home_blocks import bullets
from agents.advisor.knowledge import Knowledge, belief_key
from agents.advisor.learning import agreement, beliefs
from agents.advisor.learning.beliefs import Belief, Beliefs, Evidence
from agents.advisor.wiki import pages
from brain.draft import Draft
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.text import escape

if TYPE_CHECKING:
    from agents.advisor.preferences import Leaning

CITED = 8
NO_PATTERN = (
    "No pattern stands out from chance yet. More thumbs will show one, "
    "and a reason given with a pass teaches me at once."
)
_PAGES = "leanings"
_TOLD = "leanings_told"
_DREAMED = "leanings_dreamed"


def evidence(leaning: "Leaning") -> list[int]:
    return sorted(leaning.events)[-CITED:]


def sentence(leaning: "Leaning", household: str | None = None) -> str:
    """Say a leaning with its grounds. One that has no person is said of `household`, if given."""
    if leaning.person or household:
        return f"{leaning.said_of(household or '')}: {leaning.grounds}."
    return f"{leaning.text}."


async def keep_up(draft: Draft, known: Knowledge) -> None:
    """Write the leanings now, rather than in the dream, if the household has told us something.

    That is a reason, a correction, a retraction, a change of places, or a second person's verdict
    on a home. Other thumbs can wait.
    """
    if await draft.state(_TOLD, None) != _told(known):
        await write(draft, known)


def _told(known: Knowledge) -> list[object]:
    household = known.household
    reasoned = [vote.event for vote in household.verdicts if vote.reasons]
    places = [place.name for place in household.search.places]
    counts = [len(reasoned), max(reasoned, default=0), len(household.retracted)]
    together = [vote.event for votes in household.judged_together.values() for vote in votes]
    counts += [len(together), max(together, default=0)]
    return [*counts, max(household.wrong.values(), default=0), *places]


async def write(draft: Draft, known: Knowledge) -> None:
    """Write what holds now, and take off what no longer does."""
    leanings = await asyncio.to_thread(known.taste.leanings)
    reactions = {
        one.event: Evidence(
            event=one.event, listing=one.entry.listing, title=one.entry.title, liked=one.liked
        )
        for taste in known.taste.people.values()
        for one in taste.reactions
    }
    titles = {event: reaction.title for event, reaction in reactions.items()}
    agree, differ = agreement.compare(known.household, leanings, titles)
    items = [
        Belief(
            key=belief_key(leaning.person, leaning.trait),
            by=leaning.person or None,
            headline=leaning.headline,
            text=sentence(leaning),
            sure=leaning.is_sure,
            reactions=tuple(reactions[event] for event in evidence(leaning)),
        )
        for leaning in leanings
    ]
    agreed = tuple(point.text for point in agree)
    differed = tuple(point.text for point in differ)
    corrections = beliefs.called_wrong(await beliefs.stored(draft), known.household)
    former = tuple(correction.belief for correction in corrections)
    beliefs.put(draft, Beliefs(items=tuple(items), former=former, agree=agreed, differ=differed))
    draft.set_state(_TOLD, _told(known))

    lines = [f"{link(*pages.subject(one.trait))}: {_cited(one)}" for one in leanings]
    sections = [
        bullets("What I have learned", lines, NO_PATTERN if reactions else None),
        bullets("Where you agree", (f"{escape(p.text)} {cite(p.events)}" for p in agree)),
        bullets("Where you differ", (f"{escape(p.text)} {cite(p.events)}" for p in differ)),
    ]
    profile = (await draft.pages([pages.PROFILE]))[pages.PROFILE]
    text = "\n\n".join(filter(None, sections))
    draft.write(pages.PROFILE, profile.with_facts(learnt=text or None))
    await _write_subjects(draft, leanings)


def _cited(leaning: "Leaning") -> str:
    return f"{escape(sentence(leaning))} {cite(evidence(leaning))}"


async def _write_subjects(draft: Draft, leanings: Sequence["Leaning"]) -> None:
    await pages.ensure(draft, (pages.subject(leaning.trait) for leaning in leanings))
    lines: dict[str, list[str]] = {}
    for leaning in leanings:
        path, _ = pages.subject(leaning.trait)
        lines.setdefault(path, []).append(f"- {_cited(leaning)}")
    before = await draft.state(_PAGES, [])
    draft.set_state(_PAGES, sorted(lines))
    for path, page in (await draft.pages([*lines, *before])).items():
        text = "\n".join(lines.get(path, ["No leaning stands out from chance now."]))
        text += f"\n\nSee {link(pages.PROFILE, 'the profile')}."
        draft.write(path, page.with_facts(learnt=text).at_least("maintained"))


async def since_last_dream(draft: Draft, known: Knowledge) -> list[str]:
    """Say, most important first, how the leanings have changed since a dream last asked this."""
    before: dict[str, list[str]] = await draft.state(_DREAMED, {})
    now = {belief_key(one.person, one.trait): one for one in known.taste.leanings()}
    sure = {key: one for key, one in now.items() if one.is_sure}
    draft.set_state(
        _DREAMED, {key: [one.headline, one.said_of("they")] for key, one in now.items()}
    )

    changed = [key for key, one in now.items() if before.get(key, [""])[0] != one.headline]
    found = [sentence(sure[key], "They") for key in changed if key in sure]
    for key, (headline, said) in before.items():
        if key in now:
            continue
        if key in known.household.wrong:
            found.append(f"I was told that it is wrong that {said}, and have dropped it.")
        elif not headline.startswith("May "):
            found.append(f"It no longer stands out that {said}.")
    return found + [sentence(now[key], "They") for key in changed if key not in sure]
