"""The market's own tables. A released migration is never edited: append a new one."""

from brain.db.migrate import Migration
from brain.db.tables import Table

# What a home is, as against how it stands on the market. A sale keeps its own copy, since its listing is pruned.
TRAITS = (
    *(
        "address",
        "city",
        "state",
        "zip",
        "area",
        "type",
        "beds",
        "baths",
        "sqft",
        "lot_sqft",
        "year_built",
    ),
    *("lat", "lon", "url", "parcel", "features"),
)
# What others say that it is worth. `estimate` is the source's own, such as a Zestimate.
VALUES = ("estimate", "assessed", "assessed_year")
_TRAITS = """address TEXT, city TEXT, state TEXT, zip TEXT, area TEXT, type TEXT, beds REAL, baths REAL, sqft INTEGER,
    lot_sqft INTEGER, year_built INTEGER, lat REAL, lon REAL, url TEXT, parcel TEXT, features TEXT"""
ON_MARKET = "status IN ('for_sale', 'pending')"

HOMES = Table("homes", ("listing", "page", "asks", "address", "seen_as", "status_on", "live_from"))
ALIASES = Table("aliases", ("alias", "listing", "source", "sqft"))
LISTINGS = Table(
    "listings",
    (
        *(
            "listing",
            "page",
            "title",
            "status",
            "seen_as",
            "status_on",
            "live_from",
            "traits_on",
            "last_seen_at",
        ),
        *(
            "ask",
            "original_ask",
            "listed_on",
            "sold_price",
            "sold_on",
            "description",
            "hoa",
            "source",
        ),
        *("conflicts", *TRAITS, *VALUES),
        *("tax", "photos", "open_houses", "asks", "missing_from", "may_estimate"),
    ),
)
SALE_FACTS = (
    "key",
    "listing",
    "page",
    "title",
    "sold_on",
    "price",
    "ask",
    "original_ask",
    "listed_on",
    "caveat",
    "previous",
    *TRAITS,
    *VALUES,
)
SALES = Table("sales", (*SALE_FACTS, "seen_on"))
APPRAISALS = Table(
    "appraisals",
    (
        *("listing", "basis", "estimate", "low", "high", "reason", "caution", "comps", "factors"),
        *("likely", "likely_low", "likely_high", "likely_sales", "likely_reason"),
    ),
)
PARCELS = Table(
    "parcels",
    (
        "parcel",
        "number",
        "street",
        "address",
        "zip",
        "acres",
        "lat",
        "lon",
        "use",
        "zoning",
        "assessed",
    ),
)
PARCEL_LISTINGS = Table("parcel_listings", ("listing", "parcel", "matched_by"))
PENDING = Table("pending_resolution", ("listing", "number", "street", "zip"), stamp="queued_at")
FACTS = Table(
    "parcel_facts", ("key", "listing", "source", "credit", "topic", "text", "as_of", "url")
)
FETCHES = Table("fetches", ("key", "listing", "source", "at", "error", "tries"))
BRIEFED = Table("briefed", ("listing", "day"))
STORIES = Table(
    "stories", ("key", "page", "title", "published_on", "publisher", "kind", "url", "text")
)
SOURCES = Table(
    "sources", ("source", "calls", "worked_at", "tried_at", "new_at", "error", "blocked")
)
IMPORTS = Table("imports", ("digest", "as_of", "complete"))

TABLES = (
    *(HOMES, ALIASES, LISTINGS, SALES, APPRAISALS, PARCELS, PARCEL_LISTINGS, PENDING),
    *(FACTS, FETCHES, BRIEFED, STORIES, SOURCES, IMPORTS),
)

