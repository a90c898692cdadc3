"""How many homes sell, and how long those for sale would last at that pace."""

import numpy as np

from agents.market.findings.downloads import Count, Offered, capped, same_ground
from agents.market.findings.evidence import Evidence, first_day, in_band, price_bands, sample
from agents.market.findings.wording import (
    capitalized,
    day,
    money,
    period,
    section,
    sentences,
    signed_percent,
    table,
    undated,
)
from brain.wiki.text import count

_FEWEST_SALES = 20
_FEWEST_IN_BAND = 5
_FEW_UNDATED = 0.02
_PACE_DAYS = 90
_STALE_DAYS = 60
_MONTH = 30.4


def months_of_supply(evidence: Evidence) -> tuple[str, str]:
    """Return a sentence and a section, or two empty strings if sales and listings don't match."""
    if not evidence.counts or capped(evidence.counts[-1:]) or not len(evidence.sales):
        return "", ""
    stock = evidence.counts[-1]
    sales, months = _pace(evidence)
    sold = {home.key: Offered.of(home) for home in evidence.sales.homes[sales]}
    current = abs(stock.day - evidence.closed[-1]) <= _STALE_DAYS
    enough = len(sold) >= _FEWEST_SALES and len(stock) >= _FEWEST_IN_BAND and months >= 1
    if not (current and enough and same_ground(stock, Count(stock.day, sold))):
        return "", ""

    prices = evidence.sales.price[sales]
    last = "last at most" if evidence.lacks_sales else "last"
    sentence = (
        f"At the pace of {sample(evidence.sales.day[sales])}, the homes for sale "
        f"on {day(stock.day)} would {last} {len(stock) / len(prices) * months:.1f} months."
    )
    rows = []
    for label, band in price_bands(prices).items():
        offered = in_band(stock.asks, band).sum()
        bought = in_band(prices, band).sum()
        lasting = f"{offered / bought * months:.1f}" if bought >= _FEWEST_IN_BAND else "—"
        rows.append([capitalized(label), f"{offered:,}", f"{bought / months:,.1f}", lasting])
    rule = "By the usual rule, under four months favors sellers and over six favors buyers."
    header = ["Price", "For sale", "Sold a month", "Months"]
    if evidence.lacks_sales:
        header[2:] = ["Sold a month, at least", "Months, at most"]
    lead = sentences(sentence, undated(evidence.undated_sales), rule)
    return sentence, section("Months of supply", lead, table(header, rows))


def _pace(evidence: Evidence) -> tuple[slice, float]:
    """Return the latest sales, and the months that they cover."""
    days = evidence.sales.day
    if evidence.by_month:
        # The last month may be only partly over.
        months = evidence.months
        start = max(months[-1] - 3, months[0])
        return slice(*np.searchsorted(months, [start, months[-1]])), float(months[-1] - start)
    recent = int(evidence.latest(_PACE_DAYS).sum())
    # From the first of them, since a download may reach back less far.
    return slice(len(days) - recent, None), float(days[-1] - days[-recent] + 1) / _MONTH


def sales_volume(evidence: Evidence) -> str:
    """Tabulate sales by price, against the same months a year before where there are any."""
    whole = evidence.whole_months
    months = evidence.months
    prices = evidence.sales.price
    reaches_back = len(whole) >= 15
    span = min(len(whole) - 12 if reaches_back else len(whole), 12)
    later = prices[(months >= whole.stop - span) & (months < whole.stop)]
    earlier = prices[(months >= whole.stop - span - 12) & (months < whole.stop - 12)]
    if len(later) < _FEWEST_SALES:
        return ""
    # A year with a small fraction of the sales is scattered history, not a slump.
    paired = reaches_back and len(earlier) >= max(_FEWEST_SALES, len(later) / 3)
    # Nobody knows in which of the two years the undated sales belong.
    paired = paired and evidence.undated_sales <= _FEW_UNDATED * len(later)
    rows = []
    for label, band in price_bands(later).items():
        sold = in_band(later, band).sum()
        was = in_band(earlier, band).sum()
        change = signed_percent(sold / was - 1) if was >= 10 else "—"
        figures = [f"{was:,}", change] if paired else [f"{sold / span:,.0f}"]
        rows.append([capitalized(label), f"{sold:,}", *figures])
    when = period(first_day(whole.stop - span), first_day(whole.stop - 1))
    header = ["A year before", "Change"] if paired else ["A month"]
    homes = f"{'At least ' if evidence.lacks_sales else ''}{count(len(later), 'home')}"
    lead = sentences(
        f"{homes} sold {when}, at a median of {money(np.median(later))}.",
        undated(evidence.undated_sales),
        "Sales show how many homes were bought, not how many were on offer.",
    )
    return section("What sales alone show", lead, table(["Price", "Sales", *header], rows))
