"""The traits that a taste is made of: how each is measured, and how it is put into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

ACRE = 43_560
ACRE_PARTS = {
    ACRE / 10: "a tenth of an acre",
    ACRE / 8: "an eighth of an acre",
    ACRE / 6: "a sixth of an acre",
    ACRE / 5: "a fifth of an acre",
    ACRE / 4: "a quarter of an acre",
    ACRE / 3: "a third of an acre",
    ACRE / 2: "half an acre",
    ACRE: "an acre",
}
TYPE_NAMES = {
    "house": ("a house", "houses"),
    "condo": ("a condo", "condos"),
    "townhouse": ("a townhouse", "townhouses"),
    "multi_family": ("a multi-family home", "multi-family homes"),
    "manufactured": ("a manufactured home", "manufactured homes"),
    "land": ("bare land", "plots of land"),
}


@dataclass(frozen=True)
class Trait:
    """Each pair of phrases is for a low measure, then a high one; `{}` takes a shown measure."""

    prefers: tuple[str, str]
    counted: tuple[str, str]  # of homes under a cut, and of homes at it or over
    described: tuple[str, str]  # of one home under the market's median, and of one over it
    show: Callable[[float], str]
    grain: float  # the least difference that matters, so that a uniform market does not magnify trifles
    log: bool = False
    sign: int = 1  # -1 where more of the trait is less of its measure
    sway: float = 1.0  # how much it is expected to matter, before any reaction
    cuts: tuple[
        float, ...
    ] = ()  # round measures to count by; without them, rounded ones of the homes themselves
    digits: int = 2


def _counting(noun: str) -> Callable[[float], str]:
    return lambda number: f"{number:g} {noun}{'' if number == 1 else 's'}"


def _feet(sqft: float) -> str:
    return f"{sqft:,.0f} sq ft"


def _land(sqft: float) -> str:
    return ACRE_PARTS.get(sqft) or (
        _feet(sqft) if sqft < ACRE / 2 else _counting("acre")(round(sqft / ACRE, 2))
    )


def _miles(miles: float) -> str:
    return _counting("mile")(round(abs(miles), 1))


def _plain(number: float) -> str:
    return f"{number:g}"


def _number_of(noun: str, sway: float = 1.0) -> Trait:
    return Trait(
        (f"fewer {noun}s", f"more {noun}s"),
        ("have fewer than {}", "have at least {}"),
        ("{}, fewer than most", "{}, more than most"),
        _counting(noun),
        grain=0.5,
        sway=sway,
        digits=3,
    )


def _rating(noun: str, prefers: tuple[str, str], sway: float = 1.0) -> Trait:
    counted = (f"are rated under {{}} for {noun}", f"are rated {{}} or more for {noun}")
    described = (f"{noun} rated {{}}, lower than most", f"{noun} rated {{}}, higher than most")
    return Trait(prefers, counted, described, _plain, grain=0.5, sway=sway)


def _amenity(noun: str, sway: float) -> Trait:
    prefers = (f"homes with no {noun}", f"homes with a {noun}")
    return Trait(
        prefers,
        (f"have no {noun}", f"have a {noun}"),
        (f"no {noun}", f"has a {noun}"),
        _plain,
        0.3,
        sway=sway,
    )


def _side(low: str, high: str) -> Trait:
    return Trait(
        (f"the {low} side", f"the {high} side"),
        (f"are {low} of the market's centre", f"are {high} of the market's centre"),
        (f"{{}} {low} of the market's centre", f"{{}} {high} of the market's centre"),
        _miles,
        grain=0.5,
        sway=0.7,
        cuts=(0,),
    )


MEASURES: Mapping[str, Trait] = {
    "price": Trait(
        ("cheaper homes", "dearer homes"),
        ("ask under {}", "ask {} or more"),
        ("asks {}, less than most", "asks {}, more than most"),
        "${:,.0f}".format,
        grain=0.1,
        log=True,
    ),
    "lot": Trait(
        ("smaller lots", "larger lots"),
        ("are on less than {}", "are on {} or more"),
        ("a lot of {}, smaller than most", "a lot of {}, larger than most"),
        _land,
        grain=0.2,
        log=True,
        cuts=(
            1000,
            2000,
            3000,
            *ACRE_PARTS,
            *(ACRE * acres for acres in (2, 3, 5, 10, 20, 40, 80, 160)),
        ),
    ),
    "size": Trait(
        ("smaller homes", "larger homes"),
        ("are under {}", "are {} or more"),
        ("{}, smaller than most", "{}, larger than most"),
        _feet,
        grain=0.1,
        log=True,
    ),
    "beds": _number_of("bedroom"),
    "baths": _number_of("bathroom", 0.7),
    "age": Trait(
        ("older homes", "newer homes"),
        ("were built before {}", "were built in {} or later"),
        ("built in {}, older than most", "built in {}, newer than most"),
        _plain,
        grain=8,
        sign=-1,
        cuts=tuple(range(1800, 2100, 5)),
    ),
    "condition": _rating("condition", ("homes that need work", "homes in better condition")),
    "centre": Trait(
        ("homes near the centre", "homes further out"),
        ("are within {} of the market's centre", "are {} or more from the market's centre"),
        (
            "{} from the market's centre, closer than most",
            "{} from the market's centre, further out than most",
        ),
        _miles,
        grain=0.3,
        sign=-1,
        cuts=(0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50),
    ),
    "view": _rating("view", ("homes without much of a view", "homes with a view"), 0.7),
    "water": Trait(
        ("homes without water", "homes with water"),
        ("list no waterfront or water rights", "have waterfront or water rights"),
        ("lists no waterfront or water rights", "has waterfront or water rights"),
        _plain,
        grain=0.3,
        sway=0.7,
    ),
    "garage": _number_of("garage space", 0.7),
    "quality": _rating("build quality", ("plainer homes", "better-built homes"), 0.7),
    "floors": _number_of("floor", 0.5),
    "basement": _amenity("basement", 0.4),
    "fireplace": _amenity("fireplace", 0.4),
    "pool": _amenity("pool", 0.4),
    "north": _side("south", "north"),
    "east": _side("west", "east"),
}

# Traits of which a buyer may want neither the most nor the least.
PEAKED: Mapping[str, float] = {"size": 0.5, "beds": 0.2, "price": 0.15, "age": 0.15, "lot": 0.15}

# What a hint of +1 asks for. A hint of -1 asks for the opposite, and 0 says that the trait does not matter.
TRAITS: Mapping[str, str] = {
    name: trait.prefers[trait.sign > 0] for name, trait in MEASURES.items()
}
