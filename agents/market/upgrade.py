"""The migration to observations. Once released it is never edited, so it spells out its columns."""


def _pairs(template: str, names: str) -> str:
    """Spell the arguments of a `json_object` that has these columns."""
    return ", ".join(f"'{name}', {template.format(name)}" for name in names.split())


_CLUES = "address city zip area lat lon parcel type sqft"
_TRAITS = "city zip area lat lon parcel type sqft state beds baths lot_sqft year_built url features"
_SALE = f"""{_TRAITS} address key listing sold_on price ask original_ask listed_on caveat previous
    seen_on"""
# A home whose listing was pruned is known by its latest sale.
_HOMES = """homes LEFT JOIN listings USING (listing) LEFT JOIN sales
    ON sales.key = (SELECT max(key) FROM sales WHERE listing = homes.listing)"""
_EITHER = "coalesce(listings.{0}, sales.{0})"
_CLUES_OF_HOME = f"""(SELECT json_group_object(key, value) FROM json_each(inherited.row)
    WHERE value NOT NULL AND instr(' {_CLUES} ', ' ' || key || ' '))"""
_KEY_OF_ALIAS = "substr(alias, length(source) + 5)"  # as in id:SOURCE:KEY

# What format 1 knew of each home, on which later observations build. The page of one that was
# pruned is kept too, where it says more than the rows that are left.
_INHERITED = (
    """CREATE TABLE inherited(listing TEXT PRIMARY KEY, row TEXT NOT NULL, asks TEXT,
        sales TEXT NOT NULL, pruned INTEGER NOT NULL, page TEXT)""",
    f"""INSERT INTO inherited SELECT homes.listing,
        json_object(
            {_pairs(_EITHER, _TRAITS)},
            {_pairs("homes.{}", "address seen_as status_on live_from")},
            {_pairs("listings.{}", "listed_on estimate description hoa source conflicts")},
            'traits_on', coalesce(traits_on, sales.sold_on, ''),
            'last_seen_at', coalesce(last_seen_at, homes.status_on, seen_on, '')),
        homes.asks,
        (SELECT json_group_array(json_object({_pairs("{}", _SALE)})) FROM sales
            WHERE listing = homes.listing),
        listings.listing IS NULL,
        (SELECT content FROM files WHERE listings.listing IS NULL AND path = homes.page AND (
            sales.key IS NULL OR homes.seen_as NOT NULL OR instr(content, '- HOA ')
            OR instr(content, 'own estimate') OR instr(content, 'facts:description')
            OR instr(content, 'facts:conflicts')))
        FROM {_HOMES} ORDER BY homes.rowid""",
)

# Each id and address by which format 1 knew a home stays tied to it.
_OBSERVATIONS = (
    """CREATE TABLE observations(id TEXT PRIMARY KEY, listing TEXT, since INTEGER,
        source TEXT NOT NULL, key TEXT NOT NULL, street TEXT, clues TEXT NOT NULL,
        said TEXT NOT NULL, seen TEXT NOT NULL)""",
    "CREATE INDEX observations_by_listing ON observations(listing)",
    "CREATE INDEX observations_by_street ON observations(street) WHERE street NOT NULL",
    "CREATE INDEX aliases_by_listing ON aliases(listing)",
    f"""INSERT INTO observations SELECT inherited.listing || ':at' || coalesce(aliases.rowid, 0),
        inherited.listing, 0, coalesce(source, json_extract(row, '$.source'), 'plain'),
        inherited.listing, substr(alias, 4), {_CLUES_OF_HOME}, '[]', '[]' FROM inherited
        LEFT JOIN aliases ON aliases.listing = inherited.listing AND alias GLOB 'at:*'""",
    f"""INSERT INTO observations SELECT {_KEY_OF_ALIAS} || ':id' || aliases.rowid, listing, 0,
        source, {_KEY_OF_ALIAS},
        (SELECT max(street) FROM observations WHERE listing = aliases.listing),
        {_CLUES_OF_HOME}, '[]', '[]'
        FROM aliases JOIN inherited USING (listing) WHERE alias GLOB 'id:*'""",
    "DROP TABLE aliases",
)

