"""What a market's sales and listings show, written for a buyer. Pure functions."""

from collections.abc import Sequence
from datetime import date

from agents.market.findings.areas import neighborhoods
from agents.market.findings.asks import honest_vs_over
from agents.market.findings.drivers import price_drivers
from agents.market.findings.evidence import Evidence
from agents.market.findings.figures import tiles
from agents.market.findings.finding import Finding
from agents.market.findings.pace import moving_areas
from agents.market.findings.seasons import seasonality
from agents.market.findings.supply import supply_trajectory
from agents.market.homes import Home

__all__ = ["Finding", "answers", "neighborhoods", "tiles"]


def answers(sales: Sequence[Home], listings: Sequence[Home], today: date) -> dict[str, Finding]:
    """By yearning. `today` only rules out dates in the future, so unchanged data gives unchanged pages."""
    evidence = Evidence(
        [home for home in sales if home.sold_on and home.sold_on <= today],
        [home for home in listings if not home.listed_on or home.listed_on <= today],
    )
    return {
        "price-drivers": price_drivers(evidence),
        "moving-areas": moving_areas(evidence),
        "seasonality": seasonality(evidence),
        "honest-vs-over": honest_vs_over(evidence),
        "supply-trajectory": supply_trajectory(evidence),
    }
