"""How each field of the table is learned. A field with no row here is learned by the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass

from agents.board import fields
from agents.board.fields import FIELDS, MILES


@dataclass(frozen=True)
class Trait:
    less: str  # what someone who wants less of it prefers
    more: str
    grain: float = 0.5  # the least difference that matters, so that trifles are not magnified
    sway: float = 0.5  # how much it is expected to matter, before any reaction
    knee: float | None = None  # above this, it is ratios that count rather than differences
    peak: float = 0.0  # the sway of wanting neither the most nor the least of it
    wants_more: float = 0.8  # the share of those who object to it that want more of it
    unstated: float | None = None  # what a blank most likely means, if not the average
    cuts: tuple[float, ...] = ()  # round figures to count by; by default, those of the homes


_ACRES = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1, 2, 3, 5, 10, 20, 40, 80, 160)
_FEES = (0, 25, 50, 100, 150, 200, 250, 300, 400, 500, 600, 750, 1000, 1500, 2000)
_MILES = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)
_YEARS = tuple(range(1800, 2100, 5))
# fmt: off
_TRAITS: Mapping[str, Trait] = {
    "ask": Trait("lower-priced homes", "pricier homes", 0.1, 1.0, 1, 0.15, wants_more=0.02),
    "monthly": Trait("a lower monthly cost", "a higher monthly cost", 0.1, 0.3, 1, wants_more=0),
    "hoa": Trait("lower HOA fees", "homes with an HOA", 0.3, 0.8, 50, 0, 0, unstated=0, cuts=_FEES),
    "beds": Trait("fewer bedrooms", "more bedrooms", sway=1.0, peak=0.2),
    "baths": Trait("fewer bathrooms", "more bathrooms", sway=0.7, wants_more=0.9),
    "sqft": Trait("smaller homes", "larger homes", 0.1, 1.0, 1, 0.5, wants_more=0.65),
    "acres": Trait("smaller lots", "larger lots", 0.2, 1.0, 0.001, 0.15, 0.65, cuts=_ACRES),
    "year_built": Trait("older homes", "newer homes", 8, 1.0, None, 0.15, 0.65, cuts=_YEARS),
    "floors": Trait("fewer floors", "more floors", wants_more=0.3),
    "garage": Trait("less garage space", "more garage space", sway=0.7, wants_more=0.95),
    "pool": Trait("homes without a pool", "homes with a pool", 0.3, 0.4, wants_more=0.5),
    "days_listed": Trait("fresh listings", "older listings", 0.3, 0.3, 7, wants_more=0.1),
    "cut": Trait("homes with no price cut", "homes with a price cut", 0.3, 0.3, 5000),
    "per_sqft": Trait("more space for the money", "a higher price per sq ft", 0.1, 0.3, 1, 0, 0),
    "fireplaces": Trait("homes without a fireplace", "homes with a fireplace", sway=0.4),
    "basement": Trait("less basement", "more basement", 0.3, 0.4, 200),
    "waterfront": Trait("homes away from the water", "homes on the water", 0.3, 0.7),
    "irrigation_rights": Trait("homes without water rights", "homes with water rights", 0.3, 0.7),
    "condition": Trait("homes that need work", "homes in better condition", sway=1.0),
    "quality": Trait("plainer homes", "better-built homes", sway=0.7),
    "view": Trait("homes without much of a view", "homes with a view", sway=0.7),
}
# fmt: on
FIGURES = tuple(name for name, field in FIELDS.items() if field.unit not in ("names", "text"))
# These follow from the others or from the calendar, and would only share their credit.
ONLY_IF_NAMED = frozenset({"monthly", "per_sqft", "days_listed", "cut"})

# Where a home lies helps to rank it. These are nobody's words, so they are never spoken.
POSITIONS: Mapping[str, Trait] = {
    "position:north": Trait("", "", sway=0.7),
    "position:east": Trait("", "", sway=0.7),
    "position:out": Trait("", "", grain=0.3, sway=1.0),
}


def trait(name: str) -> Trait:
    """Find how a field, or one of POSITIONS, is learned."""
    if name.startswith(MILES):
        place = name.removeprefix(MILES)
        near = f"homes closer to {place}"
        return Trait(near, f"homes farther from {place}", 0.1, 1.2, 3, wants_more=0, cuts=_MILES)
    if known := _TRAITS.get(name) or POSITIONS.get(name):
        return known
    label = fields.field(name).label.lower()
    return Trait(f"a lower {label}", f"a higher {label}")
