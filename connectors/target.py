"""What a fetch is about: a place for Tier 1, and one home in it for Tier 2."""

from dataclasses import dataclass, field
from datetime import date

from connectors.point import Point
from connectors.records import Area, District, Fact, Harvest, Listing, Notes, Parcel, Story
from connectors.streets import Street


@dataclass(frozen=True, slots=True)
class Location:
    """The point at which a home is looked up."""

    point: Point
    name: str  # which point it is, as the subject of a sentence
    is_estimated: bool = False  # from the address


@dataclass(frozen=True, slots=True)
class Target:
    today: date
    zips: tuple[str, ...] = ()

    # Tier 2.
    home: Listing | None = None
    parcel: Parcel | None = None
    stories: tuple[Story, ...] = ()  # all that the market has stored
    geocoded: Point | None = None
    districts: tuple[District, ...] = ()

    # Tier 1.
    area: Area | None = None
    known: frozenset[str] = frozenset()  # keys of stored stories, which are not fetched again
    # The source's own, from its last fetch. Its changes to them are kept even if it then fails.
    notes: Notes = field(default_factory=dict)

    @property
    def parcel_number(self) -> str | None:
        if self.parcel:
            return self.parcel.key
        return self.home.parcel if self.home else None

    @property
    def street(self) -> Street | None:
        """The home's street address, or else its parcel's."""
        addresses = [place.address for place in (self.home, self.parcel) if place]
        return next(filter(None, map(Street.of, addresses)), None)

    @property
    def whole_address(self) -> str | None:
        """The home's address on one line, if there is enough of it to look up."""
        home = self.home
        if not (home and home.address and (home.city or home.zip)):
            return None
        return ", ".join(filter(None, (home.address, home.city, home.state, home.zip)))

    @property
    def location(self) -> Location | None:
        """The best point that is known. A geocoder's is on the street, so it comes last."""
        home = self.home
        parcel = self.parcel
        if home and home.lat is not None and home.lon is not None:
            return Location(Point(home.lat, home.lon), "this home's map point")
        if parcel and parcel.lat is not None and parcel.lon is not None:
            return Location(Point(parcel.lat, parcel.lon), "the center of this home's parcel")
        if self.geocoded:
            return Location(
                self.geocoded, "a point on the street near this home", is_estimated=True
            )
        return None


def unlocated(topic: str, key: str, subject: str) -> Harvest:
    """Say that a home has no point. `key` is the source's main fact's, which later replaces it."""
    text = f"This home has no coordinates, so {subject} could not be looked up."
    return Harvest.of(Fact(topic, key, text))
