"""Coordinates that a geocoder gave in place of the ones that it could not find."""

import re
from collections import Counter, defaultdict

from connectors.readers.table import Table, counted

_MANY_STREETS = 8  # a building has one or two, and a builder's tract a few
_STREET_NAME = re.compile(r"\d+(?:st|nd|rd|th)\b|[a-z]{3,}")


def drop_shared_points(table: Table) -> None:
    """Leave out coordinates that are those of a town or a ZIP code, and not of a home."""
    values = table.values
    lines = values.get("address") or values.get("street_name")
    if not (lines and values.keys() >= {"lat", "lon"}):
        return
    points = list(zip(values["lat"], values["lon"], strict=True))
    homes = Counter(points)
    streets = defaultdict(set)
    for point, line in zip(points, lines, strict=True):
        is_crowded = homes[point] >= _MANY_STREETS and None not in point
        if is_crowded and line and (name := _STREET_NAME.search(line.lower())):
            streets[point].add(name[0])
    shared = {point for point, names in streets.items() if len(names) >= _MANY_STREETS}
    if not shared:
        return
    values["lat"] = [None if point in shared else point[0] for point in points]
    rows = counted(sum(homes[point] for point in shared), "row")
    table.warnings.append(
        f"The coordinates were left empty on {rows}, where homes on many streets share one point. "
        "It is probably the middle of their town or ZIP code."
    )
