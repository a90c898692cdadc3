"""One suite for every driver: whatever passes here may be relied on wherever a database lives."""

import asyncio
import json

import pytest

from brain.db import connect
from brain.db.protocol import DatabaseError, Duplicate, NoSuchTable


@pytest.fixture(params=["local", "http", "ws"])
def address(request, tmp_path):
    if request.param == "local":
        return str(tmp_path / "brain.db")
    if request.param == "ws":
        pytest.importorskip("libsql_client")
    return request.getfixturevalue("sqld").new().replace("http", request.param, 1)


@pytest.fixture
async def db(address):
    db = connect(address, create=True)
    await db.write(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v, CONSTRAINT not_thirteen CHECK (v IS NOT 13))"
    )
    yield db
    await db.close()


async def values(db):
    return [row["v"] for row in await db.query("SELECT v FROM t ORDER BY id")]


def insert(value):
    return "INSERT INTO t (v) VALUES (?)", [value]


async def test_values_come_back_with_their_types(db):
    sent = [
        None,
        0,
        2**53 + 1,
        2**63 - 1,
        -(2**63),
        1.0,
        0.1,
        -1e300,
        "",
        "7",
        'it\'s "é" 🐐\n',
        "a\0b",
    ]
    sent += [b"", b"\0", b"\xff\xfe", b"abc", bytes(range(256))]
    await db.batch([insert(value) for value in sent])
    assert [(type(value), value) for value in await values(db)] == [
        (type(value), value) for value in sent
    ]


async def test_floats_of_up_to_fifteen_digits_are_exact(db):
    # sqld's JSON parser can move a longer one to the next float, so round whatever will be compared.
    long = [number / 997 * 10.0 ** (number % 9) for number in range(1, 200)]
    short = [float(f"{value:.15g}") for value in long]
    await db.batch([insert(value) for value in short + long])
    assert await values(db) == short + [pytest.approx(value, rel=1e-15) for value in long]


async def test_booleans_are_integers_and_nan_is_null(db):
    assert await db.query("SELECT typeof(?1) AS a, ?1 AS b, ?2 AS c", [True, float("nan")]) == [
        {"a": "integer", "b": 1, "c": None}
    ]


async def test_numbered_placeholders(db):
    assert await db.query("SELECT ?2 AS a, ?1 AS b, ?2 || ?1 AS c", ["x", "y"]) == [
        {"a": "y", "b": "x", "c": "yx"}
    ]


async def test_a_write_may_return_rows(db, address):
    assert await db.write("INSERT INTO t (v) VALUES (?) RETURNING id, v", ["a"]) == [
        {"id": 1, "v": "a"}
    ]
    upsert = (
        "INSERT INTO t VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET v = v || excluded.v RETURNING v"
    )
    assert await db.write(upsert, ["b"]) == [{"v": "ab"}]
    assert await db.write("UPDATE t SET v = 0 WHERE id = 9 RETURNING id") == []
    other = connect(address)
    assert await values(other) == ["ab"]
    await other.close()


@pytest.mark.parametrize(
    ("bad", "words", "wanted"),
    [
        (insert(13), "not_thirteen", DatabaseError),
        (("INSERT INTO t VALUES (1, 0)", ()), "UNIQUE constraint failed: t.id", Duplicate),
        (("SELECT * FROM absent", ()), "no such table: absent", NoSuchTable),
        (("SELEC 1", ()), "syntax error", DatabaseError),
    ],
)
async def test_a_failed_batch_leaves_nothing_and_keeps_the_engines_words(db, bad, words, wanted):
    with pytest.raises(DatabaseError, match=words) as caught:
        await db.batch([insert("before"), ("CREATE TABLE u (x)", ()), bad, insert("after")])
    assert type(caught.value) is wanted
    await db.batch([])
    await db.batch([("CREATE TABLE u (x)", ()), insert("later")])
    assert await values(db) == ["later"]


async def test_a_batch_can_abort_on_a_stale_read(db):
    await db.write(*insert(1))
    swap = [
        ("UPDATE t SET v = 2 WHERE v = 1", ()),
        ("INSERT INTO t (v) SELECT 13 WHERE changes() <> 1", ()),
    ]
    await db.batch(swap)
    with pytest.raises(DatabaseError, match="not_thirteen"):
        await db.batch([insert("stale"), *swap])
    assert await values(db) == [2]


async def test_foreign_keys_hold_even_at_commit(db):
    await db.write(
        "CREATE TABLE child (parent REFERENCES t ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED)"
    )
    with pytest.raises(DatabaseError, match="FOREIGN KEY"):
        await db.batch([insert("a"), ("INSERT INTO child VALUES (9)", ())])
    assert await values(db) == []
    await db.batch([insert("a"), ("INSERT INTO child VALUES (1)", ()), ("DELETE FROM t", ())])
    assert await db.query("SELECT * FROM child") == []


