"""The market's own tables, and the names of its stored values. `migrations` has their schema."""

from agents.market.migrations import MIGRATIONS as MIGRATIONS
from brain.db.tables import Table

HOMES_PER_COMMIT = 2000
ON_MARKET = "status IN ('for_sale', 'pending')"

FED_AT = "fed_at"  # when a listing or a sale last came in
EDITION = "edition"  # changes with each import, sweep or undo that brought or took anything
SALES_EDITION = "sales_edition"  # rises whenever a sale is added, corrected or taken back

# What a home is, as against how it stands on the market. A sale keeps its own copy, since its
# listing is pruned.
TRAITS = (
    *("address", "city", "state", "zip", "area", "type", "beds", "baths", "sqft", "lot_sqft"),
    *("year_built", "lat", "lon", "url", "parcel", "features"),
)
# What others say that it is worth. `estimate` is the source's own, such as a Zestimate.
VALUES = ("estimate", "assessed", "assessed_year")

# What the market was told. No dream writes these, so no undo of one needs their before-images.
IMPORTS = Table(
    "imports",
    (
        *("number", "origin", "name", "source", "run", "at", "as_of", "dated_by", "digest"),
        *("reading", "first_reading", "complete", "zips", "skipped", "reach", "new", "changed"),
        *("listings", "sales", "parcels", "finished", "undone", "settled"),
    ),
    images=False,
)
OBSERVATIONS = Table(
    "observations",
    ("id", "listing", "since", "source", "key", "street", "clues", "said", "seen"),
    images=False,
    packed=("said",),
)
RECORDS = Table("records", ("id", "said", "seen"), images=False)
INHERITED = Table("inherited", ("listing", "row", "asks", "sales", "pruned", "page"))

# What is derived from that. A dream only ever drops a listing, and keeps its own image of it.
HOMES = Table(
    "homes",
    (
        *("listing", "page", "address", "zip", "parcel", "status", "status_on"),
        *("area", "map_area", "digest"),
    ),
    images=False,
)
LISTINGS = Table(
    "listings",
    (
        *("listing", "page", "title", "status", "seen_as", "status_on", "live_from", "traits_on"),
        *("last_seen_at", "ask", "original_ask", "listed_on", "sold_price", "sold_on"),
        *("description", "hoa", "source", "conflicts", *TRAITS, *VALUES),
        *("tax", "photos", "open_houses", "asks", "missing_from", "may_estimate"),
        "replaced_asks",
    ),
    images=False,
)
SALES = Table(
    "sales",
    (
        *("key", "listing", "page", "title", "sold_on", "price", "ask", "original_ask"),
        *("listed_on", "caveat", "previous", *TRAITS, *VALUES, "seen_on"),
    ),
    images=False,
)
NEIGHBORHOODS = Table("neighborhoods", ("name", "position", "lat", "lon"), images=False)
PARCELS = Table(
    "parcels",
    (
        *("parcel", "number", "street", "address", "zip", "acres", "lat", "lon"),
        *("use", "zoning", "assessed"),
    ),
    images=False,
)
APPRAISALS = Table(
    "appraisals",
    (
        *("listing", "basis", "estimate", "low", "high", "reason", "caution", "comps", "factors"),
        *("likely", "likely_low", "likely_high", "likely_sales", "likely_reason"),
    ),
    packed=("comps",),
)
PARCEL_LISTINGS = Table("parcel_listings", ("listing", "parcel", "matched_by"))
PENDING = Table("pending_resolution", ("listing", "number", "street", "zip"), stamp="queued_at")
FACTS = Table(
    "parcel_facts", ("key", "listing", "source", "credit", "topic", "text", "as_of", "url")
)
FETCHES = Table("fetches", ("key", "listing", "source", "at", "error", "tries", "found"))
BRIEFED = Table("briefed", ("listing", "day"))
STORIES = Table(
    "stories", ("key", "page", "title", "published_on", "publisher", "kind", "url", "text")
)
SOURCES = Table(
    "sources",
    (
        *("source", "calls", "worked_at", "tried_at", "new_at", "error", "blocked"),
        *("found", "newest", "run", "setup", "notes"),
    ),
)

# Those that undoing a dream may have to restore.
TABLES = (LISTINGS, APPRAISALS, PARCEL_LISTINGS, PENDING, FACTS, FETCHES, BRIEFED, STORIES, SOURCES)
