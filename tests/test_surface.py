"""What programs may depend on. A snapshot may gain lines; one that loses a line breaks a promise."""

import inspect
import json
import re
import tomllib
import zipfile
from pathlib import Path

from agents import api
from agents.kinds import KINDS
from console.cli import commands
from console.cli.command import COMMON
from console.cli.main import run
from console.http.app import create_app
from scripts import commands_page
from tests.fakes import exports

ROOT = Path(__file__).parents[1]
WITH_JSON = (
    "status|add market/m|import m new.csv|beat m metrics|tick|runs|send a up h1|board a|board m|listings m|"
    "listings m --sold|comps m|backtest m|pages m|page m index.md|history m price-drivers|search m price|"
    "search m sold --events|ask m price|yearnings a|skills a|dreams m|events m|sources m|audit|export m vault|"
    "import m vault|undo m|set a --budget 1m|pause a|token new --role viewer|token list|backup saved|"
    "backups|imports m|homes a|homes m|criteria a|send a save h1 --by Ana|send a note h1 --text Damp|home a h1|"
    "shortlist a|compare a h1 h2|reply a Hello|invite a --name Ana|notify add json://127.0.0.1:9|notify list|repair"
)


def leaves(value, path=""):
    if isinstance(value, list):
        return {leaf for item in value for leaf in leaves(item, f"{path}[]")} or {f"{path}[]"}
    if (
        isinstance(value, dict)
        and value
        and not path.endswith(("features", "params", "counts", "lint"))
    ):
        return {leaf for key, item in value.items() for leaf in leaves(item, f"{path}.{key}")}
    return {path}


def test_commands_and_flags(snapshot):
    lines = [
        " ".join([name, *(flag for flag, _ in command.arguments())])
        for name, command in commands.everything().items()
    ]
    assert [" ".join(flag for flag, _ in COMMON), *lines] == snapshot


def test_json_fields(snapshot, tmp_path, capsys, monkeypatch):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    exports.write(
        tmp_path / "new.csv", [*exports.sold(60), exports.sold(61)[-1] | {"price": "n/a"}]
    )
    fields = {}
    for command in WITH_JSON.split("|"):
        run([*command.split(), "--json", "--home", "home", "--now", "2026-06-02T15:00"])
        fields[command] = " ".join(sorted(leaves(json.loads(capsys.readouterr().out))))
    assert fields == snapshot


def test_config_keys(snapshot):
    settings = tomllib.loads((ROOT / "config.toml").read_text())
    settings["schedule"] |= {name: dict(kind().schedule) for name, kind in KINDS.items()}
    assert sorted(leaves(settings)) == snapshot


async def test_routes(snapshot, world):
    paths = create_app(world.fleet).openapi()["paths"]
    assert snapshot == [
        " ".join(
            [
                method.upper(),
                path,
                *(parameter["name"] for parameter in route.get("parameters", ())),
            ]
        )
        for path, routes in sorted(paths.items())
        for method, route in routes.items()
    ]


def test_python_api(snapshot):
    functions = {"connect": api.connect} | {
        name: f for name, f in vars(api.Home).items() if not name.startswith("_")
    }
    bare = {
        name: [
            str(p.replace(annotation=p.empty)) + "(keyword)" * (p.kind is p.KEYWORD_ONLY)
            for p in inspect.signature(f).parameters.values()
        ]
        for name, f in functions.items()
    }
    assert [
        *api.__all__,
        *(f"{name}({', '.join(parameters)})" for name, parameters in bare.items()),
    ] == snapshot


def test_the_command_reference_is_current():
    assert commands_page.PAGE.read_text("utf-8") == commands_page.render()


def test_every_page_of_the_manual_is_listed_and_every_link_in_it_leads_somewhere():
    pages = sorted((ROOT / "docs").glob("*.md"))
    assert [
        page.name
        for page in pages
        if f"(docs/{page.name})" not in (ROOT / "README.md").read_text("utf-8")
    ] == []
    for page in (ROOT / "README.md", *pages):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
