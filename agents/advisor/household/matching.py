"""How a search fares against the market, and what to say when it finds nothing."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from agents.advisor.household.search import Search
from agents.board import criteria, fields
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.inventory import Inventory
from brain.wiki.text import count

AREAS_NAMED = 5
NONE_MEETS = "No home for sale meets all your musts."


def matches(search: Search, market: Inventory, viewpoint: Viewpoint) -> Sequence[Entry]:
    """List the homes on offer that break no must."""
    return market.meeting(search.musts, viewpoint)


def costliest(
    musts: Sequence[Criterion], market: Inventory, viewpoint: Viewpoint
) -> tuple[Criterion, int]:
    """Find the must that rules out the most homes, and how many would match without it."""

    def cost(must: Criterion) -> tuple[int, int]:
        others = [other for other in musts if other != must]
        without = len(market.meeting(others, viewpoint))
        return without, -len(market.meeting([must], viewpoint))

    worst = max(musts, key=cost)
    return worst, cost(worst)[0]


def unknown_areas(wanted: Sequence[Criterion], market: Inventory) -> list[str]:
    """Write a sentence for each area that the market lacks, with its nearest spelling."""
    names = [name for one in wanted if one.field == "area" for name in one.names]
    if not names or not market.homes:
        return []
    known = market.areas
    sentences = []
    for name in names:
        if name.casefold() in known:
            continue
        near = get_close_matches(name.casefold(), known, n=1, cutoff=0.7)
        near = near or [other for other in known if name.casefold() in other]
        if near:
            hint = f"Did you mean {known[near[0]]}?"
        else:
            sizes = Counter(home.area for home in market.on_offer if home.area)
            largest = [area for area, _ in sizes.most_common(AREAS_NAMED)]
            hint = f"A ZIP code works too, and its areas include {', '.join(largest)}."
            hint = hint if largest else ""
        sentences.append(f"The market has no area called {name}. {hint}".strip())
    return sentences


def problems(
    wanted: Sequence[Criterion], market: Inventory, viewpoint: Viewpoint, *, any_left: bool
) -> list[str]:
    """Say what is wrong with criteria: an unknown area, or musts that no home meets."""
    found = unknown_areas(wanted, market)
    if market.on_offer and not any_left:
        worst, freed = costliest([one for one in wanted if one.must], market, viewpoint)
        sentence = f"“{criteria.describe(worst)}” rules out the most"
        if freed:
            sentence += f": without it, {count(freed, 'home')} would"
        found.append(f"{NONE_MEETS} {sentence}.")
    return found


def warnings(search: Search, market: Inventory, viewpoint: Viewpoint) -> list[str]:
    any_left = bool(matches(search, market, viewpoint))
    return problems(search.criteria, market, viewpoint, any_left=any_left)


def cautions(search: Search, market: Inventory, viewpoint: Viewpoint) -> list[str]:
    """Add to the warnings what is worth saying once: criteria that no listing states."""
    found = warnings(search, market, viewpoint)
    for name in dict.fromkeys(one.field for one in search.criteria if not one.is_strict):
        field = fields.field(name)
        values = (field.read(home, viewpoint) for home in market.on_offer)
        if market.on_offer and all(value is None for value in values):
            found.append(
                f"No listing here states “{field.label}”, so that rules no home in or out."
            )
    return found


def may_be_gone(homes: Sequence[Entry]) -> int:
    """Count the homes on offer that a later file lacked, or that have not been seen lately."""
    return sum(home.status != "for_sale" or bool(home.missing_from) for home in homes)


def though(doubtful: int) -> str:
    """Write what follows a count of homes, if any of them may be gone."""
    return f", though {doubtful:,} may be gone" if doubtful else ""


def outlook(search: Search, market: Inventory, viewpoint: Viewpoint) -> str:
    """Say how many homes a search leaves, and anything that is wrong with it."""
    left = matches(search, market, viewpoint)
    verb = "meets" if len(left) == 1 else "meet"
    doubt = though(may_be_gone(left))
    tally = [f"{count(len(left), 'home')} for sale {verb} your musts{doubt}."] if left else []
    return " ".join([*tally, *cautions(search, market, viewpoint)])
