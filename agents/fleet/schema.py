"""The fleet's tables. None holds a buyer's text. A released migration is never edited: append a new one."""

from brain.db import receipts
from brain.db.migrate import Migration

_PULSE = "BEGIN UPDATE pulse SET seq = seq + 1; END"

MIGRATIONS = (
    Migration(
        "fleet",
        (
            # `seq` rises with every change, so it is all that a console or an idle worker polls.
            "CREATE TABLE pulse(id INTEGER PRIMARY KEY CHECK (id = 1), seq INTEGER NOT NULL, simulated_now TEXT)",
            "INSERT INTO pulse VALUES (1, 0, NULL)",
            """CREATE TABLE agents(id TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, brain TEXT NOT NULL,
                parent TEXT, settings TEXT NOT NULL, created_at TEXT NOT NULL, place TEXT, provider TEXT,
                paused INTEGER NOT NULL DEFAULT 0, born INTEGER NOT NULL DEFAULT 0, token INTEGER NOT NULL DEFAULT 0,
                pages INTEGER NOT NULL DEFAULT 0, unread INTEGER NOT NULL DEFAULT 0,
                waiting INTEGER NOT NULL DEFAULT 0, last_dream TEXT, tally TEXT, dream_due TEXT,
                served_at REAL NOT NULL DEFAULT 0, no_model TEXT, concerns TEXT NOT NULL DEFAULT '[]',
                failed_beat TEXT, failure TEXT, UNIQUE(kind, name))""",
            """CREATE TABLE runs(id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL,
                beat TEXT NOT NULL, slot TEXT, by TEXT NOT NULL, priority INTEGER NOT NULL, place TEXT, at TEXT,
                outcome TEXT NOT NULL DEFAULT 'queued', not_before REAL NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
                failures INTEGER NOT NULL DEFAULT 0, worker TEXT, token INTEGER, phase TEXT, detail TEXT,
                fraction REAL, summary TEXT, started_at TEXT, ended REAL, UNIQUE(agent, beat, slot))""",
            "CREATE UNIQUE INDEX one_run_at_a_time ON runs(agent) WHERE outcome = 'running'",
            "CREATE INDEX queued_runs ON runs(agent, beat) WHERE outcome = 'queued'",
            "CREATE INDEX runs_by_agent ON runs(agent, id)",
            "CREATE INDEX runs_by_end ON runs(ended)",
            """CREATE TABLE slots(agent TEXT NOT NULL, beat TEXT NOT NULL, line TEXT NOT NULL, next_at TEXT NOT NULL,
                PRIMARY KEY(agent, beat))""",
            """CREATE TABLE workers(id TEXT PRIMARY KEY, machine TEXT NOT NULL, place TEXT NOT NULL,
                pid INTEGER NOT NULL, lease_until REAL NOT NULL, is_daemon INTEGER NOT NULL, model TEXT)""",
            """CREATE TABLE spend(day TEXT NOT NULL, agent TEXT NOT NULL, tokens INTEGER NOT NULL DEFAULT 0,
                background INTEGER NOT NULL DEFAULT 0, dollars REAL, paid_calls INTEGER NOT NULL DEFAULT 0,
                PRIMARY KEY(day, agent))""",
            """CREATE TABLE audit(id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, role TEXT NOT NULL,
                action TEXT NOT NULL, agent TEXT, allowed INTEGER NOT NULL)""",
            """CREATE TABLE credentials(id TEXT PRIMARY KEY, kind TEXT NOT NULL, proof TEXT NOT NULL,
                label TEXT NOT NULL, role TEXT NOT NULL, agent TEXT, created_at TEXT NOT NULL, UNIQUE(kind, proof))""",
            "CREATE TABLE playbooks(kind TEXT, skill TEXT, text TEXT NOT NULL, PRIMARY KEY(kind, skill))",
            """CREATE TRIGGER run_claimed AFTER UPDATE OF token ON runs BEGIN
                UPDATE agents SET token = new.token WHERE id = new.agent AND token < new.token; END""",
            *(
                f"CREATE TRIGGER {table}_{event.lower()} AFTER {event} ON {table} {_PULSE}"
                for table in ("agents", "runs", "credentials")
                for event in ("INSERT", "UPDATE", "DELETE")
            ),
            f"CREATE TRIGGER worker_came AFTER INSERT ON workers {_PULSE}",
            f"CREATE TRIGGER worker_went AFTER DELETE ON workers {_PULSE}",
        ),
    ),
    receipts.MIGRATION,
    Migration(
        "fleet-storage",
        (
            "ALTER TABLE pulse ADD COLUMN has_board INTEGER NOT NULL DEFAULT 0",
            "UPDATE pulse SET has_board = EXISTS (SELECT 1 FROM agents WHERE born)",
            "ALTER TABLE agents ADD COLUMN removing INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE agents ADD COLUMN copies TEXT NOT NULL DEFAULT '[]'",
            "ALTER TABLE agents ADD COLUMN backed_up_at TEXT",
            "ALTER TABLE agents ADD COLUMN backup_failure TEXT",
            "ALTER TABLE agents ADD COLUMN waiting_since TEXT",
            "CREATE INDEX agents_by_parent ON agents(parent)",
            """CREATE TABLE allowances(agent TEXT PRIMARY KEY, since REAL NOT NULL,
                signals INTEGER NOT NULL, chars INTEGER NOT NULL)""",
            """CREATE TABLE backups(key TEXT PRIMARY KEY, folder TEXT NOT NULL, slot TEXT,
                worker TEXT NOT NULL, machine TEXT NOT NULL, pid INTEGER NOT NULL, at TEXT NOT NULL,
                outcome TEXT NOT NULL, saved TEXT NOT NULL DEFAULT '[]', error TEXT)""",
            """CREATE TRIGGER agent_removed AFTER DELETE ON agents BEGIN
                DELETE FROM runs WHERE agent = old.id;
                DELETE FROM slots WHERE agent = old.id;
                DELETE FROM credentials WHERE agent = old.id;
                DELETE FROM allowances WHERE agent = old.id; END""",
            # What agents publish has more in it now, and each brain gets a copy of its registration.
            """INSERT INTO runs(key, agent, beat, by, priority, not_before)
                SELECT lower(hex(randomblob(8))), id, 'republish', 'upgrade', 2, 0
                FROM agents WHERE born""",
        ),
        format=2,
    ),
    Migration(
        "fleet-invitations",
        (
            "ALTER TABLE credentials ADD COLUMN person TEXT",
            """CREATE TABLE invitations(proof TEXT PRIMARY KEY, credential TEXT NOT NULL,
                agent TEXT NOT NULL, expires_at TEXT NOT NULL, used INTEGER NOT NULL)""",
            """CREATE TRIGGER invitations_removed AFTER DELETE ON agents BEGIN
                DELETE FROM invitations WHERE agent = old.id; END""",
            """CREATE TABLE listeners(url TEXT PRIMARY KEY, process TEXT NOT NULL,
                machine TEXT NOT NULL, pid INTEGER NOT NULL)""",
        ),
        format=2,
    ),
    Migration(
        "fleet-model",
        (
            "ALTER TABLE agents ADD COLUMN no_model_reason TEXT",
            """UPDATE agents SET no_model_reason = CASE no_model
                WHEN 'ANTHROPIC_API_KEY is not set' THEN 'NO_KEY'
                WHEN 'model.enabled is false' THEN 'SWITCHED_OFF' END""",
            "ALTER TABLE spend ADD COLUMN recent REAL NOT NULL DEFAULT 0",
            "ALTER TABLE spend ADD COLUMN recent_at REAL NOT NULL DEFAULT 0",
        ),
        format=2,
    ),
    Migration(
        "fleet-service",
        (
            "ALTER TABLE pulse ADD COLUMN expects_daemon INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE agents ADD COLUMN latest_notice INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE agents ADD COLUMN damage TEXT",
            "ALTER TABLE agents ADD COLUMN damaged_version TEXT",
            "ALTER TABLE runs ADD COLUMN errors TEXT NOT NULL DEFAULT '[]'",
            "ALTER TABLE audit ADD COLUMN key TEXT",
            "ALTER TABLE audit ADD COLUMN detail TEXT",
            "ALTER TABLE audit ADD COLUMN outcome TEXT",
            "ALTER TABLE audit ADD COLUMN error TEXT",
            "ALTER TABLE audit ADD COLUMN run TEXT",
            "CREATE UNIQUE INDEX audit_by_key ON audit(key)",
            "CREATE INDEX runs_in_turn ON runs(priority, not_before) WHERE outcome = 'queued'",
            """CREATE TABLE alerts(id INTEGER PRIMARY KEY, at TEXT NOT NULL, open TEXT NOT NULL,
                title TEXT NOT NULL, body TEXT NOT NULL)""",
            """CREATE TABLE deliveries(destination TEXT PRIMARY KEY, cursor INTEGER NOT NULL,
                holder TEXT, not_before REAL NOT NULL, failures INTEGER NOT NULL, error TEXT)""",
        ),
        format=2,
    ),
    Migration(
        "fleet-service-calls",
        (
            """CREATE TABLE service_calls(service TEXT NOT NULL, day TEXT NOT NULL,
                calls INTEGER NOT NULL, PRIMARY KEY(service, day))""",
        ),
        format=2,
    ),
)
