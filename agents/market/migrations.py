"""The market's schema. A released migration is never edited: append a new one."""

from brain.db.migrate import Migration

_TRAITS = """address TEXT, city TEXT, state TEXT, zip TEXT, area TEXT, type TEXT, beds REAL, baths REAL, sqft INTEGER,
    lot_sqft INTEGER, year_built INTEGER, lat REAL, lon REAL, url TEXT, parcel TEXT, features TEXT"""


def _pairs(template: str, names: str) -> str:
    """Spell the arguments of a `json_object` that has these columns."""
    return ", ".join(f"'{name}', {template.format(name)}" for name in names.split())


_CLUES = "address city zip area lat lon parcel type sqft"
_TRAIT_NAMES = f"{_CLUES} state beds baths lot_sqft year_built url features"
# A home whose listing was pruned is known by its latest sale.
_WITH_DETAILS = """homes LEFT JOIN listings USING (listing) LEFT JOIN sales
    ON sales.key = (SELECT max(key) FROM sales WHERE listing = homes.listing)"""
_EITHER = "coalesce(listings.{0}, sales.{0})"
_CLUES_OF_HOME = f"""(SELECT json_group_object(key, value) FROM json_each(inherited.row)
    WHERE value NOT NULL AND instr(' {_CLUES} ', ' ' || key || ' '))"""
