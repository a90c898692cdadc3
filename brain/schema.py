"""The tables of every brain. A released migration is never edited: append a new one."""

from brain.db import labels, receipts
from brain.db.migrate import Migration

_SHELVE = """INSERT INTO shelves SELECT new.shelf, 1, new.id WHERE new.shelf IS NOT NULL
    ON CONFLICT(shelf) DO UPDATE SET pages = pages + 1, stale_from = min(coalesce(stale_from, new.id), new.id);"""
_UNSHELVE = """UPDATE shelves SET pages = pages - 1, stale_from = min(coalesce(stale_from, old.id), old.id)
    WHERE shelf = old.shelf;"""
_INDEX = """INSERT INTO files_fts(rowid, title, content) SELECT new.id, new.title, new.content
    WHERE new.shelf IS NOT NULL;"""
_UNINDEX = """INSERT INTO files_fts(files_fts, rowid, title, content) SELECT 'delete', old.id, old.title, old.content
    WHERE old.shelf IS NOT NULL;"""
_REFUSE = "SELECT RAISE(ABORT, 'events are append-only');"
_WORDS = "tokenize='porter unicode61 remove_diacritics 2'"
# The letters of Chinese, Japanese and Korean, in which a word has no space around it.
# It is a character class to both Python and SQLite's GLOB.
UNSPACED = (
    "[\u1100-\u11ff\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3131-\u318e"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uffdc\U00020000-\U000323af]"
)
# A query uses a partial index only if it repeats the index's condition.
HAS_UNSPACED = f"length(text) < length(CAST(text AS BLOB)) AND text GLOB '*{UNSPACED}*'"
IS_MESSAGE = """(type IN ('reply', 'operator_reply')
    OR origin NOT IN ('source', 'simulation', 'agent')
        AND (subject NOT NULL OR instr(data, '"words":')))"""

