"""Made-up sales whose true worth is known, as the homes that comps reason about."""

import math
import random
from dataclasses import replace
from datetime import date, timedelta

from agents.market.comps.appraiser import Appraiser
from agents.market.homes import Home

TODAY = date(2025, 1, 1)
AREAS = {"West": (-78.50, 0.0), "East": (-78.45, 0.3)}


def worth(home, on):
    """The planted truth: size, a pricier East, garages, and prices rising 10% a year."""
    years = (on - TODAY).days / 365
    extras = AREAS[home.area][1] + 0.06 * home.features["garage"] + 0.1 * years
    return 300_000 * (home.sqft / 1600) ** 0.6 * math.exp(extras)


def market(n, *, days=700, noise=0.05, seed=1):
    rng = random.Random(seed)
    sales = []
    for i in range(n):
        area = rng.choice(list(AREAS))
        home = Home(
            key=f"h{i}",
            page=f"wiki/listing/h{i}.md",
            title=f"{i} Elm St",
            area=area,
            type="house",
            beds=3,
            baths=rng.choice([1, 2, 3]),
            sqft=rng.randint(1100, 2400),
            lot_sqft=rng.randint(5000, 12_000),
            year_built=rng.randint(1950, 2010),
            lat=38 + rng.uniform(0, 0.02),
            lon=AREAS[area][0] + rng.uniform(0, 0.02),
            features={"garage": rng.randint(0, 3)},
            sold_on=TODAY - timedelta(rng.randrange(days)),
        )
        sales.append(
            replace(home, price=round(worth(home, home.sold_on) * math.exp(rng.gauss(0, noise))))
        )
    return sales


def listing(**changes):
    home = Home(
        "new",
        "wiki/listing/new.md",
        "1 Oak St",
        "West",
        None,
        "house",
        3,
        2,
        1600,
        8000,
        1980,
        38.01,
        -78.49,
    )
    return replace(home, **{"features": {"garage": 1}, "status": "for_sale", **changes})


def appraise(sales, home=None, on=TODAY):
    return Appraiser(sales).estimate([home or listing()], on)[0]
