"""A dream's tally, computed from its changes."""

from collections.abc import Mapping
from datetime import date

from brain.wiki.text import count


def counts(totals: Mapping[str, int], pruned: Mapping[str, str]) -> dict[str, int]:
    """Name a dream's changes. There are none if it moved only its cursors."""
    found = {
        "pages": totals.get("pages", 0),
        "backlinks": totals.get("links", 0),
        "yearnings": totals.get("yearnings", 0),
        "retired": totals.get("retired:add", 0),
        "skills": totals.get("skill_changes:add", 0) + totals.get("skill_changes:edit", 0),
        **{f"pruned {label}": totals.get(f"{table}:drop", 0) for table, label in pruned.items()},
    }
    touched = totals.get("yearnings:edit", 0) + totals.get("yearnings:add", 0)
    found["reworded"] = max(touched - found["yearnings"], 0)
    return {name: number for name, number in found.items() if number}


def line(day: date, counts: Mapping[str, int]) -> str:
    if not counts:
        return f"{day} [dream] nothing new: wove 0 pages, +0 backlinks; reweighted 0 yearnings"
    pages = _count(counts.get("pages", 0), "page")
    backlinks = _count(counts.get("backlinks", 0), "backlink")
    yearnings = _count(counts.get("yearnings", 0), "yearning")
    parts = [f"wove {pages}, +{backlinks}", f"reweighted {yearnings}"]
    if "retired" in counts:
        parts.append(f"retired or folded {_count(counts['retired'], 'claim')}")
    if "skills" in counts:
        parts.append(f"tuned {_count(counts['skills'], 'skill')}")
    if pruned := [
        f"{n} {name.removeprefix('pruned ')}"
        for name, n in counts.items()
        if name.startswith("pruned ")
    ]:
        parts.append(f"pruned {', '.join(pruned)}")
    return f"{day} [dream] {'; '.join(parts)}"


def _count(number: int, noun: str) -> str:
    # Commas separate the tally's parts, so its numbers have none.
    return count(number, noun).replace(",", "")
