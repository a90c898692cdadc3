import csv
import gzip
import json
import math
import random
import re
from dataclasses import replace
from datetime import date, timedelta
from importlib.resources import files

import pytest

from agents.market import findings
from agents.market.homes import Home
from brain.serialize import to_json
from brain.wiki.links import targets
from brain.wiki.text import plain
from connectors.records import FEATURES
from tests.fakes.simulator import evidence_of

pytestmark = pytest.mark.filterwarnings("error")

TODAY = date(2024, 12, 31)
# The planted truth: each area's premium in log price, and its usual days to sell.
AREAS = {"Hill": (0.2, 20), "Mill": (0.0, 45), "Dale": (0.0, 45), "Flats": (-0.2, 100)}
SPRING = [1, 1, 1, 3, 3, 3, 1, 1, 1, 1, 1, 1]


def record(sales, listings):
    return evidence_of(sales, [[replace(home, seen_on=TODAY) for home in listings]])


def answers(sales, listings):
    return findings.answers(record(sales, listings))


def neighborhoods(sales, listings):
    return findings.neighborhoods(record(sales, listings))


def tiles(sales, listings):
    return to_json(findings.tiles(record(sales, listings), TODAY))


def page_of(area):
    return f"wiki/neighborhood/{area.lower()}.md"


def home(rng, key, sold_on):
    """Size, garages and area move its price, which rises 8% a year. Fireplaces, lot and age do not."""
    area = rng.choice(list(AREAS))
    sqft = rng.randint(1000, 3000)
    garage = rng.randint(0, 2)
    extras = (
        AREAS[area][0] + math.log(1.06) * garage + math.log(1.08) * (sold_on - TODAY).days / 365
    )
    return Home(
        key=key,
        page=f"wiki/listing/{key}.md",
        title=f"{key} Elm St",
        area=area,
        area_page=page_of(area),
        type="house",
        beds=3,
        baths=2,
        sqft=sqft,
        lot_sqft=rng.randint(5000, 15_000),
        year_built=rng.randint(1945, 2010),
        lat=38 + 0.02 * list(AREAS).index(area),
        lon=-78.5,
        features={"garage": garage, "fireplaces": rng.randint(0, 2)},
        price=round(400_000 * (sqft / 2000) ** 0.5 * math.exp(extras + rng.gauss(0, 0.05))),
        sold_on=sold_on,
    )


def market(n, *, days=3 * 365, season=(1,) * 12):
    rng = random.Random(1)
    dates = [TODAY - timedelta(back) for back in range(days)]
    dates = rng.choices(dates, [season[day.month - 1] for day in dates], k=n)
    return [home(rng, f"h{i}", day) for i, day in enumerate(dates)]


def listed_market():
    """Six listings a day. One in four asks 10% too much and waits 40 days more."""
    rng = random.Random(2)
    sales = []
    listings = []
    for back in range(600):
        for i in range(6):
            listed_on = TODAY - timedelta(back)
            sale = home(rng, f"h{back}-{i}", listed_on)
            greedy = rng.random() < 0.25
            sold_on = listed_on + timedelta(
                round(AREAS[sale.area][1] * rng.uniform(0.6, 1.4)) + 40 * greedy
            )
            first, last = (
                round(sale.price * times) for times in ((1.1, 1.02) if greedy else (1, 1))
            )
            sale = replace(sale, listed_on=listed_on, sold_on=sold_on, original_ask=first, ask=last)
            if sold_on > TODAY:
                listings.append(replace(sale, price=None, sold_on=None, status="for_sale"))
            elif (TODAY - sold_on).days < 400:
                sales.append(sale)
    return sales, listings


def figure(text, before):
    """The first number after these words."""
    number = re.search(re.escape(before) + r".*?(−?\d[\d,]*\.?\d*)", plain(text))[1]
    return float(number.replace("−", "-").replace(",", ""))


@pytest.fixture(scope="module")
def sales():
    return market(1500, season=SPRING)


@pytest.fixture(scope="module")
def listed():
    return listed_market()


def test_price_drivers_finds_the_planted_effects_and_no_others(sales):
    finding = answers(sales, [])["price-drivers"]
    page = finding.markdown
    assert figure(page, "One more garage space") == pytest.approx(6, abs=0.6)
    assert figure(page, "200 sq ft more floor area") == pytest.approx(100 * (1.1**0.5 - 1), abs=0.3)
    assert figure(page, "Hill") == pytest.approx(22, abs=1.5)
    assert figure(page, "Flats") == pytest.approx(-18, abs=1.5)
    assert "No clear effect in this sample: lot size, age and fireplaces." in page
    assert "1,500 sales" in finding.summary
    assert answers(market(60), [])["price-drivers"].confidence < 0.6 < finding.confidence <= 0.95


