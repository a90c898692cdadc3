"""Homes as arrays, in which a value that is missing or impossible is NaN."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from agents.market.homes import Home
from connectors.records import FEATURES

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_SHORTEST_ESCROW = 14  # days
LOWEST_PRICE = 1_000
HIGHEST_PRICE = 2_000_000_000
_PLAUSIBLE = {
    "sqft": (150, 40_000),
    "lot_sqft": (200, 5e9),
    "beds": (0, 20),
    "baths": (0.25, 20),
    "year_built": (1600, 2200),
}
_PLAUSIBLE_FEATURES = {
    "year_remodeled": (1600, 2200),
    "floors": (0.5, 6),
    "garage": (0, 12),
    "fireplaces": (0, 12),
}


@dataclass(frozen=True, slots=True)
class Columns:
    homes: NDArray[np.object_]
    key: NDArray[np.int64]  # hashed: good for telling homes apart, never for ordering them
    area: NDArray[np.object_]  # "" where unknown
    type: NDArray[np.str_]  # "" where unknown
    price: Floats
    day: Floats  # the sale date's ordinal
    lat: Floats
    lon: Floats
    size: Floats  # square feet: of the lot for land, and of the floor for anything else
    # `_PLAUSIBLE` and FEATURES, and `remodeled_after`, in years from when it was built.
    traits: Mapping[str, Floats]

    def __len__(self) -> int:
        return len(self.homes)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Columns":
        return Columns(
            self.homes[rows],
            self.key[rows],
            self.area[rows],
            self.type[rows],
            self.price[rows],
            self.day[rows],
            self.lat[rows],
            self.lon[rows],
            self.size[rows],
            {name: values[rows] for name, values in self.traits.items()},
        )

    @property
    def land(self) -> Mask:
        return np.asarray(self.type == "land")

    @property
    def zip_or_town(self) -> NDArray[np.object_]:
        return np.array([home.zip_or_town or "" for home in self.homes], dtype=object)

    @property
    def assessed(self) -> Floats:
        return within([home.assessed for home in self.homes], LOWEST_PRICE, HIGHEST_PRICE)

    @property
    def assessed_year(self) -> Floats:
        return np.array([home.assessed_year for home in self.homes], dtype=float)

    @property
    def year(self) -> Floats:
        """Of the sale."""
        return np.array([home.sold_on and home.sold_on.year for home in self.homes], dtype=float)

    @property
    def located(self) -> Mask:
        return np.isfinite(self.lat)


def in_order(sales: Iterable[Home]) -> list[Home]:
    """The dated, priced sales, oldest first, in an order that does not depend on the one given."""
    usable = [
        home
        for home in sales
        if home.sold_on and LOWEST_PRICE <= (home.price or 0) <= HIGHEST_PRICE
    ]
    return sorted(usable, key=attrgetter("sold_on", "key", "price"))


def columns(homes: Sequence[Home]) -> Columns:
    traits = {
        name: within(list(map(attrgetter(name), homes)), *limits)
        for name, limits in _PLAUSIBLE.items()
    }
    features = [home.features for home in homes]
    present = set[str]().union(*features)
    for name in FEATURES:
        values = (
            [of_home.get(name) for of_home in features]
            if name in present
            else np.full(len(homes), np.nan)
        )
        traits[name] = within(values, *_PLAUSIBLE_FEATURES.get(name, (0, 20_000)))
    # Where a file describes its homes closely, a blank remodel year means never.
    described = np.array([bool(of_home) for of_home in features], dtype=bool)
    remodeled_after = np.fmax(traits["year_remodeled"] - traits["year_built"], 0)
    traits["remodeled_after"] = np.where(described, remodeled_after, np.nan)

    lat = within([home.lat for home in homes], -90, 90)
    lon = within([home.lon for home in homes], -180, 180)
    nowhere = np.isnan(lat + lon) | ((lat == 0) & (lon == 0))
    lat[nowhere] = np.nan
    lon[nowhere] = np.nan
    types = np.array(
        [home.type if home.type and home.type != "other" else "" for home in homes], dtype=str
    )
    return Columns(
        homes=np.fromiter(homes, dtype=object, count=len(homes)),
        key=np.array([hash(home.key) for home in homes], dtype=np.int64),
        area=np.array([home.area or "" for home in homes], dtype=object),
        type=types,
        price=within([home.price for home in homes], LOWEST_PRICE, HIGHEST_PRICE),
        day=np.array(
            [home.sold_on.toordinal() if home.sold_on else np.nan for home in homes], dtype=float
        ),
        lat=lat,
        lon=lon,
        size=np.where(types == "land", traits["lot_sqft"], traits["sqft"]),
        traits=traits,
    )


def within(values: Sequence[float | None] | Floats, low: float, high: float) -> Floats:
    array = np.array(values, dtype=float)
    return np.where((array >= low) & (array <= high), array, np.nan)


def include_escrow(waits: Floats) -> bool:
    """Say whether these days to sell run to closing. An MLS's days on market stop at contract."""
    days = known(waits)
    return not len(days) or bool(np.mean(days < _SHORTEST_ESCROW) < 0.1)


def known(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def groups(labels: Iterable[str | None]) -> dict[str, Ints]:
    """The rows that bear each label, by label. Blank ones are left out."""
    rows: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        if label:
            rows.setdefault(label, []).append(row)
    return {label: np.array(rows[label], dtype=np.intp) for label in sorted(rows)}


def spread(values: Floats) -> float:
    """A standard deviation that junk cannot inflate."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))


def credible(price: Floats, size: Floats) -> Mask:
    """False where the price per square foot is so odd that it is a typo or a nominal transfer."""
    rate = np.log(price / size)
    if not len(known(rate)):
        return np.zeros(len(rate), dtype=bool)
    return np.asarray(np.abs(rate - np.median(known(rate))) <= max(5 * spread(known(rate)), 1.5))