_RECORDS = (
    "CREATE TABLE records(id TEXT PRIMARY KEY, said TEXT NOT NULL, seen TEXT NOT NULL)",
    f"""INSERT INTO records SELECT 'parcel:' || parcel,
        json_array(json_object({_pairs("{}", "address zip acres lat lon use zoning assessed")})),
        '[[0,0]]' FROM parcels""",
    f"""INSERT INTO records SELECT 'story:' || key,
        json_array(json_object({_pairs("{}", "title published_on publisher kind url text")})),
        '[[0,0]]' FROM stories""",
    f"""INSERT INTO records SELECT 'facts:' || source,
        json_array(json_object('rows', json_group_array(
            json_object({_pairs("{}", "key listing source credit topic text as_of url")})))),
        '[[0,0]]' FROM parcel_facts WHERE listing = '' GROUP BY source""",
)

_IMPORTS = (
    "ALTER TABLE imports RENAME TO old_imports",
    """CREATE TABLE imports(number INTEGER PRIMARY KEY, origin TEXT NOT NULL, name TEXT NOT NULL,
        source TEXT NOT NULL DEFAULT '', run TEXT NOT NULL DEFAULT '', at TEXT NOT NULL,
        as_of TEXT NOT NULL, dated_by TEXT NOT NULL DEFAULT 'file', digest TEXT, reading TEXT,
        first_reading INTEGER, complete INTEGER NOT NULL DEFAULT 0,
        zips TEXT NOT NULL DEFAULT '[]', skipped TEXT NOT NULL DEFAULT '[]',
        reach TEXT NOT NULL DEFAULT 'null', new INTEGER NOT NULL DEFAULT 0,
        changed INTEGER NOT NULL DEFAULT 0, listings INTEGER NOT NULL DEFAULT 0,
        sales INTEGER NOT NULL DEFAULT 0, parcels INTEGER NOT NULL DEFAULT 0,
        finished INTEGER NOT NULL DEFAULT 1, undone INTEGER NOT NULL DEFAULT 0,
        settled INTEGER NOT NULL DEFAULT 0)""",
    # A run's request and result are kept for a while, and say more of the recent imports.
    """INSERT INTO imports(origin, name, at, as_of, reading, complete, new, changed)
        SELECT 'earlier', coalesce(json_extract(args, '$.path'), 'a file'),
        coalesce(at, as_of || 'T00:00:00+00:00'), as_of, digest, complete,
        coalesce(json_extract(result, '$.new'), 0), coalesce(json_extract(result, '$.changed'), 0)
        FROM old_imports LEFT JOIN requests ON requests.rowid = (SELECT min(rowid) FROM requests
            WHERE json_extract(args, '$.digest') = digest
            AND json_extract(result, '$.as_of') = as_of)
        ORDER BY old_imports.rowid""",
    """INSERT INTO imports(origin, name, at, as_of)
        SELECT 'earlier', 'sweeps', at, substr(at, 1, 10)
        FROM (SELECT max(worked_at) AS at FROM sources) WHERE at NOT NULL""",
    "DROP TABLE old_imports",
)

_DERIVED = (
    "ALTER TABLE homes RENAME TO old_homes",
    """CREATE TABLE homes(listing TEXT PRIMARY KEY, page TEXT NOT NULL, address TEXT, zip TEXT,
        parcel TEXT, status TEXT NOT NULL, status_on TEXT, area TEXT, map_area TEXT,
        digest TEXT)""",
    f"""INSERT INTO homes(listing, page, address, zip, parcel, status, status_on, area)
        SELECT homes.listing, homes.page, homes.address, {_EITHER.format("zip")},
        {_EITHER.format("parcel")}, coalesce(status, homes.seen_as, 'sold'), homes.status_on,
        coalesce({_EITHER.format("area")}, 'ZIP ' || {_EITHER.format("zip")})
        FROM old_homes AS {_HOMES} ORDER BY homes.rowid""",
    "DROP TABLE old_homes",
    """CREATE TABLE neighborhoods(name TEXT PRIMARY KEY, position INTEGER NOT NULL,
        lat REAL NOT NULL, lon REAL NOT NULL)""",
    # Undoing a dream brings back the listings that it pruned, but not of a home that has gone.
    """CREATE TRIGGER listing_needs_home BEFORE INSERT ON listings
        WHEN NOT EXISTS (SELECT 1 FROM homes WHERE listing = new.listing)
        BEGIN SELECT RAISE(IGNORE); END""",
)

STATEMENTS = (*_INHERITED, *_OBSERVATIONS, *_RECORDS, *_IMPORTS, *_DERIVED)
