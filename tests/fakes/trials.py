"""Questions put to the findings about simulated towns. Each says whether one seed came out right.

They judge the sentences, since those are what people read.
"""

import re
from dataclasses import replace

from agents.market import findings
from agents.market.findings.asks import honest_vs_over
from agents.market.findings.drivers import price_drivers
from agents.market.findings.pace import moving_areas
from agents.market.findings.seasons import seasonality
from agents.market.findings.supply import supply_trajectory
from tests.fakes.simulator import TODAY, Town, evidence_of, redated, shuffled

# For each thing that can be shuffled, the words of a headline that would then be noise.
PATTERNS = {
    "areas": r"moving fast|sitting|newest in|oldest in|location runs",
    "dates": r"prices (rose|fell)|[Ss]ales peak",
    "prices": r"prices (rose|fell)|[Pp]rice depends|asks of .* depend|location runs",
}


def opening(evidence):
    return findings.summary(evidence, findings.tiles(evidence, TODAY))


def headlines(evidence):
    found = findings.answers(evidence).values()
    return " ".join([opening(evidence), *(finding.summary for finding in found)])


def is_quiet(what, sales, listings, seed):
    """Whether no pattern reaches a headline, once areas, dates or prices are shuffled."""
    if what == "dates":
        sales = redated(sales, seed)
    else:
        fields = ("area", "area_page") if what == "areas" else ("price", "ask", "original_ask")
        sales = shuffled(sales, fields, seed)
        listings = shuffled(listings, fields, seed)
    return not re.search(PATTERNS[what], headlines(evidence_of(sales, [listings])))


def _shuffling(what):
    def trial(seed):
        planted = {"area_prices": {"Hill": 0.2, "Flats": -0.2}, "area_waits": {"Flats": 1}}
        town = Town(seed, 500, 1.5, trend=0.08, season=0.4, **planted)
        return is_quiet(what, town.sold(), town.download(), seed)

    return trial


def _supply(town, weeks=14, **options):
    return supply_trajectory(town.evidence(weeks, **options)).summary


def _never_tightening(seed):
    town = Town(seed, supply=0.4)
    ways = ({"weeks": 8}, {"weeks": 8, "cap": 100}, {"weeks": 1}, {"weeks": 1, "pending": True})
    return not any("tightening" in _supply(town, **way) for way in ways)


def _mix(seed):
    town = Town(seed, 480, 3, trend=0.06, mix=-0.3)
    text = opening(evidence_of(town.sold()))
    rose = re.search(r"Like for like, prices rose ([\d.]+)% in a year", text)
    return bool(rose) and abs(float(rose[1]) - 6) < 4


def _trend(change, words):
    return lambda seed: words in opening(evidence_of(Town(seed, 480, 3, trend=change).sold()))


def _season(seed, **options):
    return seasonality(evidence_of(Town(seed, 3 * 365 + 40, 1, **options).sold())).summary


def _pace(seed):
    town = Town(seed, 365, 3, area_waits={"Hill": -0.6, "Flats": 1})
    text = moving_areas(evidence_of(town.sold())).summary
    return "Hill was moving fast" in text and "Flats was sitting" in text


def _area_prices(seed):
    town = Town(seed, 365, 2, area_prices={"Hill": 0.08, "Flats": -0.08})
    text = price_drivers(evidence_of(town.sold())).summary
    return bool(re.search(r"location runs from \S+ in Flats to \S+ in Hill", text))


def _old_core(seed):
    """Old homes stand on the best streets, and no area has a name."""
    sales = Town(seed, 365, 3, old_core=0.35).sold()
    finding = price_drivers(evidence_of([replace(h, area=None, area_page=None) for h in sales]))
    return "location" in finding.belief and not re.search(r"\bage\b", finding.belief)


def _overpricing(seed):
    text = honest_vs_over(evidence_of(Town(seed, 365, 2).sold())).summary
    found = re.search(r"(\d+)% sold more than 3% below.* (\d+) days to sell, against (\d+)", text)
    return bool(found) and abs(int(found[1]) - 25) <= 5 and int(found[2]) > int(found[3])


# By name: the share of seeds that must come out right, and the trial.
TRIALS = {
    "flat supply is steady, without pending rows": (
        0.9,
        lambda seed: _supply(Town(seed)).startswith("Supply is steady"),
    ),
    "flat supply is steady, with pending rows": (
        0.9,
        lambda seed: _supply(Town(seed), pending=True).startswith("Supply is steady"),
    ),
    "flat supply is steady, from one download with pending rows": (
        0.9,
        lambda seed: _supply(Town(seed), 1, pending=True).startswith("Supply is steady"),
    ),
    "rising stock is never tightening": (1, _never_tightening),
    "60% more listings is loosening": (
        0.8,
        lambda seed: _supply(Town(seed, supply=0.6)).startswith("Supply is loosening"),
    ),
    "40% fewer listings is tightening": (
        0.8,
        lambda seed: _supply(Town(seed, supply=-0.4)).startswith("Supply is tightening"),
    ),
    "shuffled areas show no pattern": (0.9, _shuffling("areas")),
    "shuffled dates show no pattern": (0.9, _shuffling("dates")),
    "shuffled prices show no pattern": (0.9, _shuffling("prices")),
    "a 6% rise is found while the homes that sell shrink": (0.8, _mix),
    "a 5% fall is found": (0.8, _trend(-0.05, "prices fell")),
    "unchanged prices show no change": (0.9, _trend(0, "no clear change")),
    "a season of 40% is found": (
        0.8,
        lambda seed: bool(re.match("Sales peak in (March|April|May)", _season(seed, season=0.4))),
    ),
    "growth of 50% a year is no season": (
        0.9,
        lambda seed: _season(seed, growth=0.5).startswith("No season"),
    ),
    "a fast area and a slow one are named": (0.8, _pace),
    "areas 8% above and below the rest are named": (0.8, _area_prices),
    "good streets are not taken for old age": (0.9, _old_core),
    "overpricing and its cost in days are found": (0.8, _overpricing),
}
