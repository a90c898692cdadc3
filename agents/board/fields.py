"""The one table of a home's fields. Criteria, sorting, cards, comparisons and CSV all read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from typing import Literal

from agents.board import places
from agents.board.entry import Entry
from agents.board.financing import Financing, monthly_total
from agents.board.phrases import SQFT_PER_ACRE, money, noun
from agents.board.places import Place
from agents.errors import BadInput
from brain.wiki.text import clip, one_line
from connectors.records import MortgageRate

Unit = Literal["dollars", "number", "year", "yes_no", "names", "text"]
Value = bool | int | float | str
MILES = "miles:"
NOT_STATED = "not stated"


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """What a field needs besides the home: the day, and a household's places and financing."""

    today: date
    places: tuple[Place, ...] = ()
    financing: Financing = Financing()  # noqa: RUF009 - it is frozen
    market_rate: MortgageRate | None = None  # the current one, where the market publishes it

    def place(self, name: str) -> Place | None:
        wanted = name.casefold()
        return next((place for place in self.places if place.name.casefold() == wanted), None)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str  # as a column or a form calls it
    unit: Unit
    read: Callable[[Entry, Viewpoint], Value | None]
    amount: Callable[[float], str] = "{:,g}".format  # a figure with its unit: "3 bedrooms"
    sentence: str = "{}"  # says an amount, or a bound on it, of a home: "HOA fee of {}"
    zero: str | None = None  # what to say instead of an amount of nothing: "No HOA fee"
    nothing: str = "none"  # the same, in a cell
    most: float = 10**10  # a larger figure in a criterion is a slip
    strict: bool = False  # whether a home that does not state it fails a must, other than !=

    def show(self, value: Value | None) -> str:
        """Write a value for a cell whose column or row has the label."""
        if value is None:
            return NOT_STATED
        if isinstance(value, str):
            return noun(value) if self.name == "type" else value
        is_nothing = self.zero and value == 0 and self.unit != "yes_no"
        return self.nothing if is_nothing else self.amount(value)

    def say(self, value: Value | None) -> str:
        """Write a value as a phrase that stands alone, such as "HOA fee of $300 a month"."""
        if value is None:
            return f"{self.label} {NOT_STATED}"
        if self.zero and not value:
            return self.zero
        return capitalized(self.sentence.format(self.show(value)))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def lowered(phrase: str) -> str:
    """Fit a label or a phrase into a sentence. "HOA" keeps its capitals."""
    return phrase if phrase[:2].isupper() else phrase[:1].lower() + phrase[1:]


def _counted(unit: str) -> Callable[[float], str]:
    def amount(value: float) -> str:
        figure = f"{value:,.2f}".rstrip("0").rstrip(".")
        return f"{figure} {unit}" if figure == "1" else f"{figure} {unit}s"

    return amount


def _a_month(dollars: float) -> str:
    return f"{money(dollars)} a month"


def _stated(name: str) -> Callable[[Entry, Viewpoint], Value | None]:
    return lambda home, _: getattr(home, name)


def _feature(name: str) -> Callable[[Entry, Viewpoint], Value | None]:
    return lambda home, _: home.features.get(name)


def _yes_no(name: str, label: str, yes: str, no: str) -> Field:
    def read(home: Entry, _: Viewpoint) -> bool | None:
        return home.features[name] > 0 if name in home.features else None

    return Field(name, label, "yes_no", read, lambda has: "yes" if has else "no", yes, no, most=1)


def _monthly(home: Entry, viewpoint: Viewpoint) -> int | None:
    return monthly_total(home, viewpoint.financing, viewpoint.market_rate)


def _acres(home: Entry, _: Viewpoint) -> float | None:
    # Lots are stored in whole square feet, and the rounding keeps 0.23 acres from being 0.22999.
    return round(home.lot_sqft / SQFT_PER_ACRE, 4) if home.lot_sqft else None


def _per_sqft(home: Entry, _: Viewpoint) -> int | None:
    return round(home.ask / home.sqft) if home.ask and home.sqft else None


def days_listed(home: Entry, viewpoint: Viewpoint) -> int | None:
    """Count to today while it is for sale, and otherwise to the day on which it was last seen."""
    if not home.listed_on or home.status in ("sold", "off_market"):
        return None
    until = viewpoint.today
    if home.status != "for_sale" and home.seen_on:
        until = date.fromisoformat(home.seen_on)
    return max((until - date.fromisoformat(home.listed_on)).days, 0)


def cut(home: Entry) -> int | None:
    """Give the dollars off its first known ask."""
    return max((home.original_ask or 0) - home.ask, 0) if home.ask else None