async def test_eight_thousand_parameters(db):
    await db.batch(
        [("INSERT INTO t VALUES " + ", ".join(["(?, ?)"] * 4000), list(range(8000, 16000)))]
    )
    assert await values(db) == list(range(8001, 16000, 2))


async def test_five_megabytes_each_way(db):
    pages = [f"{number:04} " * 10_000 for number in range(100)]
    await db.batch([insert(page) for page in pages])
    assert await values(db) == pages


@pytest.mark.parametrize("how", ["ABORT", "ROLLBACK"])
async def test_a_trigger_can_refuse(db, how):
    await db.write(
        f"CREATE TRIGGER keep BEFORE DELETE ON t BEGIN SELECT RAISE({how}, 't is append-only'); END"
    )
    await db.write(*insert("kept"))
    with pytest.raises(DatabaseError, match="t is append-only"):
        await db.batch([insert("lost"), ("DELETE FROM t", ()), insert("lost too")])
    with pytest.raises(DatabaseError, match="t is append-only"):
        await db.write("DELETE FROM t")
    assert await values(db) == ["kept"]


async def test_full_text_search_over_a_view(db):
    schema = [
        "CREATE VIEW prose AS SELECT id, lower(v) AS body FROM t",
        "CREATE VIRTUAL TABLE f USING fts5(body, content='prose', content_rowid='id', tokenize='porter unicode61')",
        """CREATE TRIGGER added AFTER INSERT ON t BEGIN
             INSERT INTO f (rowid, body) VALUES (new.id, lower(new.v));
           END""",
        """CREATE TRIGGER changed AFTER UPDATE ON t BEGIN
             INSERT INTO f (f, rowid, body) VALUES ('delete', old.id, lower(old.v));
             INSERT INTO f (rowid, body) VALUES (new.id, lower(new.v));
           END""",
    ]
    await db.batch(
        [*((sql, ()) for sql in schema), insert("Room for GOATS"), insert("A goat shed")]
    )
    await db.write("UPDATE t SET v = 'A tool shed' WHERE id = 2")
    search = (
        "SELECT rowid, snippet(f, 0, '[', ']', '…', 8) AS s FROM f WHERE f MATCH ? ORDER BY bm25(f)"
    )
    assert await db.query(search, ['"goat"']) == [{"rowid": 1, "s": "room for [goats]"}]
    await db.batch([("INSERT INTO f (f) VALUES ('rebuild')", ())])
    assert await db.query(search, ['"tool"']) == [{"rowid": 2, "s": "a [tool] shed"}]


async def test_json_each_windows_and_recursion(db):
    rows = json.dumps([{"v": value} for value in (30, 10, 20)])
    await db.write("INSERT INTO t (v) SELECT value ->> 'v' FROM json_each(?)", [rows])
    ranked = await db.query(
        "SELECT rank() OVER (ORDER BY v) AS r, sum(v) OVER (ORDER BY id) AS s FROM t ORDER BY id"
    )
    assert ranked == [{"r": 3, "s": 30}, {"r": 1, "s": 40}, {"r": 2, "s": 60}]
    count = "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ?) SELECT sum(i) AS s FROM n"
    assert await db.query(count, [4]) == [{"s": 10}]


async def test_concurrent_writers_lose_nothing_and_claim_each_row_once(db, address):
    await db.write(*insert(100))
    writers = [connect(address) for _ in range(3)]
    read_then_write = [
        ("SELECT v FROM t", ()),
        ("UPDATE t SET v = v + 1 WHERE id = 1", ()),
        insert("queued"),
    ]
    await asyncio.gather(*(writer.batch(read_then_write) for writer in writers * 12))
    claim = "UPDATE t SET v = 'taken' WHERE id = (SELECT min(id) FROM t WHERE v = 'queued') RETURNING id"
    claims = await asyncio.gather(*(writer.write(claim) for writer in writers * 14))
    assert sorted(row["id"] for rows in claims for row in rows) == list(range(2, 38))
    assert (await values(db))[0] == 136
    await asyncio.gather(*(writer.close() for writer in writers))


async def test_a_cancelled_call_or_a_close_leaves_it_usable(db):
    call = asyncio.create_task(db.batch([insert("a"), insert("b")]))
    await asyncio.sleep(0)
    call.cancel()
    await asyncio.wait([call])
    assert await values(db) in ([], ["a", "b"])
    await db.close()
    await db.close()
    assert await db.query("SELECT 1 AS one") == [{"one": 1}]
