"""The market read: its page in the wiki, and its form on the board."""

from collections.abc import Mapping, Sequence

from agents.board.read import TOPIC, Answer, Read, Tiles
from agents.market import pages
from agents.market.themes import THEMES
from agents.runtime.context import Context
from brain import yearnings
from brain.draft import Draft
from brain.serialize import from_json, to_stored
from brain.wiki import files
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import as_text, escape
from brain.yearnings import Yearning

_TILES = "tiles"
_SUMMARY = "summary"
_EMPTY = "No sales or listings are on record yet."


async def tiles(draft: Draft) -> Tiles | None:
    stored = await draft.state(_TILES)
    return from_json(Tiles, stored) if stored else None


async def set_figures(draft: Draft, figures: Tiles, summary: str) -> None:
    """Store the tiles and the paragraph that opens the read."""
    if figures != await tiles(draft):
        draft.publish(TOPIC)
    draft.set_state(_TILES, to_stored(figures))
    draft.set_state(_SUMMARY, summary)


async def write(ctx: Context, draft: Draft) -> Page:
    """Write the read's page, from the figures and yearnings as the draft has them."""
    old = await draft.page(pages.READ)
    summary = await draft.state(_SUMMARY, "")
    page = render(old, summary, _answers(ctx, await yearnings.current(draft)))
    if page == old:
        return page
    page = page.with_facts(take=None)  # the model's take was on figures that have changed
    draft.write(pages.READ, page)
    draft.publish(TOPIC)
    return page


def render(page: Page | None, summary: str = "", answers: Sequence[Answer] = ()) -> Page:
    """Lay out the read. A theme that is not among the answers is listed as open."""
    by_key = {answer.key: answer for answer in answers}
    shown = []
    still_open = []
    for theme in THEMES:
        title = link(theme.path, theme.title)
        answer = by_key.get(theme.key)
        if answer is None:
            still_open.append(f"- {title}")
        elif answer.confidence is not None:
            shown.append(
                f"- {title} (confidence {answer.confidence:.2f}): {escape(answer.sentence)}"
            )
        else:
            lines = shown if answer.simulated else still_open
            lines.append(f"- {title}: {escape(answer.sentence)}")
    parts = [escape(summary or _EMPTY)]
    for heading, lines in (("What the data shows", shown), ("Still open", still_open)):
        if lines:
            parts += [f"## {heading}", "\n".join(lines)]
    page = page or Page.new(pages.READ_TITLE, "theme", "maintained")
    return page.with_facts(read="\n\n".join(parts))


async def project(ctx: Context, keys: Sequence[str]) -> dict[str, Read]:
    """Render the read for the board, from the facts on its page and never from anyone's prose."""
    page = (await files.pages(ctx.brain, [pages.READ])).get(pages.READ)
    if page is None:
        return {}
    draft = ctx.draft()
    read = Read(
        text=as_text("\n\n".join(page.facts.values())),
        tiles=await tiles(draft),
        summary=as_text(page.facts.get("read", "").partition("\n\n")[0]),
        findings=_answers(ctx, await yearnings.current(draft)),
    )
    return {"": read}


def _answers(ctx: Context, known: Mapping[str, Yearning]) -> tuple[Answer, ...]:
    answers = []
    for theme in THEMES:
        yearning = known.get(theme.key)
        if yearning is None or not yearning.answer:
            continue
        made_up = theme.rests_on_listings and bool(ctx.agent.settings.get("simulated"))
        confidence = None
        if not yearning.lacks and not made_up:
            # A yearning falls by steps, but a reader is never told more than the data supports.
            confidence = min(yearning.confidence, yearning.ceiling or yearning.confidence)
        simulated = made_up and not yearning.lacks
        answers.append(Answer(theme.key, theme.title, yearning.answer, confidence, simulated))
    return tuple(answers)
