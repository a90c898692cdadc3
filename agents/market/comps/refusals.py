"""Each way of having no estimate: a cause that anyone may read, and a remedy for an operator."""

from datetime import date

import numpy as np

from agents.market.comps.columns import Columns
from agents.market.comps.estimate import Estimate
from agents.market.comps.nearby import FEWEST_COMPS, MAX_DAYS
from brain.wiki.text import count

FEWEST_SALES = 15
WIDEST_RANGE = 3  # its top, as a multiple of its bottom


def too_few_sales(sales: Columns, land: bool, day: int) -> Estimate:
    """Say whether these sales are too few, too old, or lack their sizes."""
    noun = _sale_noun(land)
    size = _size_noun(land)
    recent = sales[sales.day >= day - MAX_DAYS]
    sized = int(np.isfinite(recent.size).sum())
    if len(recent) >= FEWEST_SALES:
        share = f"only {sized}" if sized else "none"
        return _refusal(
            f"This market's sales lack {size}s: of {count(len(recent), noun)} in three years, "
            f"{share} came with one, and an estimate needs {FEWEST_SALES}.",
            f"Import a file that gives each sale's {size}.",
        )
    if not len(sales):
        return _refusal(
            f"This market has no {noun}s on record. They come with a download of sold homes.",
            "Import recent sales.",
        )
    if not len(recent):
        return _refusal(
            f"This market's last {noun} was in {date.fromordinal(int(sales.day[-1])):%b %Y}, and "
            "sales over three years old are too old to go by.",
            "Import more recent sales.",
        )
    return _refusal(
        f"This market has {count(len(recent), noun)} from the last three years, and an estimate "
        f"needs {FEWEST_SALES}.",
        "Import more recent sales.",
    )


def too_few_trials(land: bool) -> Estimate:
    return _refusal(
        f"Too few of this market's {_sale_noun(land)}s are near and like one another to measure "
        "an estimate's error.",
        "Import more sales, with coordinates or a neighborhood or ZIP.",
    )


def too_few_comps(home: Columns, found: int, reach: float) -> Estimate:
    if np.isnan(home.size[0]):
        return _refusal(
            f"Its {_size_noun(home.land[0])} is missing or not believable.",
            "Import a file that gives it.",
        )
    if not home.located[0] and not home.area[0]:
        return _refusal(
            "Nothing says where it is.",
            "Import a file that gives its coordinates, neighborhood or ZIP.",
        )
    where = f"within {reach:.0f} miles" if home.located[0] else "in its area"
    verb = "is" if found == 1 else "are"
    return _refusal(
        f"There {verb} {count(found, 'sale')} of a like type and size {where} in the last three "
        f"years, and an estimate needs {FEWEST_COMPS}.",
        "Import recent sales from around it.",
    )


def too_wide(*, from_age: bool) -> Estimate:
    cause = "are too old" if from_age else "vary too much"
    return _refusal(
        f"The sales most like it {cause} to say what it is worth: the top of its range would be "
        f"more than {WIDEST_RANGE} times the bottom.",
        "Import more recent sales of homes like it.",
    )


def _refusal(reason: str, remedy: str) -> Estimate:
    return Estimate(None, None, None, reason, remedy=remedy)


def _sale_noun(land: bool) -> str:
    return "land sale" if land else "home sale"


def _size_noun(land: bool) -> str:
    return "lot size" if land else "floor area"
