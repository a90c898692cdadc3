"""Water rights, ditches and wells near a home, from Colorado's records, which name no parcel."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from pydantic import Field

from connectors.cells import counted, iso_day, listed, positive, words
from connectors.hosts import is_own
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.records import Fact, Harvest
from connectors.services.cdss import Cdss, Right, Structure, Well
from connectors.source import Source
from connectors.target import Target, unlocated

_USES = {
    "0": "storage",
    "1": "irrigation",
    "2": "municipal use",
    "3": "commercial use",
    "4": "industry",
    "5": "recreation",
    "6": "fishery",
    "7": "fire protection",
    "8": "domestic use",
    "9": "stock",
    "A": "augmentation",
    "H": "household use only",
    "P": "power",
    "W": "wildlife",
    "X": "all uses",
}
_UNITS = {"C": "cubic feet per second", "A": "acre-feet"}
_NO_SHARES = "These records do not show ditch-company shares."


class WaterOptions(Options):
    url: BaseAddress = "https://dwr.state.co.us/Rest/GET/api/v2"
    miles: float = Field(0.5, gt=0, le=10)
    nearest: int = Field(5, ge=0, le=50)


class Water(Source[WaterOptions]):
    name = "water"
    tier = 2
    gives = "Colorado water rights and wells"
    topics = ("water",)
    credit = "Colorado Division of Water Resources (CDSS)"
    options_type = WaterOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        if target.location is None:
            return unlocated("water", "rights", "water rights and wells near it")
        point = target.location.point
        rights = await self._cdss.rights(client, point)
        structures = await self._cdss.structures(client, point)
        wells = await self._cdss.wells(client, point)
        miles = self.options.miles
        within = "within 1 mile" if miles == 1 else f"within {miles:g} miles"
        return Harvest.of(
            Fact("water", "rights", _rights(rights, within)),
            *self._diversions(rights),
            Fact("water", "ditches", _ditches(structures, within)),
            Fact("water", "wells", _wells(wells, within)),
        )

    async def probe(self, client: Client) -> None:
        await self._cdss.probe(client)

    @property
    def _cdss(self) -> Cdss:
        return Cdss(self.options.url, self.options.miles)

    def _diversions(self, rights: Sequence[Right]) -> Iterator[Fact]:
        """Describe each of the nearest structures that divert water."""
        by_structure: dict[str, list[Right]] = defaultdict(list)
        for right in rights:
            by_structure[right.wdid].append(right)
        for wdid, group in list(by_structure.items())[: self.options.nearest]:
            link = group[0].moreInformation
            url = link if link and is_own(link, [self.options.url]) else None
            yield Fact("water", f"right-{wdid}", _diversion(group), url=url)


def _rights(rights: Sequence[Right], within: str) -> str:
    if not rights:
        return (
            f"The state lists no decreed water right diverted {within}. "
            "A ditch may still bring water from afar."
        )
    count = counted(len(rights), "decreed water right")
    return (
        f"The state lists {count} diverted {within}{_oldest(rights)}. "
        "That is water nearby: these records do not show that this property owns any."
    )


def _oldest(rights: Sequence[Right]) -> str:
    days = [day for right in rights if (day := iso_day(right.appropriationDate))]
    if not days:
        return ""
    which = "the oldest " if len(rights) > 1 else ""
    return f", {which}appropriated in {min(days).year}"


def _diversion(rights: Sequence[Right]) -> str:
    first = rights[0]
    text = f"Nearby, {first.miles:.2f} miles away: {first.label}"
    if stream := words(first.waterSource):
        text += f" on {stream.title()}"
    text += f" has {counted(len(rights), 'right')}"
    if amounts := list(_amounts(rights)):
        text += f" ({listed(amounts)})"
    codes = "".join(right.decreedUses or "" for right in rights)
    if uses := [use for code, use in _USES.items() if code in codes]:
        text += f" for {listed(uses)}"
    return f"{text}{_oldest(rights)}."


def _amounts(rights: Sequence[Right]) -> Iterator[str]:
    for code, unit in _UNITS.items():
        same = [right for right in rights if right.decreedUnits == code]
        if absolute := sum(right.netAbsolute or 0 for right in same):
            yield f"{absolute:,g} {unit} absolute"
        if conditional := sum(right.netConditional or 0 for right in same):
            yield f"{conditional:,g} {unit} conditional"


def _ditches(structures: Sequence[Structure], within: str) -> str:
    ditches = [each for each in structures if (each.structureType or "").lower() == "ditch"]
    active = [ditch for ditch in ditches if ditch.ciuCode in ("A", "U")]
    if not active:
        return f"The state lists no active ditch headgate {within}. {_NO_SHARES}"
    count = counted(len(active), "active ditch headgate")
    return f"The state lists {count} {within}; the nearest is {active[0].label}. {_NO_SHARES}"


def _wells(permits: Sequence[Well], within: str) -> str:
    if not permits:
        return f"The state lists no well permit {within}. Old wells were not always registered."
    built = [well for well in permits if well.is_built]
    count = counted(len(permits), "well permit")
    text = f"The state lists {count} {within}, {len(built):,} marked as constructed"
    if built:
        text += f"; the nearest of those is {built[0].miles:.2f} miles away"
    text += "."
    if medians := list(_medians(built)):
        text += f" Medians where reported: {listed(medians)}."
    return f"{text} These are wells nearby, and none is shown to serve this property."


def _medians(wells: Sequence[Well]) -> Iterator[str]:
    measures = {
        "depth {:,g} feet": [well.depthTotal for well in wells],
        "water level {:,g} feet down": [well.staticWaterLevel for well in wells],
        "tested yield {:,g} gallons a minute": [well.pumpTestYield for well in wells],
    }
    for wording, values in measures.items():
        if reported := list(filter(None, map(positive, values))):
            yield wording.format(median(reported))
