"""Reading what is typed for `set` and `add` into a change to a household's search."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypedDict

from agents.advisor.household import addresses
from agents.advisor.household.search import PLACE, TERMS, Change, Search, drop_names
from agents.board import criteria, fields, places
from agents.board.criteria import Criterion
from agents.board.financing import Financing
from agents.board.inventory import Inventory
from agents.board.places import Place
from agents.errors import BadInput
from brain.wiki.text import clip, one_line
from connectors.readers.values import amount

MAX_CRITERIA = 50
MAX_PLACES = 10
# The five limits, which have flags of their own: the must that each stands for.
LIMITS = {
    "budget": ("ask", "<="),
    "min_beds": ("beds", ">="),
    "min_acres": ("acres", ">="),
    "types": ("type", "="),
    "areas": ("area", "="),
}

Figure = int | float | str
Texts = str | Sequence[str]


class Wishes(TypedDict, total=False):
    """What was typed. None leaves a thing as it is; zero, `any` or an empty list lifts a limit."""

    budget: Figure | None
    min_beds: Figure | None
    min_acres: Figure | None
    types: Texts | None
    areas: Texts | None
    must: Texts | None
    prefer: Texts | None
    drop: Texts | None
    places: Texts | None  # each NAME=LAT,LON or NAME=ADDRESS
    down: Figure | None  # dollars, or a percent such as "20%"
    rate: Figure | None
    years: Figure | None
    tax_rate: Figure | None
    insurance: Figure | None
    mortgage_insurance: Figure | None


def listed(texts: Texts | None) -> list[str]:
    """Take one text, or a number such as a ZIP code, as a list of one."""
    if isinstance(texts, str | int | float):
        return [str(texts)]
    return [str(text) for text in texts or ()]


def from_limits(given: Mapping[str, Any]) -> Change:
    """Turn the five limits into musts. A format-1 brain stores its limits under the same names."""
    add = []
    drop = []
    for name, value in given.items():
        field, op = LIMITS[name]
        if op == "=":
            names = [text.strip() for text in listed(value)]
            if field == "type":
                names = [part.strip() for text in names for part in text.split(",")]
            if names := [text for text in names if text and text.lower() != "any"]:
                add.append(criteria.of_names(field, op, names))
            else:
                drop.append(field)
        elif number := _figure(name, value or 0, fields.field(field).most):
            add.append(Criterion(field, op, number))
        else:
            drop.append(field + op)
    return Change(add=tuple(add), drop=tuple(drop))


def as_limits(search: Search) -> dict[str, Any]:
    """Give those of a search's musts that are among the five limits, by the limit's name."""
    names = {pair: name for name, pair in LIMITS.items()}
    return {
        names[must.field, must.op]: list(must.names) or must.value
        for must in search.musts
        if (must.field, must.op) in names
    }


def _figure(name: str, given: Figure, most: float, least: float = 0) -> int | float:
    flag = name.replace("_", "-")
    try:
        if not isinstance(given, int | float):
            in_dollars = name in ("budget", "down", "insurance")
            given = amount(str(given)) if in_dollars else float(str(given).strip(" %"))
    except ValueError:
        raise BadInput(f"{flag} should be a number, not {clip(str(given), 40)!r}.") from None
    if not least <= given <= most:
        raise BadInput(f"{flag} should be from {least:,} to {most:,}, not {clip(str(given), 20)}.")
    return int(given) if given == int(given) else given


def _financing(wishes: Wishes) -> Financing:
    def term(name: str, most: float, least: float = 0) -> float | None:
        given: Any = wishes.get(name)
        return None if given is None else _figure(name, given, most, least)

    def whole(number: float | None) -> int | None:
        return None if number is None else round(number)

    typed_down = str(wishes.get("down")).strip()
    is_percent = typed_down.endswith("%")
    down = None if is_percent else term("down", 10**10)
    rate = term("rate", 30)
    if down and down <= 100:
        raise BadInput(
            f"down is in dollars, like $90k, or a percent with its sign, like {down:g}%."
        )
    if rate and rate < 0.5:
        raise BadInput(f"rate is in percent, like 6.5. {rate:g} looks like a fraction.")
    return Financing(
        down=whole(down),
        down_percent=_figure("down_percent", typed_down, 100) if is_percent else None,
        rate=rate,
        years=whole(term("years", 50, 1)),
        tax_rate=term("tax_rate", 10),
        insurance=whole(term("insurance", 10**6)),
        mortgage_insurance=term("mortgage_insurance", 5),
    )


def locate(text: str, market: Inventory) -> Place:
    """Read `NAME=LAT,LON`, or `NAME=ADDRESS` for one that the market or a geocoder has found."""
    name, where = places.split(text)
    found = (
        places.at_point(name, where)
        or market.geocoded.get(where)
        or addresses.of_a_home(where, market)
        or f"The market does not know where {clip(where, 80)!r} is."
    )
    if isinstance(found, Place):
        return replace(found, name=name)
    raise BadInput(
        f"{found} Give its latitude and longitude, which a map shows if you right-click it: "
        f"{places.EXAMPLE}."
    )


def addresses_in(wishes: Wishes) -> list[str]:
    return [places.split(text)[1] for text in listed(wishes.get("places"))]


def _drop(text: str, search: Search) -> str:
    """Spell a drop as a change stores it."""
    typed = one_line(text)
    if typed.lower().replace("-", "_") in TERMS:
        return typed.lower().replace("-", "_")
    if place := search.viewpoint(date.min).place(typed.removeprefix(PLACE)):
        return PLACE + place.name
    if typed.startswith(PLACE):
        raise BadInput(f"There is no place called {clip(typed.removeprefix(PLACE), 40)!r}.")
    if not any(sign in typed for sign in "<>=~"):
        return fields.field(typed).name
    exact = str(criteria.parse(typed))
    if not any(exact.casefold() in drop_names(criterion) for criterion in search.criteria):
        raise BadInput(f"{clip(typed, 80)} is not one of the criteria, so it cannot be dropped.")
    return exact


def read(wishes: Wishes, search: Search, market: Inventory) -> Change:
    """Check what was typed against the search as it stands, and make it one change."""
    for name in wishes.keys() - Wishes.__annotations__.keys():
        raise BadInput(f"A search has no {name!r}. It has {', '.join(Wishes.__annotations__)}.")
    given = {name: wishes.get(name) for name in LIMITS}
    limits = from_limits({name: value for name, value in given.items() if value is not None})
    change = Change(
        add=(
            *limits.add,
            *(criteria.parse(text) for text in listed(wishes.get("must"))),
            *(criteria.parse(text, must=False) for text in listed(wishes.get("prefer"))),
        ),
        drop=(*limits.drop, *(_drop(text, search) for text in listed(wishes.get("drop")))),
        places=tuple(locate(text, market) for text in listed(wishes.get("places"))),
        financing=_financing(wishes),
    )
    return checked(change, search)


def checked(change: Change, search: Search) -> Change:
    """Refuse a distance to no place, or a search too long. Each place is spelled as named."""
    changed = search.after(change)
    if len(changed.criteria) > MAX_CRITERIA or len(changed.places) > MAX_PLACES:
        raise BadInput(f"A search has {MAX_CRITERIA} criteria and {MAX_PLACES} places at most.")
    viewpoint = changed.viewpoint(date.min)
    add = [replace(new, field=fields.known_field(new.field, viewpoint).name) for new in change.add]
    return replace(change, add=tuple(add))
