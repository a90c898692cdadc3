import pytest

from agents.errors import BadInput
from agents.fleet.actions import wiki
from agents.market import actions as market


def write(folder, notes):
    for name, content in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
async def exported(world):
    await world.market(sold=0, for_sale=8)
    await world.advisor()
    card = (await world.board())["cards"][0]
    await world.send("a", "down", card["listing"], text="The road is *loud*")
    await world.beat("a", "dream")
    await wiki.export(world.caller, "a", world.scratch / "vault")
    return world.scratch / "vault", card["page"]


async def test_a_vault_holds_every_page_and_spells_out_its_citations(world, exported):
    vault, page = exported
    assert {file.relative_to(vault).as_posix() for file in vault.rglob("*.md")} == (
        await world.files("a")
    ).keys()
    assert "[^1]: 2026-06-01 · down · buyer · Thumbs down on" in (vault / page).read_text()


async def test_reading_a_vault_back_changes_nothing(world, exported):
    before = await world.files("a")
    await wiki.import_notes(world.caller, "a", exported[0])
    assert await world.files("a") == before


async def test_another_agent_reads_a_vault_with_its_links_and_citations_intact(world, exported):
    vault, page = exported
    identity = await world.page("m", "IDENTITY.md")
    await wiki.import_notes(world.caller, "m", vault)
    view = await wiki.page(world.caller, "m", page)
    (cited,) = await wiki.why(world.caller, "m", view.citations)
    assert cited.event.text.endswith("The road is *loud*") and cited.event.origin == "vault"
    assert await world.lint_errors("m") == [] and await world.page("m", "IDENTITY.md") == identity


async def test_notes_go_in_as_people_save_them_and_nothing_outside_the_folder_does(world, tmp_path):
    await market.add_market(world.caller, "m")
    folder = write(
        tmp_path / "notes",
        {
            "Farm/Wells.md": "\ufeff# Wells\r\n\r\nDeep.[^1] [[Ditch Rights]], [[index]].\r\n\r\n[^1]: A driller.\r\n",
            "Ditch Rights.MD": "Shares. `a[^2]`",
            "index.md": "Start at [[Farm/Wells]].",
            ".obsidian/hidden.md": "no",
            "binary.md": b"\xff\xfe\x00\xd8",
            "huge.md": "x" * 300_000,
        },
    )
    (folder / "link.md").symlink_to(write(tmp_path, {"secret.md": "secret"}) / "secret.md")
    report = await wiki.import_notes(world.caller, "m", folder)
    assert (report.pages, sorted(s.path for s in report.skipped)) == (
        3,
        ["binary.md", "huge.md", "link.md"],
    )
    view = await wiki.page(world.caller, "m", "Wells")
    assert (view.title, view.citations, view.links) == (
        "Wells",
        [],
        ["wiki/notes/Ditch Rights.md", "wiki/notes/index.md"],
    )
    assert "`a[^2]`" in await world.page("m", "Ditch Rights") and await world.lint_errors("m") == []


async def test_an_export_does_not_follow_a_link_out_of_its_folder(world, tmp_path):
    await market.add_market(world.caller, "m")
    for name in ("vault", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "vault" / "wiki").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(BadInput, match="leads out"):
        await wiki.export(world.caller, "m", tmp_path / "vault")
    assert list((tmp_path / "elsewhere").iterdir()) == []


async def test_an_older_vault_neither_drops_a_claim_nor_revives_one(world, exported):
    vault, page = exported
    listing = (await world.sql("a", "SELECT listing FROM cards WHERE page = ?", (page,)))[0][
        "listing"
    ]
    await world.send("a", "up", listing, text="On second thoughts")
    await world.beat("a", "dream")
    (vault / page).write_text(
        (vault / page).read_text().replace("## Notes", "## Notes\n\nVisited on Sunday.")
    )
    await wiki.import_notes(world.caller, "a", vault)
    content = await world.page("a", page)
    assert (
        "On second thoughts" in content
        and "Visited on Sunday." in content
        and "Thumbs down" not in content
    )


async def test_an_export_replaces_only_what_an_export_wrote_unless_forced(world, exported):
    vault, page = exported
    await world.beat("a", "scout")
    await wiki.export(world.caller, "a", vault)
    (vault / page).write_text("Mine.")
    with pytest.raises(BadInput, match="--force"):
        await wiki.export(world.caller, "a", vault)
    assert (vault / page).read_text() == "Mine."
    await wiki.export(world.caller, "a", vault, force=True)
    assert "Thumbs down" in (vault / page).read_text()
