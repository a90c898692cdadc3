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
            "huge.md": "x" * 4_000_000,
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


async def imported(world, notes):
    await market.add_market(world.caller, "m")
    return await wiki.import_notes(world.caller, "m", write(world.scratch / "notes", notes))


async def test_a_word_is_found_inside_a_chinese_japanese_or_korean_note(world):
    notes = {
        "zh.md": "# 笔记\n去年换了屋顶。",
        "ja.md": "南向きで日当たりは良い。",
        "ko.md": "지붕이 낡았다",
    }
    await imported(world, notes)
    for word, name in (("屋顶", "zh"), ("日当たり", "ja"), ("지붕", "ko")):
        hits = await wiki.search(world.caller, "m", word)
        assert [hit.path for hit in hits] == [f"wiki/notes/{name}.md"]


async def test_the_dream_fixes_a_link_that_differs_by_accents_unless_two_pages_fit(world):
    names = ("pinon-ridge", "Bahçeli Sokak", "Søndergård", "rosé", "rosè", "ばら", "12 3rd St")
    fixable = "[[piñon-ridge]] [[bahceli-sokak|there]] [[Sondergard#Wells]] [[12-3rd-st]]"
    walk = f"{fixable} [[rose]] [[はら]] [[1 23rd St]]"
    await imported(world, {"walk.md": walk} | {f"{name}.md": "A road." for name in names})
    await world.beat("m", "dream")
    assert sorted(one.detail for one in await world.lint_errors("m")) == [
        "1 23rd st",
        "rose",
        "はら",
    ]
    assert "[[wiki/notes/Bahçeli Sokak|there]]" in await world.page("m", "walk")


async def test_an_attachment_of_any_kind_is_no_broken_link(world):
    attached = "![[list.base#Table]] [[list.base]] ![[a.HEIC|300]] [[costs.xlsx]] ![[scan.usdz]]"
    notes = {"a.md": f"{attached} ![[Node.js.md]] [[v1.2]] ![[Dr. No]]", "Node.js.md": "A note."}
    await imported(world, notes)
    assert sorted(one.detail for one in await world.lint_errors("m")) == ["dr. no", "v1.2"]
    assert (await wiki.page(world.caller, "m", "a")).links == ["wiki/notes/Node.js.md"]


async def test_a_long_index_and_log_go_in_and_out_whole_even_on_a_server(world, sqld):
    long = f"The gate was oiled {'-' * 5000}\n" * 700
    notes = {"index.md": f"---\ntype: index\n---\n{long}", "log.md": f"{long}Zebra.", "b.md": long}
    await market.add_market(world.caller, "m", brain=sqld.new())
    folder = write(world.scratch / "notes", notes)
    assert (await wiki.import_notes(world.caller, "m", folder)).pages == 3
    assert len(await wiki.search(world.caller, "m", "oiled")) == 3
    await wiki.export(world.caller, "m", world.scratch / "out")
    for name, text in notes.items():
        assert (world.scratch / "out/wiki/notes" / name).read_text() == text


async def test_a_note_reads_the_same_however_it_was_saved_or_is_refused_by_name(world):
    text = "# Café\n\nIt’s “fine” ——————— at €5.\n"
    notes = {f"{name}.md": text.encode(name) for name in ("utf-8", "utf-16", "cp1252")}
    notes["old mac.markdown"] = text.replace("\n", "\r")
    unread = {"gbk.md": "去年换了屋顶".encode("gbk"), "no mark.md": text.encode("utf-16-le")}
    report = await imported(world, notes | unread)
    assert sorted(one.path for one in report.skipped) == list(unread)
    stored = [
        page for path, page in (await world.files("m")).items() if path.startswith("wiki/notes")
    ]
    assert stored == [text] * 4
    with pytest.raises(BadInput, match="save it as UTF-8"):
        await wiki.import_notes(world.caller, "m", write(world.scratch / "bad", unread))


async def test_no_note_replaces_another_or_gets_a_name_that_windows_refuses(world):
    notes = {
        "a.md": "One. [[aux]]",
        "wiki/notes/a.md": "Two.",
        "aux.md": "Three.",
        "etc./b.md": "4",
    }
    assert (await imported(world, notes)).pages == 4
    paths = [path for path in await world.files("m") if "/notes/" in path and "hub" not in path]
    assert len(paths) == 4 and not [path for path in paths if "/aux." in path or "./" in path]
    assert await world.lint_errors("m") == []