MIGRATIONS = (
    Migration(
        "brain-head",
        (
            """CREATE TABLE head(id INTEGER PRIMARY KEY CHECK (id = 1), token INTEGER NOT NULL,
                session INTEGER NOT NULL, moved INTEGER NOT NULL)""",
            "INSERT INTO head VALUES (1, 0, 1, 0)",
            "CREATE TABLE fence(ok INTEGER, CONSTRAINT stale_token CHECK (ok = 1))",
            "CREATE TABLE state(key TEXT PRIMARY KEY, value TEXT NOT NULL)",
            """CREATE TABLE requests(run TEXT PRIMARY KEY, at TEXT NOT NULL, args TEXT NOT NULL, result TEXT,
                error TEXT)""",
            """CREATE TABLE commits(id INTEGER PRIMARY KEY, run TEXT NOT NULL, part INTEGER NOT NULL,
                beat TEXT NOT NULL, author TEXT NOT NULL, at TEXT NOT NULL, resume TEXT, links INTEGER NOT NULL,
                tally TEXT, notes TEXT, undone INTEGER NOT NULL DEFAULT 0, expired INTEGER NOT NULL DEFAULT 0,
                UNIQUE(run, part))""",
            "CREATE INDEX commits_by_beat ON commits(beat, id)",
            """CREATE TABLE changes(commit_id INTEGER NOT NULL, tbl TEXT NOT NULL, key TEXT NOT NULL,
                op TEXT NOT NULL, before TEXT)""",
            "CREATE INDEX changes_by_commit ON changes(commit_id)",
            "CREATE INDEX changes_by_key ON changes(tbl, key, commit_id)",
            "CREATE TABLE outbox(topic TEXT NOT NULL, key TEXT NOT NULL, version INTEGER NOT NULL, UNIQUE(topic, key))",
        ),
    ),
    Migration(
        "brain-events",
        (
            """CREATE TABLE events(id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, at TEXT NOT NULL,
                type TEXT NOT NULL, origin TEXT NOT NULL, subject TEXT, text TEXT NOT NULL, data TEXT)""",
            "CREATE INDEX events_by_type ON events(type, id)",
            f"CREATE VIRTUAL TABLE events_fts USING fts5(text, content='events', content_rowid='id', {_WORDS})",
            """CREATE TRIGGER event_added AFTER INSERT ON events BEGIN
                SELECT RAISE(ABORT, 'brain_moved') FROM head WHERE moved;
                INSERT INTO events_fts(rowid, text) VALUES (new.id, new.text); END""",
            f"CREATE TRIGGER event_edited BEFORE UPDATE ON events BEGIN {_REFUSE} END",
            f"CREATE TRIGGER event_dropped BEFORE DELETE ON events BEGIN {_REFUSE} END",
            """CREATE TABLE sessions(turn_id INTEGER PRIMARY KEY, started_at TEXT, role TEXT, content TEXT,
                session INTEGER, run TEXT)""",
            "CREATE INDEX sessions_by_run ON sessions(run)",
        ),
    ),
    Migration(
        "brain-wiki",
        (
            """CREATE TABLE files(id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, updated_at TEXT, name TEXT,
                title TEXT, stage TEXT, shelf TEXT, claims INTEGER, content TEXT NOT NULL)""",
            "CREATE INDEX files_by_name ON files(name)",
            "CREATE INDEX files_by_shelf ON files(shelf, id)",
            "CREATE INDEX files_with_claims ON files(claims) WHERE claims > 0",
            "CREATE TABLE shelves(shelf TEXT PRIMARY KEY, pages INTEGER NOT NULL, stale_from INTEGER)",
            """CREATE TABLE links(source INTEGER NOT NULL, target TEXT NOT NULL, PRIMARY KEY(source, target))
                WITHOUT ROWID""",
            "CREATE INDEX links_by_target ON links(target)",
            "CREATE VIEW shelved AS SELECT id, title, content FROM files WHERE shelf IS NOT NULL",
            f"""CREATE VIRTUAL TABLE files_fts USING fts5(title, content, content='shelved', content_rowid='id',
                {_WORDS})""",
            f"CREATE TRIGGER file_added AFTER INSERT ON files BEGIN {_INDEX} {_SHELVE} END",
            f"CREATE TRIGGER file_edited AFTER UPDATE ON files BEGIN {_UNINDEX} {_INDEX} END",
            f"""CREATE TRIGGER file_reshelved AFTER UPDATE ON files
                WHEN old.shelf IS NOT new.shelf OR old.title IS NOT new.title BEGIN {_UNSHELVE} {_SHELVE} END""",
            f"""CREATE TRIGGER file_dropped AFTER DELETE ON files BEGIN {_UNINDEX} {_UNSHELVE}
                DELETE FROM links WHERE source = old.id; END""",
            """CREATE TABLE retired(id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, path TEXT NOT NULL,
                text TEXT NOT NULL, how TEXT NOT NULL, reason TEXT NOT NULL, because INTEGER, author TEXT, at TEXT)""",
            "CREATE INDEX retired_by_path ON retired(path)",
            f"CREATE VIRTUAL TABLE retired_fts USING fts5(text, {_WORDS})",
            """CREATE TRIGGER claim_retired AFTER INSERT ON retired BEGIN
                INSERT INTO retired_fts(rowid, text) VALUES (new.id, new.text); END""",
            """CREATE TRIGGER claim_restored AFTER DELETE ON retired BEGIN
                DELETE FROM retired_fts WHERE rowid = old.id; END""",
            "CREATE TABLE vectors(key TEXT PRIMARY KEY, version TEXT NOT NULL, vector BLOB NOT NULL)",
        ),
    ),
    Migration(
        "brain-yearnings-and-skills",
        (
            """CREATE TABLE yearnings(key TEXT PRIMARY KEY, prompt TEXT NOT NULL, confidence REAL NOT NULL,
                weight REAL, status TEXT, source TEXT, last_touched TEXT, answer TEXT, lacks TEXT, ceiling REAL,
                page TEXT, added_at TEXT)""",
            """CREATE TABLE moves(key TEXT PRIMARY KEY, run TEXT NOT NULL, yearning TEXT NOT NULL, at TEXT NOT NULL,
                was REAL NOT NULL, now REAL NOT NULL, reason TEXT NOT NULL, evidence TEXT NOT NULL, author TEXT)""",
            "CREATE INDEX moves_by_time ON moves(at)",
            """CREATE TABLE skill_metrics(skill TEXT, metric_key TEXT, value REAL, n INTEGER, "window" TEXT,
                updated_at TEXT, PRIMARY KEY(skill, metric_key, "window"))""",
            """CREATE TABLE skill_params(skill TEXT, param_key TEXT, value, updated_at TEXT,
                PRIMARY KEY(skill, param_key))""",
            """CREATE TABLE skill_changes(key TEXT PRIMARY KEY, skill TEXT NOT NULL, at TEXT NOT NULL,
                state TEXT NOT NULL, author TEXT NOT NULL, reason TEXT NOT NULL, before TEXT NOT NULL,
                after TEXT NOT NULL, verdict TEXT, ended_at TEXT)""",
        ),
    ),
    receipts.MIGRATION,
    labels.MIGRATION,
    Migration(
        "brain-recall",
        (
            # Python fills this column, since GLOB over every page would slow an import.
            "ALTER TABLE files ADD COLUMN unspaced INTEGER NOT NULL DEFAULT 0",
            f"""UPDATE files SET unspaced = 1
                WHERE shelf NOT NULL AND title || content GLOB '*{UNSPACED}*'""",
            "CREATE INDEX files_unspaced ON files(id) WHERE unspaced",
            f"CREATE INDEX events_unspaced ON events(id) WHERE {HAS_UNSPACED}",
            f"CREATE INDEX retired_unspaced ON retired(id) WHERE {HAS_UNSPACED}",
            f"CREATE INDEX events_messages ON events(id) WHERE {IS_MESSAGE}",
        ),
        format=2,
    ),
)
