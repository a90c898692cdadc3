"""A copy of a home folder cannot harm the original, and a folder that was moved still works."""

import shutil

import pytest

from tests.fakes.web import serve
from tests.harness import dump


def copy_of(op, tmp_path):
    return op.at(shutil.copytree(op.root, tmp_path / "copy"))


@pytest.fixture(params=["file", "url", "provisioned"])
def outside(request, op, tmp_path):
    """An advisor `b` whose brain is not in the home folder."""
    if request.param == "provisioned":
        sqld = request.getfixturevalue("sqld")
        (op.root / "config.toml").write_text(
            f'[storage]\nprovision = "sqld"\nsqld_admin = "{sqld.admin_url}"\n'
            f'sqld_template = "{sqld.url_template}"'
        )
    op("add", "advisor/b", "--market", "m")
    if request.param == "file":
        op("move", "b", tmp_path / "away.db")
    elif request.param == "url":
        op("move", "b", request.getfixturevalue("sqld").new())
    return op("status", "b")[0]["brain"]


def test_a_copy_can_neither_write_to_nor_destroy_the_originals_brain(op, outside, tmp_path):
    before = op("events", "b")
    copy = copy_of(op, tmp_path)
    for command in ("send b say Hello", "beat b dream", "wipe b --yes", f"move b {tmp_path}/x.db"):
        copy(*command.split(), code=1)
        assert str(op.root) in copy.said
    copy("send", "a", "say", "--text", "Only in the copy.")
    assert "stays" in copy.text("remove", "b", "--yes")
    assert op("events", "b") == before and "Only in the copy." not in op.messages()
    op("beat", "b", "dream")


def test_a_folder_that_was_moved_still_works(op, outside, tmp_path):
    moved = op.at(op.root.rename(tmp_path / "moved"))
    assert op("status") == []  # which makes a new home where it was
    moved("send", "b", "say", "--text", "From the new place.")
    moved("beat", "b", "dream")
    assert moved("remove", "b", "--yes")["left"] == []


def test_a_copy_takes_over_when_told_to_and_the_original_is_then_kept_out(op, tmp_path):
    op("move", "a", tmp_path / "away.db")
    copy = copy_of(op, tmp_path)
    copy("repair", code=1)
    copy("repair", "--take-over")
    copy("send", "a", "say", "--text", "Hello.")
    op("send", "a", "say", "--text", "Hello.", code=1)


def test_a_copy_cannot_move_its_own_brain_onto_the_originals(op, tmp_path):
    copy = copy_of(op, tmp_path)
    before = dump(op.brain("a"))
    copy("move", "a", op.brain("a"), code=2)
    assert dump(op.brain("a")) == before


def test_a_copy_writes_to_neither_the_originals_board_nor_its_mirror(op, tmp_path):
    with serve() as web:
        web.on("/api/mutation", {"status": "success"})
        convex = f'convex.url = "{web.url}"\nconvex.functions.card = "cards:put"'
        (op.root / "config.toml").write_text(convex)
        copy = copy_of(op, tmp_path)
        copy("beat", "a", "scout")
        copy("remove", "a", "--yes")
        assert web.requests == []

    (op.root / "board.db").rename(tmp_path / "board.db")
    (op.root / "config.toml").write_text(f'storage.board = "{tmp_path}/board.db"')
    cards = op.cards()
    shutil.rmtree(copy.root)
    copy = copy_of(op, tmp_path)
    copy("beat", "a", "scout", code=1)
    copy("repair", code=1)
    copy("remove", "a", "--yes")
    assert op.cards() == cards


def test_a_copy_that_shares_a_fleet_cannot_use_or_unlist_the_originals_files(op, sqld, tmp_path):
    shared = op.at(tmp_path / "shared")
    shared.root.mkdir()
    (shared.root / "config.toml").write_text(
        f'[storage]\nfleet = "{sqld.new()}"\nboard = "{sqld.new()}"'
    )
    shared("add", "market/m")
    shared("add", "advisor/a", "--market", "m")
    copy = copy_of(shared, tmp_path)
    copy("send", "a", "say", "--text", "This would be lost.", code=1)
    copy("remove", "a", "--yes", code=2)
    shared("beat", "a", "dream")
