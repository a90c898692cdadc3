"""A home that the market lacks, added by hand. It is private to its household."""

import hashlib
from dataclasses import dataclass, replace

from agents.advisor.household import signals
from agents.advisor.situation import Situation
from agents.board import criteria, fields, lookup, places
from agents.board.entry import Entry
from agents.board.phrases import SQFT_PER_ACRE
from agents.errors import BadInput
from brain.wiki.text import clip, one_line
from connectors.readers.addresses import address_key, split_place

MAX_ADDRESS_CHARS = 200
MAX_URL_CHARS = 2000

Figure = int | float | str


@dataclass(frozen=True, kw_only=True)
class OwnHome:
    """What was typed. Adding the same address again changes the figures that are given."""

    address: str
    ask: Figure | None = None
    beds: Figure | None = None
    baths: Figure | None = None
    sqft: Figure | None = None
    acres: Figure | None = None
    year_built: Figure | None = None
    hoa: Figure | None = None
    type: str | None = None
    area: str | None = None
    url: str | None = None
    at: str | None = None  # LAT,LON


def _figure(given: OwnHome, name: str, before: float | None) -> float | None:
    typed = getattr(given, name)
    if typed is None:
        return before
    text = typed.strip() if isinstance(typed, str) else f"{typed:.2f}"
    try:
        return criteria.read_number(fields.FIELDS[name], text)
    except BadInput as error:
        raise BadInput(f"{fields.FIELDS[name].label}: {error}") from None


def _whole(number: float | None) -> int | None:
    return None if number is None else round(number)


def _url(text: str) -> str:
    url = text.strip()
    is_web = (
        url.lower().startswith(("http://", "https://")) and url.isprintable() and " " not in url
    )
    if not is_web or len(url) > MAX_URL_CHARS:
        raise BadInput(f"{clip(one_line(url), 80)!r} is not a link. It should start with https://.")
    return url


async def entry(now: Situation, given: OwnHome) -> Entry:
    """Return the market's own listing at this address if it has one, and otherwise make a home."""
    address = one_line(given.address)
    if not address or len(address) > MAX_ADDRESS_CHARS:
        raise BadInput(f"Give the home's address, in {MAX_ADDRESS_CHARS} characters at most.")
    place = split_place(address)
    street = place.address or address
    identity = address_key(street) or street.casefold()
    listing = signals.OWN_PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:8]
    home = Entry(
        listing,
        street,
        "for_sale",
        address=street,
        city=place.city,
        state=place.state,
        zip=place.zip,
    )

    on_market = [
        one for one in now.market.homes.values() if one.status not in ("sold", "off_market")
    ]
    if len(same := lookup.same_home(home, on_market)) == 1:
        return same[0]
    if listing in now.household.joined:
        return await now.find(listing)
    home = (await now.homes([listing])).get(listing, home)

    ask = _whole(_figure(given, "ask", home.ask))
    if not ask:
        raise BadInput("The market does not list that home for sale, so give its asking price too.")
    today = now.viewpoint.today.isoformat()
    acres = _figure(given, "acres", None)
    home = replace(
        home,
        ask=ask,
        original_ask=home.original_ask or ask,
        asks=home.asks if ask == home.ask else (*home.asks, (today, ask)),
        beds=_figure(given, "beds", home.beds),
        baths=_figure(given, "baths", home.baths),
        sqft=_whole(_figure(given, "sqft", home.sqft)),
        lot_sqft=round(acres * SQFT_PER_ACRE) if acres else home.lot_sqft,
        year_built=_whole(_figure(given, "year_built", home.year_built)),
        hoa=_whole(_figure(given, "hoa", home.hoa)),
        type=criteria.of_names("type", "=", [given.type]).names[0] if given.type else home.type,
        area=clip(one_line(given.area), 80) if given.area else home.area,
        url=_url(given.url) if given.url else home.url,
    )
    if not given.at:
        return home
    point = places.at_point(street, one_line(given.at))
    if not point:
        raise BadInput("Give where it is as a latitude and a longitude, like 41.88,-87.63.")
    return replace(home, lat=point.lat, lon=point.lon)
