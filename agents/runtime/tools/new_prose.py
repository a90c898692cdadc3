"""A page's new lines, each with its evidence, as the gate takes them."""

from collections.abc import Collection, Sequence

from agents.runtime import guard, prompting
from agents.runtime.gate import arithmetic, reactions
from agents.runtime.gate.writing import Writing
from agents.runtime.guard import lines
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki import claims, links
from brain.wiki.page import Page
from brain.wiki.text import as_text, clip, plain

WORDS_DRAWN = 3  # that a claim takes from a block of facts, for that to be evidence
_SAYS_NOTHING = "Notes. See also, related, compare."


async def writings(
    draft: Draft, path: str, page: Page, prose: str, people: Collection[str]
) -> list[Writing]:
    """List what this prose would add to a page. Taps from the origins in `people` are reactions."""
    removed = lines.only_in(page.prose, prose)
    known = await events.by_id(draft.brain, claims.citations(prose))
    title = page.title(path)
    found = []
    for line in lines.only_in(prose, page.prose):
        ids = claims.citations(line)
        cited = [known[id] for id in ids if id in known]
        if reactions.overreaches(plain(line), cited, people):
            raise guard.Refused(
                [
                    f"{clip(line, 120)!r} rests on a thumb, save or view, which shows how they "
                    "reacted and nothing about a house. Say only how they reacted."
                ]
            )
        linked = await draft.resolve(links.targets(line))
        titles = [info.title for info in linked.values() if info]
        if ids:
            replaced = [old for old in removed if set(claims.citations(old)) & set(ids)]
            found.append(_claim(plain(line), [title, *titles], page, cited, replaced))
        elif not claims.words(line) <= claims.words(" ".join([_SAYS_NOTHING, *titles])):
            found.append(heading(f"A heading or line of links on the page {title}", line, prose))
    return found


def heading(about: str, text: str, prose: str) -> Writing:
    under = "\n".join(map(plain, claims.claims_in(prose)))
    return Writing(about, as_text(text), (prompting.data("claims", under),))


def _claim(
    text: str, titles: Sequence[str], page: Page, cited: Sequence[Event], replaced: Sequence[str]
) -> Writing:
    """Gather a claim's evidence. `titles` are of its own page, then of those that it links to."""
    about = f"A claim on the page {titles[0]}"
    evidence = [prompting.event(event) for event in cited]
    if replaced:
        about += ", in place of the earlier claims"
        evidence.append(prompting.data("earlier-claims", "\n".join(map(plain, replaced))))
    if arithmetic.unsupported(text, evidence):
        evidence.append(prompting.data("page-titles", "\n".join(titles)))
    # A page's facts are long, so only the blocks that the claim draws on are added.
    new_words = claims.words(text) - claims.words(" ".join(evidence))
    missing = arithmetic.unsupported(text, evidence)
    for block in page.facts.values():
        facts = prompting.data("facts", as_text(block))
        gives_a_figure = missing and arithmetic.unsupported(text, [*evidence, facts]) != missing
        if gives_a_figure or len(new_words & claims.words(block)) >= WORDS_DRAWN:
            evidence.append(facts)
    return Writing(about, text, tuple(evidence))