_SQFT = "{:,.0f} sq ft".format
_TABLE = (
    Field("ask", "Asking price", "dollars", _stated("ask"), money, "asking {}", strict=True),
    Field("monthly", "Monthly cost", "dollars", _monthly, _a_month, "{} in all"),
    Field("hoa", "HOA fee", "dollars", _stated("hoa"), _a_month, "HOA fee of {}", "No HOA fee"),
    Field("beds", "Bedrooms", "number", _stated("beds"), _counted("bedroom"), most=50, strict=True),
    Field("baths", "Bathrooms", "number", _stated("baths"), _counted("bathroom"), most=50),
    Field("sqft", "Living space", "number", _stated("sqft"), _SQFT, most=10**6),
    Field("acres", "Lot size", "number", _acres, _counted("acre"), most=10**6, strict=True),
    Field(
        "year_built",
        "Year built",
        "year",
        _stated("year_built"),
        "{:.0f}".format,
        "built {}",
        most=2999,
    ),
    Field("floors", "Floors", "number", _feature("floors"), _counted("floor"), most=200),
    Field(
        "garage",
        "Garage",
        "number",
        _feature("garage"),
        _counted("car"),
        "garage for {}",
        "No garage",
        most=100,
    ),
    _yes_no("pool", "Pool", "has a pool", "No pool"),
    Field("type", "Type of home", "names", _stated("type"), strict=True),
    Field("area", "Neighborhood", "names", _stated("area"), sentence="in {}", strict=True),
    Field(
        "days_listed",
        "Days listed",
        "number",
        days_listed,
        _counted("day"),
        "listed for {}",
        most=10**5,
    ),
    Field(
        "cut",
        "Price cut",
        "dollars",
        lambda home, _: cut(home),
        money,
        "cut by {}",
        "No price cut",
        nothing="none seen",  # it may have been cut before the market first saw it
    ),
    Field("per_sqft", "Price per sq ft", "dollars", _per_sqft, money, "{} per sq ft"),
    Field(
        "fireplaces",
        "Fireplaces",
        "number",
        _feature("fireplaces"),
        _counted("fireplace"),
        zero="No fireplace",
        most=50,
    ),
    Field(
        "basement",
        "Basement",
        "number",
        _feature("basement_sqft"),
        _SQFT,
        "basement of {}",
        "No basement",
        most=10**6,
    ),
    _yes_no("waterfront", "Waterfront", "on the water", "Not on the water"),
    _yes_no("irrigation_rights", "Water rights", "has water rights", "No water rights"),
    Field(
        "condition",
        "Condition",
        "number",
        _feature("condition"),
        sentence="condition rated {}",
        most=100,
    ),
    Field(
        "quality",
        "Build quality",
        "number",
        _feature("quality"),
        sentence="build quality rated {}",
        most=100,
    ),
    Field(
        "view",
        "View",
        "number",
        _feature("view"),
        sentence="view rated {}",
        zero="No view",
        most=100,
    ),
    Field("text", "Description", "text", _stated("description")),
)
FIELDS: Mapping[str, Field] = {field.name: field for field in _TABLE}
_OTHER_NAMES = {
    "price": "ask",
    "budget": "ask",
    "bedrooms": "beds",
    "min_beds": "beds",
    "bathrooms": "baths",
    "size": "sqft",
    "lot": "acres",
    "min_acres": "acres",
    "year": "year_built",
    "types": "type",
    "areas": "area",
    "neighborhood": "area",
    "days": "days_listed",
    "description": "text",
}
NAMES = ", ".join([*FIELDS, f"{MILES}PLACE"])


def distance(place_name: str) -> Field:
    """Make the field `miles:PLACE`. It is unknown from a viewpoint that lacks the place."""

    def read(home: Entry, viewpoint: Viewpoint) -> float | None:
        place = viewpoint.place(place_name)
        return places.miles(home, place) if place else None

    sentence = f"{{}} from {place_name} in a straight line"
    label = f"Miles to {place_name}"
    return Field(MILES + place_name, label, "number", read, _counted("mile"), sentence, most=13_000)


def field(name: str) -> Field:
    """Find a field by its name, in any case. A name that is none is refused with the list."""
    typed = one_line(name)
    prefix, _, place_name = typed.partition(":")
    if prefix.strip().lower() == "miles" and places.is_name(place_name.strip()):
        return distance(place_name.strip())
    key = typed.lower().replace("-", "_").replace(" ", "_")
    key = _OTHER_NAMES.get(key, key)
    if key in FIELDS:
        return FIELDS[key]
    near = get_close_matches(key[:40], FIELDS, n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise BadInput(f"{clip(typed, 40)!r} is not a field.{hint} The fields: {NAMES}.")


def known_field(name: str, viewpoint: Viewpoint) -> Field:
    """Find a field, refusing a distance to a place that this viewpoint does not have."""
    found = field(name)
    if not found.name.startswith(MILES):
        return found
    wanted = found.name.removeprefix(MILES)
    if place := viewpoint.place(wanted):
        return distance(place.name)
    names = ", ".join(place.name for place in viewpoint.places)
    hint = f"The places: {names}." if names else f"Add it first, like {places.EXAMPLE}."
    raise BadInput(f"There is no place called {wanted!r}. {hint}")


def every_field(viewpoint: Viewpoint) -> list[Field]:
    """List the table, with a distance for each of the viewpoint's places."""
    return [*FIELDS.values(), *(distance(place.name) for place in viewpoint.places)]
