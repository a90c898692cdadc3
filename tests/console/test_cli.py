"""The command line, in this process, as a script would use it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from console.cli.main import run
from tests.fakes import exports
from tests.harness import PROGRAM, dump

NOW = "2026-06-01T09:00:00Z"


@pytest.fixture
def hz(tmp_path, capsys, monkeypatch):
    """Runs a command with --json, or without if `text`; returns its output, or on failure its error."""
    monkeypatch.setenv("HOMEZERO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOMEZERO_NOW", NOW)
    monkeypatch.chdir(tmp_path)

    def call(*words, code=0, text=False):
        try:
            exited = run([*map(str, words), *([] if text else ["--json"])])
        except SystemExit as stop:
            exited = stop.code
        out, call.err = capsys.readouterr()
        assert exited == code and "Traceback" not in call.err, call.err
        return call.err if code == 2 else out if text else json.loads(out)

    return call


@pytest.fixture
def town(hz, tmp_path):
    hz("add", "market/m")
    sold = [row | {"id": f"s{100 + number}"} for number, row in enumerate(exports.sold(60))]
    hz(
        "import",
        "m",
        exports.write_redfin(tmp_path / "sold.csv", sold),
        exports.write_redfin(tmp_path / "active.csv", exports.for_sale(20)),
    )
    hz("add", "advisor/a", "--market", "m", "--budget", "$450k")
    return hz


def test_every_command_gives_its_promised_fields_and_a_text_form(town):
    card = town("board", "a")["cards"][0]
    town("send", "a", "zero", card["url"])
    town("beat", "m", "drain")
    (dream,) = town("beat", "m", "dream")
    commit = town("dreams", "m")[0]["commit"]
    promised = {
        ("status",): "agent state brain pages unread last_dream next_beat tokens_today problems",
        (
            "add",
            "market/m",
        ): "agent state brain pages unread last_dream next_beat tokens_today problems",
        ("import", "m", "sold.csv"): "format rows listings sales parcels new changed skipped",
        ("beat", "advisor/*", "brief"): "run agent beat outcome summary",
        ("runs", "m"): "run agent beat slot outcome by",
        ("send", "a", "up", card["listing"]): "accepted",
        ("board", "a"): "cards read brief messages learning",
        ("board", "m"): "cards briefings read",
        (
            "listings",
            "m",
        ): "listing address status ask sold_price sold_on beds baths sqft lot_sqft lat lon area url page",
        (
            "listings",
            "m",
            "--sold",
        ): "listing address status ask sold_price sold_on beds baths sqft lot_sqft lat lon area url page",
        ("comps", "m"): "listing estimate low high reason comps",
        ("backtest", "m"): "sales median_error range_coverage",
        ("pages", "m", "wiki/theme/*"): "path title stage",
        ("page", "m", "index.md"): "path content links backlinks",
        ("history", "m", "price-drivers"): "revisions retired",
        ("search", "m", "what drives price?"): "path snippet",
        ("search", "m", "sold", "--events", "--limit", "2"): "event id text",
        ("ask", "m", "What drives price?"): "answer pages",
        ("yearnings", "a"): "key prompt confidence weight status source",
        ("skills", "a"): "skill metrics params probation",
        ("dreams", "m"): "commit at tally undone",
        ("diff", "m", commit): "pages yearnings refused",
        ("events", "m", "--offset", "3", "--limit", "2"): "event at type text",
        ("sources", "m"): "source tier state calls last_error",
        ("audit",): "at who role action agent allowed",
    }
    for words, fields in promised.items():
        shown = town(*words)
        assert (shown[0] if isinstance(shown, list) else shown).keys() >= set(fields.split()), words
        assert len(town(*words, text=True)) > 15, words
    assert (
        card.keys() >= {"listing", "url", "body", "question", "choices", "reaction"}
        and dream["outcome"] == "ok"
    )
    assert town("board", "m")["briefings"][0].keys() >= {
        "listing",
        "verdict",
        "valueFactors",
        "deepDive",
    }
    assert town("comps", "m")[0]["comps"][0].keys() >= {"listing", "adjusted_price"}
    assert [event["event"] for event in town("events", "m", "--offset", "3", "--limit", "2")] == [
        4,
        5,
    ]


def test_common_flags_go_before_or_after_a_commands_arguments(hz, tmp_path):
    hz("--home", tmp_path / "other", "add", "market/m")
    assert hz("status") == []
    assert hz("status", "--home", tmp_path / "other", "m")[0]["agent"] == "market/m"


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("staus",), "try status"),
        (("status", "nobody"), "no agent 'nobody'"),
        (("add", "m2"), "market/NAME"),
        (("add", "market/../up"), "cannot name an agent"),
        (("add", "market/x", "--tz", "Mars/Olympus"), "not a time zone"),
        (("add", "market/x", "--zip", "12"), "not a ZIP"),
        (("add", "market/x", "--preset", "atlantis"), "no preset"),
        (("add", "market/x", "--budget", "5"), "for advisors only"),
        (("add", "advisor/x"), "--market"),
        (("add", "advisor/x", "--market", "m", "--budget", "lots"), "lots"),
        (("add", "advisor/x", "--market", "m", "--min-beds", "nan"), "min-beds"),
        (("add", "advisor/x", "--market", "m", "--type", "castle"), "castle"),
        (("import", "m", "missing.csv"), "missing.csv"),
        (("import", "m", "missing.csv", "--map", "ask"), "FIELD=COLUMN"),
        (("beat", "m", "scout"), "no beat 'scout'"),
        (("beat", "m", "dream", "--now", "2999-01-01"), "in the future"),
        (("beat", "m", "dream", "--now", "2020-01-01"), "before the last commit"),
        (("status", "--now", "0001-01-01"), "not a time"),
        (("status", "--now", "teatime"), "not a time"),
        (("status", "--config", "missing.toml"), "missing.toml"),
        (("page", "m", "nowhere"), "no page"),
        (("send", "m", "up", "h1"), "advisors only"),
        (("wipe", "m"), "--yes"),
        (("remove", "m"), "--yes"),
        (("diff", "m", "999"), "no commit 999"),
        (("console",), "needs a terminal"),
    ],
)
def test_bad_input_gets_a_sentence_and_changes_nothing(hz, words, named):
    brain = hz("add", "market/m")["brain"]
    before = dump(brain)
    assert named in hz(*words, code=2)
    assert (dump(brain), len(hz("status")), len(hz("runs"))) == (before, 1, 1)


def test_a_file_of_signals_goes_in_whole_and_once(town, tmp_path):
    lines = [
        {"agent": "a", "type": "up", "listing": 9001, "id": 1},
        {"agent": "a", "type": "say", "text": "Café?", "id": "x"},
    ]
    file = tmp_path / "signals.jsonl"
    file.write_text(
        "\n".join(map(json.dumps, [*lines, {"agent": "a", "type": "up", "listing": "77"}]))
    )
    assert "Line 3" in town("send", "--file", file, code=2)
    for encoding, accepted in (("utf-16", 2), ("utf-8-sig", 0), ("cp1252", 0)):
        file.write_text(
            "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in [*lines, lines[0]]),
            encoding,
        )
        assert town("send", "--file", file) == {"accepted": accepted}
    assert town("board", "a")["messages"][0]["text"] == "Café?"


def test_a_long_import_shows_its_progress(hz, tmp_path):
    hz("add", "market/m")
    hz("import", "m", exports.write(tmp_path / "sold.csv", exports.sold(4100)))
    assert "of 4,100 homes" in hz.err


def test_a_brief_without_a_model_is_said_to_wait(town):
    town("add", "advisor/b", "--market", "m", "--brief", "Room for goats")
    assert "waits for a model" in town.err


def test_no_text_drives_the_terminal(town):
    town("send", "a", "say", "hello \x1b]52;c;ZXZpbA==\x07 \u202e there")
    town("tick")
    for words in (("board", "a"), ("events", "a"), ("search", "a", "hello")):
        shown = town(*words, text=True)
        assert "hello" in shown and not set(shown) & set("\x1b\x07\u202e")


def test_lint_exits_1_on_a_broken_link_that_an_operator_wrote(hz, tmp_path):
    hz("add", "market/m")
    assert hz("lint", "m") == []
    (tmp_path / "note.md").write_text("# Mine\n\nSee [[nowhere]].")
    hz("edit", "m", "wiki/notes/mine.md", "--file", "note.md")
    assert hz("lint", "m", code=1)[0] == {
        "kind": "broken_link",
        "path": "wiki/notes/mine.md",
        "detail": "nowhere",
    }


@pytest.mark.parametrize("words", [("status",), ("search", "m", "price")])
def test_quick_commands_import_nothing_heavy(hz, words):
    hz("add", "market/m")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], *words],
        capture_output=True,
        text=True,
        check=True,
        cwd=Path(__file__).parents[2],
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.split("\n")}
    assert "sqlite3" in imported and not imported & {
        "numpy",
        "httpx",
        "textual",
        "anthropic",
        "pydantic",
        "rich.console",
    }
