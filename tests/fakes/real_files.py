"""Real exports as the homes that findings reason about, without the cost of an import."""

from datetime import timedelta

from agents.board.phrases import area_page
from agents.market.homes import Home
from connectors.readers import read_file

TRAITS = ("type", "beds", "baths", "sqft", "lot_sqft", "year_built", "lat", "lon", "features")
MARKETS = {
    "Chapel Hill": ("zillow_2025_flat_chapel_hill.csv",),
    "Virginia": ("redfin_2020_sold_virginia.csv",),
    "Las Vegas": ("mls_2026_sold_vegas.csv", "mls_2026_matrix_active_las_vegas.csv"),
    "San Jose": ("homeharvest_2024_forsale_san_jose_28col.csv",),
}


def market(shared, name):
    """A market's sales, and its homes for sale."""
    sales = []
    listings = []
    for file in MARKETS[name]:
        export = read_file(shared / "data/exports" / file)
        seen = {listing.key: listing for listing in export.harvest.listings}
        for sale in export.harvest.sales:
            listing = seen[sale.listing]
            sold = {"price": sale.price, "sold_on": sale.sold_on, "listed_on": sale.listed_on}
            if not sale.caveat:
                sales.append(_home(listing, **sold, previous=listing.status == "for_sale"))
        day = export.as_of or max(home.sold_on for home in sales)
        for listing in seen.values():
            if listing.status == "for_sale":
                listed_on = listing.listed_on or day - timedelta(listing.days_on_market or 0)
                offered = {"ask": listing.ask, "listed_on": listed_on, "seen_on": day}
                listings.append(_home(listing, **offered, status="for_sale"))
    return sales, listings


def _home(listing, **standing):
    area = listing.area or (listing.zip and f"ZIP {listing.zip}")
    traits = {name: getattr(listing, name) for name in (*TRAITS, "assessed")}
    page = f"wiki/listing/{listing.key}.md"
    return Home(
        listing.key, page, listing.key, area, area and area_page(area), **traits, **standing
    )
