"""What a market's sales and listings show, written for a buyer. Pure functions."""

from agents.market.findings.areas import neighborhoods
from agents.market.findings.asks import honest_vs_over
from agents.market.findings.changes import whats_changing
from agents.market.findings.drivers import price_drivers
from agents.market.findings.evidence import Evidence
from agents.market.findings.figures import summary, tiles
from agents.market.findings.finding import Finding
from agents.market.findings.pace import moving_areas
from agents.market.findings.seasons import seasonality
from agents.market.findings.supply import SIGHTING_DAYS, supply_trajectory

__all__ = [
    "SIGHTING_DAYS",
    "Evidence",
    "Finding",
    "answers",
    "neighborhoods",
    "summary",
    "tiles",
    "whats_changing",
]


def answers(evidence: Evidence) -> dict[str, Finding]:
    """Answer the questions that sales and listings bear on, by the key of each one's yearning."""
    return {
        "price-drivers": price_drivers(evidence),
        "moving-areas": moving_areas(evidence),
        "seasonality": seasonality(evidence),
        "honest-vs-over": honest_vs_over(evidence),
        "supply-trajectory": supply_trajectory(evidence),
    }
