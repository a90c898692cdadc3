"""The advisor's own tables. Reactions have none: they are read from the events each time."""

from brain.db.migrate import Migration
from brain.db.tables import Table

CARDS = Table(
    "cards",
    (
        "listing",
        "page",
        "area",
        "entry",
        "brought_at",
        "chance",
        "yearning",
        "note",
        "was_ask",
        "repriced_at",
        "state",
        "why",
        "ended_at",
        "misfit",
        "note_withheld",
    ),
)
HEARD = Table("heard", ("key", "event", "at", "type", "listing", "details", "author"))
HEARD_LIMITS = Table("heard_limits", ("name", "value", "event"))  # format 1's, and only read now
TABLES = (CARDS, HEARD, HEARD_LIMITS)

MIGRATIONS = (
    Migration(
        "advisor",
        (
            # `state` is live, retired or archived. `brought_at` is null for a home that the buyer found.
            """CREATE TABLE cards(listing TEXT PRIMARY KEY, page TEXT NOT NULL, area TEXT, entry TEXT NOT NULL,
                brought_at TEXT, chance REAL, yearning TEXT, note TEXT, was_ask INTEGER, repriced_at TEXT,
                state TEXT NOT NULL, why TEXT, ended_at TEXT)""",
            "CREATE INDEX cards_by_state ON cards(state)",
            "CREATE INDEX cards_by_area ON cards(area)",
            # Limits that a model read in the buyer's words. Those given as flags are events.
            "CREATE TABLE heard_limits(name TEXT PRIMARY KEY, value TEXT NOT NULL, event INTEGER NOT NULL)",
        ),
    ),
    Migration(
        "advisor-heard",
        (
            """CREATE TABLE heard(key TEXT PRIMARY KEY, event INTEGER NOT NULL, at TEXT NOT NULL,
                type TEXT NOT NULL, listing TEXT, details TEXT NOT NULL, author TEXT NOT NULL)""",
        ),
        format=2,
    ),
    Migration(
        "advisor-card-notes",
        (
            "ALTER TABLE cards ADD COLUMN misfit TEXT",
            "ALTER TABLE cards ADD COLUMN note_withheld INTEGER",
        ),
        format=2,
    ),
)
