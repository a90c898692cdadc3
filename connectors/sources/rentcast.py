"""Listings and recorded sales in the market's ZIPs, from RentCast, within a monthly cap."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from pydantic import Field

from connectors.cells import counted, iso_day, number
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import BaseAddress, Options, secret
from connectors.paying import MONTH_DAYS, MonthlyCap
from connectors.readers.transfers import is_too_low_an_ask
from connectors.records import Harvest, Listing, Notes, Sale, Skipped
from connectors.services.rentcast import KEY, Api, Found
from connectors.source import Source
from connectors.target import Target

FREE_PLAN_CALLS = 50
SALES_EVERY_DAYS = 7
RECHECK_DAYS = 120  # sales reach RentCast weeks late
# So that the cap lasts the month: calls are earned daily at the first share of it, and a sweep
# may run ahead of what has been earned by the second.
_EARNED_SHARE = 0.75
_AHEAD_SHARE = 0.2


class RentCastOptions(Options):
    url: BaseAddress = "https://api.rentcast.io/v1"
    calls_per_month: int = Field(FREE_PLAN_CALLS, ge=0)
    sales_days: int = Field(730, ge=0, le=3650)  # how far back the first fetch goes; 0 is none


@dataclass
class _Searches:
    """One sweep's, by ZIP."""

    for_sale: dict[str, Found] = field(default_factory=dict)
    sold: dict[str, Found] = field(default_factory=dict)
    notes: Notes = field(default_factory=dict)


class RentCast(Source[RentCastOptions]):
    name = "rentcast"
    tier = 1
    gives = "listings and sales"
    yields = "listings"
    credit = "RentCast"
    stale_days = 14
    is_daily_news = True
    options_type = RentCastOptions

    def needs(self) -> str | None:
        if secret(KEY):
            return None
        return f"Set {KEY} to a key from RentCast, whose free plan is enough for a ZIP or two."

    def is_saving_calls(self, target: Target) -> bool:
        return self._calls_ahead(target) > self.options.calls_per_month * _AHEAD_SHARE

    async def fetch(self, client: Client, target: Target) -> Harvest:
        self.check_needs()
        if not target.zips:
            raise SourceFailed("There is nowhere to search. Give the market its ZIP codes.")
        searches = _Searches()
        warnings = []
        calls_before = client.calls
        try:
            await self._search(client, target, searches)
        except SourceFailed as error:
            paid_for = [*searches.for_sale.values(), *searches.sold.values()]
            if not any(found.homes for found in paid_for):
                raise
            warnings.append(f"The fetch was cut short: {error}")
        finally:
            ahead = self._calls_ahead(target) + client.calls - calls_before
            target.notes.update(calls_ahead=ahead, counted_on=str(target.today))
        return _harvest(searches, target, warnings)

    async def probe(self, client: Client) -> None:
        self.check_needs()
        await self._api.probe(client)

    @property
    def _api(self) -> Api:
        return Api(self.options.url, MonthlyCap("RentCast", self.options.calls_per_month))

    def _calls_ahead(self, target: Target) -> float:
        """Count the calls that this market has made beyond those that it has earned."""
        counted_on = iso_day(str(target.notes.get("counted_on"))) or target.today
        days = abs((target.today - counted_on).days)
        earned = days * self.options.calls_per_month * _EARNED_SHARE / MONTH_DAYS
        return max((number(target.notes.get("calls_ahead")) or 0) - earned, 0)

    async def _search(self, client: Client, target: Target, searches: _Searches) -> None:
        for code in target.zips:
            found = searches.for_sale[code] = Found()
            query = {"zipCode": code, "status": "Active"}
            await self._api.search(client, "listings/sale", query, found)
        for code in target.zips:
            note = f"sales of {code}"
            days = self._days_of_sales(iso_day(str(target.notes.get(note))), target.today)
            if days:
                found = searches.sold[code] = Found()
                query = {"zipCode": code, "saleDateRange": str(days)}
                await self._api.search(client, "properties", query, found)
                searches.notes[note] = str(target.today)

    def _days_of_sales(self, last_fetched: date | None, today: date) -> int:
        """Say how many days of a ZIP's sales to ask for, which is 0 if they are not due."""
        if last_fetched is None:
            return self.options.sales_days
        days_since = abs((today - last_fetched).days)
        if days_since < SALES_EVERY_DAYS:
            return 0
        return min(days_since + RECHECK_DAYS, self.options.sales_days)


def _harvest(searches: _Searches, target: Target, warnings: list[str]) -> Harvest:
    for_sale, skipped = _for_sale(searches.for_sale, target.today)
    sold: dict[str, Listing] = {}
    sales: list[Sale] = []
    unpriced = 0
    for found in searches.sold.values():
        for key, home in found.homes.items():
            own = [sale for sale in home.sales() if sale.sold_on <= target.today]
            sales += own
            if own:
                sold[key] = home.listing("sold")
            else:
                unpriced += 1
    gaps = _gaps(searches.for_sale, target)
    if unpriced > len(sold):
        warnings.append(
            f"{counted(unpriced, 'sale')} came without a price, as in states that do not disclose it."
        )
    return Harvest(
        listings=(*sold.values(), *for_sale),
        sales=tuple(sales),
        # Absence from a complete sweep takes a home off the market, so any doubt makes it partial.
        complete=not gaps,
        skipped=tuple(skipped),
        warnings=(*warnings, *gaps),
        newest=max((home.observed_on for home in for_sale if home.observed_on), default=None),
        notes=searches.notes,
    )


def _for_sale(by_zip: Mapping[str, Found], today: date) -> tuple[list[Listing], list[Skipped]]:
    listings = []
    skipped = []
    homes = [home for found in by_zip.values() for home in found.homes.values()]
    for position, home in enumerate(homes, 1):
        listing = home.listing("for_sale")
        if home.status not in (None, "Active"):
            continue
        if is_too_low_an_ask(listing.ask or 0, listing.type, listing.sqft):
            skipped.append(Skipped(position, "no asking price", home.id))
        else:
            seen_on = min(listing.observed_on, today) if listing.observed_on else None
            listed_on = min(listing.listed_on, today) if listing.listed_on else None
            listings.append(replace(listing, observed_on=seen_on, listed_on=listed_on))
    return listings, skipped


def _gaps(by_zip: Mapping[str, Found], target: Target) -> list[str]:
    """Say why the homes for sale may not be all of them."""
    gaps = []
    for code in target.zips:
        found = by_zip.get(code, Found())
        if not found.is_whole:
            gaps.append(f"Some homes for sale in {code} may be missing.")
        elif not found.homes:
            gaps.append(f"RentCast lists nothing for sale in {code}.")
    return gaps