MIGRATIONS = (
    Migration(
        "market-homes",
        (
            # Never pruned, so a home that comes back keeps its page, a late sale still finds its ask, and an old
            # file cannot bring a home back on the market.
            """CREATE TABLE homes(listing TEXT PRIMARY KEY, page TEXT NOT NULL, asks TEXT, address TEXT, seen_as TEXT,
                status_on TEXT, live_from TEXT)""",
            "CREATE TABLE aliases(alias TEXT PRIMARY KEY, listing TEXT NOT NULL, source TEXT, sqft INTEGER)",
            f"""CREATE TABLE listings(listing TEXT PRIMARY KEY, page TEXT NOT NULL, title TEXT NOT NULL,
                status TEXT NOT NULL, seen_as TEXT, status_on TEXT, live_from TEXT, traits_on TEXT,
                last_seen_at TEXT NOT NULL, ask INTEGER, original_ask INTEGER, listed_on TEXT, estimate INTEGER,
                sold_price INTEGER, sold_on TEXT, description TEXT, hoa INTEGER, source TEXT, conflicts TEXT,
                {_TRAITS})""",
            "CREATE INDEX listings_by_status ON listings(status, last_seen_at)",
            f"""CREATE TABLE sales(key TEXT PRIMARY KEY, listing TEXT NOT NULL, page TEXT NOT NULL, title TEXT NOT NULL,
                sold_on TEXT NOT NULL, price INTEGER NOT NULL, ask INTEGER, original_ask INTEGER, listed_on TEXT,
                caveat TEXT, {_TRAITS}, seen_on TEXT NOT NULL)""",
            "CREATE INDEX sales_by_listing ON sales(listing)",
            "CREATE INDEX sales_by_date ON sales(sold_on, key)",
            """CREATE TABLE appraisals(listing TEXT PRIMARY KEY, basis TEXT NOT NULL, estimate INTEGER, low INTEGER,
                high INTEGER, reason TEXT NOT NULL, comps TEXT NOT NULL, factors TEXT NOT NULL)""",
            "CREATE TABLE imports(digest TEXT PRIMARY KEY, as_of TEXT NOT NULL, complete INTEGER NOT NULL)",
        ),
    ),
    Migration(
        "market-sources",
        (
            """CREATE TABLE parcels(parcel TEXT PRIMARY KEY, number TEXT, street TEXT, address TEXT, zip TEXT,
                acres REAL, lat REAL, lon REAL, use TEXT, zoning TEXT, assessed INTEGER)""",
            "CREATE INDEX parcels_by_number ON parcels(number)",
            "CREATE INDEX parcels_by_street ON parcels(street)",
            "CREATE TABLE parcel_listings(listing TEXT PRIMARY KEY, parcel TEXT NOT NULL, matched_by TEXT NOT NULL)",
            """CREATE TABLE pending_resolution(listing TEXT PRIMARY KEY, number TEXT, street TEXT, zip TEXT,
                queued_at TEXT)""",
            """CREATE TABLE parcel_facts(key TEXT PRIMARY KEY, listing TEXT NOT NULL, source TEXT NOT NULL,
                credit TEXT NOT NULL, topic TEXT NOT NULL, text TEXT NOT NULL, as_of TEXT, url TEXT)""",
            "CREATE INDEX facts_by_listing ON parcel_facts(listing)",
            """CREATE TABLE fetches(key TEXT PRIMARY KEY, listing TEXT NOT NULL, source TEXT NOT NULL, at TEXT NOT NULL,
                error TEXT, tries INTEGER NOT NULL)""",
            "CREATE TABLE briefed(listing TEXT PRIMARY KEY, day TEXT NOT NULL)",
            """CREATE TABLE stories(key TEXT PRIMARY KEY, page TEXT NOT NULL, title TEXT NOT NULL, published_on TEXT,
                publisher TEXT, kind TEXT, url TEXT, text TEXT)""",
            """CREATE TABLE sources(source TEXT PRIMARY KEY, calls INTEGER NOT NULL, worked_at TEXT, tried_at TEXT,
                new_at TEXT, error TEXT, blocked INTEGER)""",
        ),
    ),
    Migration(
        "market-details",
        (
            "ALTER TABLE listings ADD assessed INTEGER",
            "ALTER TABLE listings ADD assessed_year INTEGER",
            "ALTER TABLE listings ADD tax INTEGER",
            "ALTER TABLE listings ADD photos TEXT",
            "ALTER TABLE listings ADD open_houses TEXT",
            "ALTER TABLE listings ADD asks TEXT",
            "ALTER TABLE listings ADD missing_from TEXT",
            "ALTER TABLE listings ADD may_estimate INTEGER",
            "ALTER TABLE sales ADD estimate INTEGER",
            "ALTER TABLE sales ADD assessed INTEGER",
            "ALTER TABLE sales ADD assessed_year INTEGER",
            "ALTER TABLE sales ADD previous INTEGER NOT NULL DEFAULT 0",
            """UPDATE listings SET asks = (
                SELECT json_group_array(json_remove(ask.value, '$[2]'))
                FROM homes, json_each(homes.asks) AS ask WHERE homes.listing = listings.listing
                AND json_extract(ask.value, '$[0]') >= max(coalesce(listings.listed_on, ''),
                    iif(listings.status = 'sold', '', coalesce(listings.sold_on, ''))))
                WHERE live_from IS NOT NULL""",
            # It was last seen on a day when its home was on the market again.
            """UPDATE sales SET previous = 1 WHERE EXISTS (SELECT 1 FROM homes
                WHERE listing = sales.listing AND live_from > sold_on AND instr(asks, seen_on))""",
        ),
        format=2,
    ),
    Migration(
        "market-likely-prices",
        (
            "ALTER TABLE appraisals ADD caution TEXT",
            "ALTER TABLE appraisals ADD likely INTEGER",
            "ALTER TABLE appraisals ADD likely_low INTEGER",
            "ALTER TABLE appraisals ADD likely_high INTEGER",
            "ALTER TABLE appraisals ADD likely_sales INTEGER",
            "ALTER TABLE appraisals ADD likely_reason TEXT",
        ),
        format=2,
    ),
)
