"""A home's two prices, as the market stores them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import orjson

from agents.board.briefing import ComparableSale, ValueFactor
from agents.market.comps.estimate import Comp, Estimate, LikelyPrice
from agents.market.tables import APPRAISALS
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.serialize import from_json

_LISTS = ("comps", "factors")


@dataclass(frozen=True, slots=True)
class Appraisal:
    listing: str
    estimate: int | None  # from comps, with its 80% range
    low: int | None
    high: int | None
    reason: str  # what the estimate rests on, or why there is none
    caution: str | None  # what to know before the estimate, such as that the sales are old
    comps: tuple[ComparableSale, ...]  # the most alike first
    factors: tuple[ValueFactor, ...]
    likely: int | None  # what it will probably sell for, with its 80% range
    likely_low: int | None
    likely_high: int | None
    likely_sales: int  # how many that goes by; with none, it is the ask and its range is assumed
    likely_reason: str | None


def of(listing: str, estimate: Estimate, likely: LikelyPrice | None) -> Appraisal:
    return Appraisal(
        listing=listing,
        estimate=estimate.value,
        low=estimate.low,
        high=estimate.high,
        reason=estimate.reason,
        caution=estimate.caution,
        comps=tuple(map(_comparable, estimate.comps)),
        factors=estimate.factors,
        likely=likely.price if likely else None,
        likely_low=likely.low if likely else None,
        likely_high=likely.high if likely else None,
        likely_sales=likely.sales if likely else 0,
        likely_reason=likely.reason if likely else None,
    )


def to_row(appraisal: Appraisal, basis: str) -> Row:
    """Give its row of `appraisals`. The basis is a digest of what was known of the home."""
    row = {field.name: getattr(appraisal, field.name) for field in fields(Appraisal)}
    lists = {name: orjson.dumps(row[name]).decode() for name in _LISTS}
    return row | lists | {"basis": basis}


async def load(brain: Brain, listings: Iterable[str]) -> dict[str, Appraisal]:
    rows = await APPRAISALS.load(brain.db, listings)
    return {listing: _from_row(row) for listing, row in rows.items()}


async def bases(brain: Brain, listings: Iterable[str]) -> dict[str, str]:
    sql = f"SELECT listing, basis FROM appraisals WHERE listing {AMONG}"
    return {row["listing"]: row["basis"] for row in await among(brain.db, sql, listings)}


def _from_row(row: Row) -> Appraisal:
    lists = {name: orjson.loads(row[name]) for name in _LISTS}
    return from_json(Appraisal, row | lists | {"likely_sales": row["likely_sales"] or 0})


def _comparable(comp: Comp) -> ComparableSale:
    home = comp.home
    return ComparableSale(
        listing=home.key,
        title=home.title,
        price=home.price or 0,
        sold_on=str(home.sold_on),
        adjusted_price=comp.adjusted_price,
        page=home.page,
        miles=comp.miles,
        lat=home.lat,
        lon=home.lon,
        beds=home.beds,
        baths=home.baths,
        sqft=home.sqft,
    )