_OBSERVATIONS = (
    # What format 1 knew of each home, on which later observations build.
    "CREATE TABLE inherited(listing TEXT PRIMARY KEY, row TEXT NOT NULL, asks TEXT, sales TEXT NOT NULL)",
    f"""INSERT INTO inherited SELECT homes.listing, json_object(
        {_pairs(_EITHER, _TRAIT_NAMES.removeprefix("address "))},
        {_pairs("homes.{}", "address seen_as status_on live_from")},
        {_pairs("listings.{}", "listed_on estimate description hoa source conflicts")},
        'traits_on', coalesce(traits_on, sales.sold_on, ''),
        'last_seen_at', coalesce(last_seen_at, homes.status_on, seen_on, '')),
        homes.asks, (SELECT json_group_array(json_object({_pairs("{}", _TRAIT_NAMES)},
            {_pairs("{}", "key listing sold_on price ask original_ask listed_on caveat previous seen_on")}))
            FROM sales WHERE listing = homes.listing)
        FROM {_WITH_DETAILS} ORDER BY homes.rowid""",
    """CREATE TABLE observations(id TEXT PRIMARY KEY, listing TEXT, since INTEGER, source TEXT NOT NULL,
        key TEXT NOT NULL, street TEXT, clues TEXT NOT NULL, said TEXT NOT NULL, seen TEXT NOT NULL)""",
    "CREATE INDEX observations_by_listing ON observations(listing)",
    "CREATE INDEX observations_by_street ON observations(street) WHERE street NOT NULL",
    # Each id and address by which format 1 knew a home stays tied to it.
    "CREATE INDEX aliases_by_listing ON aliases(listing)",
    f"""INSERT INTO observations SELECT inherited.listing || ':at' || coalesce(aliases.rowid, 0),
        inherited.listing, 0, coalesce(source, json_extract(row, '$.source'), 'plain'), inherited.listing,
        substr(alias, 4), {_CLUES_OF_HOME}, '[]', '[]'
        FROM inherited LEFT JOIN aliases ON aliases.listing = inherited.listing AND alias GLOB 'at:*'""",
    f"""INSERT INTO observations SELECT substr(alias, length(source) + 5) || ':id' || aliases.rowid,
        listing, 0, source, substr(alias, length(source) + 5),
        (SELECT max(street) FROM observations WHERE listing = aliases.listing), {_CLUES_OF_HOME}, '[]', '[]'
        FROM aliases JOIN inherited USING (listing) WHERE alias GLOB 'id:*'""",
    "DROP TABLE aliases",
    "CREATE TABLE records(id TEXT PRIMARY KEY, said TEXT NOT NULL, seen TEXT NOT NULL)",
    f"""INSERT INTO records SELECT 'parcel:' || parcel, json_array(json_object(
        {_pairs("{}", "address zip acres lat lon use zoning assessed")})), '[[0,0]]' FROM parcels""",
    f"""INSERT INTO records SELECT 'story:' || key, json_array(json_object(
        {_pairs("{}", "title published_on publisher kind url text")})), '[[0,0]]' FROM stories""",
    f"""INSERT INTO records SELECT 'facts:' || source, json_array(json_object('rows', json_group_array(
        json_object({_pairs("{}", "key listing source credit topic text as_of url")})))), '[[0,0]]'
        FROM parcel_facts WHERE listing = '' GROUP BY source""",
    "ALTER TABLE imports RENAME TO old_imports",
    """CREATE TABLE imports(number INTEGER PRIMARY KEY, origin TEXT NOT NULL, name TEXT NOT NULL,
        source TEXT NOT NULL DEFAULT '', run TEXT NOT NULL DEFAULT '', at TEXT NOT NULL, as_of TEXT NOT NULL,
        dated_by TEXT NOT NULL DEFAULT 'file', digest TEXT, reading TEXT, first_reading INTEGER,
        complete INTEGER NOT NULL DEFAULT 0, zips TEXT NOT NULL DEFAULT '[]', skipped TEXT NOT NULL DEFAULT '[]',
        reach TEXT NOT NULL DEFAULT 'null', new INTEGER NOT NULL DEFAULT 0, changed INTEGER NOT NULL DEFAULT 0,
        listings INTEGER NOT NULL DEFAULT 0, sales INTEGER NOT NULL DEFAULT 0, parcels INTEGER NOT NULL DEFAULT 0,
        finished INTEGER NOT NULL DEFAULT 1, undone INTEGER NOT NULL DEFAULT 0,
        settled INTEGER NOT NULL DEFAULT 0)""",
    # A run's request and result are kept for a while, and say more of the imports that still have them.
    """INSERT INTO imports(origin, name, at, as_of, reading, complete, new, changed)
        SELECT 'earlier', coalesce(json_extract(args, '$.path'), 'a file'),
        coalesce(at, as_of || 'T00:00:00+00:00'), as_of, digest, complete,
        coalesce(json_extract(result, '$.new'), 0), coalesce(json_extract(result, '$.changed'), 0)
        FROM old_imports LEFT JOIN requests ON requests.rowid = (SELECT min(rowid) FROM requests
            WHERE json_extract(args, '$.digest') = digest AND json_extract(result, '$.as_of') = as_of)
        ORDER BY old_imports.rowid""",
    """INSERT INTO imports(origin, name, at, as_of) SELECT 'earlier', 'sweeps', at, substr(at, 1, 10)
        FROM (SELECT max(worked_at) AS at FROM sources) WHERE at NOT NULL""",
    "DROP TABLE old_imports",
    "ALTER TABLE homes RENAME TO old_homes",
    """CREATE TABLE homes(listing TEXT PRIMARY KEY, page TEXT NOT NULL, address TEXT, zip TEXT, parcel TEXT,
        status TEXT NOT NULL, status_on TEXT, area TEXT, map_area TEXT, digest TEXT)""",
    f"""INSERT INTO homes(listing, page, address, zip, parcel, status, status_on)
        SELECT homes.listing, homes.page, homes.address, {_EITHER.format("zip")}, {_EITHER.format("parcel")},
        coalesce(status, homes.seen_as, 'sold'), homes.status_on
        FROM old_homes AS {_WITH_DETAILS} ORDER BY homes.rowid""",
    "DROP TABLE old_homes",
    """CREATE TABLE neighborhoods(name TEXT PRIMARY KEY, position INTEGER NOT NULL, lat REAL NOT NULL,
        lon REAL NOT NULL)""",
    # Undoing a dream brings back the listings that it pruned, but not for a home that has gone since.
    """CREATE TRIGGER listing_needs_home BEFORE INSERT ON listings
        WHEN NOT EXISTS (SELECT 1 FROM homes WHERE listing = new.listing) BEGIN SELECT RAISE(IGNORE); END""",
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
    Migration("market-observations", _OBSERVATIONS, format=2),
)