def test_traits_that_cannot_be_told_apart_are_not_priced(sales):
    twins = [replace(h, features={**h.features, "view": h.features["garage"]}) for h in sales]
    page = answers(twins, [])["price-drivers"].markdown
    assert "to price alone: the view and garage space" in page
    assert "One more garage" not in page


def test_junk_and_land_do_not_move_the_effects(sales):
    junk = [
        replace(h, key=f"junk{i}", price=h.price * 100 if i % 2 else 1500)
        for i, h in enumerate(sales[:20])
    ]
    land = [
        replace(h, key=f"lot-{h.key}", type="land", price=h.price // 4)
        for h in sales
        if h.area == "Hill"
    ]
    clean, dirty = (
        answers(homes, [])["price-drivers"].markdown for homes in (sales, sales + junk + land)
    )
    assert figure(dirty, "Hill") == figure(clean, "Hill")


def test_sales_alone_leave_three_questions_open_but_show_what_they_can(sales):
    found = answers(sales, [])
    assert {name: f.lacks for name, f in found.items() if f.confidence is None} == {
        "moving-areas": "no list dates",
        "honest-vs-over": "no asks",
        "supply-trajectory": "no homes for sale",
    }
    for finding in (f for f in found.values() if f.lacks):
        assert "Import" in finding.markdown
        assert "## What sales alone show" in finding.markdown


def test_seasonality_finds_the_planted_spring_and_trusts_one_year_less(sales):
    finding = answers(sales, [])["seasonality"]
    assert figure(finding.summary, "Sales peak in April–June") == pytest.approx(50, abs=3)
    assert "cost about the same in April–June" in finding.markdown
    assert (
        answers(market(1500, days=366, season=SPRING), [])["seasonality"].confidence
        < 0.5
        < finding.confidence
    )


def test_seasonality_invents_no_season():
    assert answers(market(1500), [])["seasonality"].summary.startswith(
        "No season is clearly busier"
    )
    three_months = market(400, days=90)
    assert answers(three_months, [])["seasonality"].lacks == "under a year of sales"
    assert answers(three_months + market(300, days=20 * 365), [])["seasonality"].confidence is None


def test_moving_areas_names_the_quick_and_the_slow(listed):
    finding = answers(*listed)["moving-areas"]
    assert figure(finding.summary, "Hill was moving fast") == pytest.approx(23, abs=3)
    assert figure(finding.summary, "Flats was sitting") == pytest.approx(110, abs=8)
    unsold_only = answers([], listed[1])["moving-areas"]
    assert "oldest in Flats" in unsold_only.summary
    assert unsold_only.confidence < 0.6 < finding.confidence


def test_honest_vs_over_finds_the_planted_overpricing(listed):
    finding = answers(*listed)["honest-vs-over"]
    assert figure(finding.summary, "first ask, and") == pytest.approx(25, abs=3)
    assert figure(finding.summary, "Those took") - figure(
        finding.summary, "against"
    ) == pytest.approx(40, abs=6)
    assert "| Share that cut the ask | 0% | 100% |" in finding.markdown
    assert finding.confidence > 0.7


def test_asks_that_repeat_prices_are_no_evidence(sales):
    assert (
        answers([replace(h, ask=h.price) for h in sales], [])["honest-vs-over"].confidence is None
    )


def test_asks_alone_are_shown_as_asks(listed):
    finding = answers([], listed[1])["price-drivers"]
    assert (finding.confidence, finding.lacks) == (None, "no sales")
    assert "not what buyers pay" in finding.markdown


def test_pages_do_not_depend_on_the_order_of_homes(listed):
    sales, listings = listed
    assert answers(sales[::-1], listings[::-1]) == answers(sales, listings)
    assert neighborhoods(sales[::-1], listings[::-1]) == neighborhoods(sales, listings)
    assert tiles(sales[::-1], listings[::-1]) == tiles(sales, listings)


def test_a_neighborhood_page_gives_its_premium_trend_and_neighbors(listed):
    sales, listings = listed
    pages = neighborhoods(sales, listings)
    hill = pages[page_of("Hill")]
    mill = pages[page_of("Mill")]
    assert figure(hill, "a home here costs") == pytest.approx(22, abs=2)
    assert figure(hill, "Like for like, prices rose") == pytest.approx(4.5, abs=1.5)
    assert "Ranks 1 of 4" in hill
    assert f"{sum(h.area == 'Hill' for h in listings)} listings as of Dec 31, 2024." in hill
    assert "Nearby: Mill (1.4 mi" in plain(hill)
    assert "Similar homes and prices: Dale" in plain(mill)
    known = {path.removesuffix(".md") for h in sales + listings for path in (h.page, h.area_page)}
    assert set(targets(hill)) <= known


def test_a_thin_neighborhood_claims_nothing(sales):
    lone = replace(sales[0], key="lone", area="Nook", area_page=page_of("Nook"), sold_on=TODAY)
    page = neighborhoods([*sales, lone], [])[page_of("Nook")]
    assert "Only 1 sale is on record here" in page
    assert "Median" not in page
    assert "Like for like" not in page


def test_names_from_outside_cannot_break_a_page(listed):
    sales, listings = (
        [replace(h, area=f"{h.area}]] | [[x", title="[[y]]\n# z") for h in homes]
        for homes in listed
    )
    pages = [f.markdown for f in answers(sales, listings).values()] + [
        *neighborhoods(sales, listings).values()
    ]
    for page in pages:
        assert all(target.startswith("wiki/") for target in targets(page))
        assert "\n# " not in page


def test_tables_fit_seventy_columns(listed):
    for finding in answers(*listed).values():
        for block in (block for block in finding.markdown.split("\n\n") if block.startswith("|")):
            cells = [
                plain(row.replace("\\|", "|")).strip("|").split("|") for row in block.splitlines()
            ]
            assert sum(max(map(len, column)) + 1 for column in zip(*cells, strict=True)) <= 70


@pytest.mark.parametrize("n", [0, 1, 5, 40, 300])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        dict.fromkeys(
            ["area", "area_page", "type", "lat", "lon", "lot_sqft", "year_built", "beds", "baths"]
        ),
        {"sqft": None, "ask": None, "original_ask": None, "features": {}},
        {
            "sqft": 1500,
            "price": 200_000,
            "ask": 210_000,
            "sold_on": TODAY,
            "listed_on": TODAY,
            "year_built": 1990,
        },
        {"type": "land"},
    ],
)
def test_any_market_gets_whole_pages(listed, n, changes):
    sales, listings = (
        [replace(h, **changes) for h in homes[:: max(len(homes) // (n or 1), 1)][:n]]
        for homes in listed
    )
    found = answers(sales, listings)
    for finding in found.values():
        assert (finding.confidence is None) == bool(finding.lacks)
        assert finding.lacks or (0.25 <= finding.confidence <= 0.95 and n >= 40)
    for text in [
        *neighborhoods(sales, listings).values(),
        *(f.summary + f.markdown for f in found.values()),
    ]:
        assert text
        assert not re.search(r"\b(nan|inf|None)\b", text)
    json.dumps(tiles(sales, listings), allow_nan=False)


def test_tiles():
    sold = replace(market(1)[0], sqft=1000)
    sales = [
        replace(sold, key=f"a{i}", price=200_000, sold_on=date(2023, 10, 1 + i)) for i in range(30)
    ]
    sales += [
        replace(sold, key=f"b{i}", price=220_000, sold_on=date(2024, 10, 1 + i)) for i in range(30)
    ]
    listings = [
        replace(sold, ask=250_000, status="for_sale"),
        replace(sold, key="other", ask=900_000, status="pending"),
    ]
    assert tiles(sales, listings) == {
        "pending": 1,
        "unconfirmed": 0,
        "simulated": False,
        "trend": None,
        "for_sale": 1,
        "median_ask": 250_000,
        "sales": 60,
        "first_sale": "2023-10-01",
        "last_sale": "2024-10-30",
        "recent": {
            "count": 30,
            "median_price": 220_000,
            "median_per_sqft": 220,
            "first": "2024-10-01",
            "last": "2024-10-30",
        },
        "change": None,
        "months": [
            {"month": "2023-10", "sales": 30, "median_price": 200_000, "like_for_like": 200_000},
            {"month": "2024-10", "sales": 30, "median_price": 220_000, "like_for_like": 220_000},
        ],
    }
    covered = [replace(sold, sold_on=date(2023, 7, 1)), *sales]
    assert tiles(covered, [])["change"] == {"median_price": 0.1, "median_per_sqft": 0.1}


def test_ames_peaks_in_early_summer_and_old_town_is_cheap():
    text = gzip.decompress((files("agents.demo") / "data" / "ames.csv.gz").read_bytes()).decode()
    sales = [
        Home(
            key=row["id"],
            page=row["id"],
            title=row["id"],
            area=row["neighborhood"],
            area_page=page_of(row["neighborhood"]),
            features={name: float(row[name]) for name in FEATURES if row.get(name)},
            sold_on=date.fromisoformat(row["sale_date"]),
            **{name: int(row[name]) for name in ("sqft", "lot_sqft", "year_built", "price")},
        )
        for row in csv.DictReader(text.splitlines())
        if not row["caveat"]
    ]
    found = answers(sales, [])
    pages = neighborhoods(sales, [])
    assert found["seasonality"].summary.startswith("Sales peak in May–July")
    assert found["price-drivers"].summary.startswith("Price depends most on floor area")
    assert len(pages) == 28
    assert "% less** than in the market" in pages[page_of("Old Town")]
