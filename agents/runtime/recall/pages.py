"""Finding pages: the ranking by words, blended with the ranking by meaning."""

from collections import defaultdict

from agents.config import Search
from agents.runtime.recall import meaning, vocabulary
from agents.runtime.recall.meaning import Embed
from brain import vectors
from brain.brain import Brain
from brain.wiki import search
from brain.wiki.page import Page
from brain.wiki.search import Hit
from brain.wiki.text import as_text

FUSION = 20  # in reciprocal rank fusion: the larger, the less a first place stands out


async def find_pages(
    brain: Brain,
    settings: Search,
    text: str,
    limit: int,
    *,
    history: bool = True,
    as_you_type: bool = False,
) -> list[Hit]:
    """Find the best pages. With `history`, retired claims follow them."""
    terms = vocabulary.terms_of(text, is_unfinished=as_you_type)
    hits = await search.pages(brain, terms, limit, history=history)
    embed = await meaning.embedder(settings) if terms and not as_you_type else None
    if embed is None:
        return hits

    by_words = [hit for hit in hits if not hit.retired]
    by_meaning = (await _nearest(brain, settings, embed, text))[:limit]
    shown = [*await search.at_paths(brain, by_meaning, terms), *by_words]
    found = {hit.path: hit for hit in shown}
    # The words lead if some page has them all, and otherwise the meaning does.
    words_weight = 1.1 if any(hit.exact for hit in hits) else 0.5
    scores: dict[str, float] = defaultdict(float)
    for place, hit in enumerate(by_words):
        scores[hit.path] += words_weight / (FUSION + place)
    for place, path in enumerate(path for path in by_meaning if path in found):
        scores[path] += 1 / (FUSION + place)
    ranked = sorted(found.values(), key=lambda hit: -scores[hit.path])
    retired = [hit for hit in hits if hit.retired][: limit // 3]
    return ranked[: limit - len(retired)] + retired


async def _nearest(brain: Brain, settings: Search, embed: Embed, text: str) -> list[str]:
    """List the paths of the pages that are near a text in meaning, nearest first."""
    model = settings.model
    due = await vectors.due_pages(brain, model, settings.pages_per_search)
    made = await meaning.vectors_of(embed, {one.path: _gist(one.title, one.content) for one in due})
    await vectors.store(brain, made, {one.path: one.version for one in due})
    near = await meaning.nearness(embed, text, await vectors.under(brain, "wiki/", model))
    close = [path for path in near if near[path] >= meaning.NEAR_ENOUGH]
    return sorted(close, key=lambda path: -near[path])


def _gist(title: str, content: str) -> str:
    page = Page.parse(content)
    quoted_first = sorted(page.facts.values(), key=lambda text: "\n> " not in text)
    return as_text("\n".join([title, page.prose, *quoted_first]))
