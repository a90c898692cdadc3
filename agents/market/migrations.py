"""The market's schema. A released migration is never edited: append a new one."""

from agents.market import upgrade
from brain.db.migrate import Migration

_TRAITS = """address TEXT, city TEXT, state TEXT, zip TEXT, area TEXT, type TEXT, beds REAL, baths REAL, sqft INTEGER,
    lot_sqft INTEGER, year_built INTEGER, lat REAL, lon REAL, url TEXT, parcel TEXT, features TEXT"""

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
            "ALTER TABLE listings ADD replaced_asks TEXT",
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
            # It was last seen when its home was on the market again, and was logged along with that.
            """UPDATE sales SET previous = 1 WHERE EXISTS (SELECT 1 FROM homes
                WHERE listing = sales.listing AND live_from > sold_on AND instr(asks, seen_on))
                AND EXISTS (SELECT 1 FROM events AS sold JOIN events AS listed
                    ON listed.id BETWEEN sold.id AND sold.id + 10
                    WHERE sold.key = 'sold:' || listing || ':' || sold_on || ':' || price
                    AND listed.subject = listing AND +listed.type = 'status')""",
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
    Migration("market-observations", upgrade.STATEMENTS, format=2),
    Migration(
        "market-source-notes",
        (
            "ALTER TABLE sources ADD found TEXT",
            "ALTER TABLE sources ADD newest TEXT",
            "ALTER TABLE sources ADD run TEXT",
            "ALTER TABLE sources ADD setup TEXT",
            "ALTER TABLE sources ADD notes TEXT",
            "ALTER TABLE fetches ADD found TEXT",
        ),
        format=2,
    ),
)
