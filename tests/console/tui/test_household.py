"""A household's whole search, on its Board."""

from agents.advisor import actions, browsing
from tests.console.tui.driver import SMALL


async def test_a_couple_vote_note_stage_compare_and_take_back(town, buyer, console):
    async with console(buyer) as c:
        await c.type("viAna", "enter")
        first = c.view.table.shown[-3].entry
        second = c.view.table.shown[-4].entry
        order = [row.entry.listing for row in c.view.table.shown]
        await c.type("Gkk+s mDamp [b]basement", "enter", *"iBen", "enter", *"Rmonthly", "enter")
        assert [row.entry.listing for row in c.view.table.shown] == order
        c.sees("browse-couple", "✓★▲A ▼B", "as Ben")
        await c.type("k toffered", "enter")
        home = await browsing.home(buyer, "rivera", first.listing)
        assert home.votes == {"Ana": "up", "Ben": "down"} and home.signals[-1].reasons == (
            "monthly",
        )
        assert [(note.by, note.text) for note in home.notes] == [("Ana", "Damp [b]basement")]

        await c.press("C")
        compared = c.dialog.sheet.plain
        assert first.title in compared and second.title in compared and "★ offered" in compared
        await c.press("escape", "v")
        c.view.table.select(first.listing)
        await c.settle()
        assert "▲ Ana ▼ Ben" in c.text and "Damp [b]basement" in c.text
        await c.press("-")
        await c.type("Udamp", "enter")
        home = await browsing.home(buyer, "rivera", first.listing)
        assert home.votes == {"Ana": "up"} and not home.notes and home.saved
        await c.type(":copy csv", "enter")
        assert first.title in c.app.clipboard


async def test_a_household_with_names_is_asked_once_who_votes(town, buyer, console):
    await town.send("rivera", "note", "https://homes.example/h7", text="Nice.", by="Ana")
    async with console(buyer) as c:
        first, second = c.view.rows.shown[1:3]
        await c.type("j+", "enter", *"j+")
        for card in (first, second):
            assert (await browsing.home(buyer, "rivera", card.listing)).votes["Ana"] == "up"


async def test_a_home_is_followed_by_link_or_added_by_hand(town, buyer, console):
    async with console(buyer, SMALL) as c:
        await c.type("Hhttps://homes.example/h7", "enter")
        assert c.view.TITLE == "Shortlist" and c.view.table.current.url.endswith("/h7")
        await c.type("H9 Nowhere Ln", "enter")
        assert "asking price" in c.dialog.errors["address"]
        await c.type("", "tab", "tab", *"lots", "tab", *"many", "enter")
        assert c.dialog.errors.keys() == {"ask", "beds"} and c.dialog.inputs["ask"].has_focus
        await c.type("", "ctrl+u", *"410k", "tab", "ctrl+u", "enter")
        assert (c.view.table.current.own, c.view.table.current.ask) == (True, 410_000)


async def test_the_criteria_form_shows_what_stands_counts_homes_and_changes_only_that(
    town, buyer, console
):
    await actions.set_limits(buyer, "rivera", prefer="baths>=2", places="work=38.87,-107.6", rate=6)
    async with console(buyer) as c:
        await c.press("L")
        form = c.dialog
        answers = form.answers
        assert (answers["budget"], answers["prefer:0"], answers["rate"]) == (
            "450,000",
            "baths>=2",
            "6",
        )
        await c.type("", "ctrl+u", *"300k")
        cheap = (await browsing.search(buyer, "rivera", budget="300k")).homes
        assert f"{cheap} homes for sale meet every must" in c.text
        form.inputs["must:0"].value = "miles:gym<=3"
        form.inputs["down"].value = "120%"
        form.inputs["min_beds"].value = "lots"
        await c.press("enter")
        assert form.errors.keys() == {"must:0", "down", "min_beds"}
        for name, text in {
            "place:1": "gym=38.9,-107.6",
            "down": "",
            "min_beds": "",
            "rate": "",
        }.items():
            form.inputs[name].value = text
        await c.press("enter")
        search = await browsing.search(buyer, "rivera")
        assert {one.criterion for one in search.criteria} == {
            "ask<=300000",
            "baths>=2",
            "miles:gym<=3",
        }
        assert [place.name for place in search.places] == [
            "work",
            "gym",
        ] and not search.financing.rate


async def test_a_plain_statement_is_understood_and_can_be_taken_back(town, buyer, console):
    async def criteria():
        return {one.criterion for one in (await browsing.search(buyer, "rivera")).criteria}

    async with console(buyer) as c:
        await c.type("cNo condos", "enter")
        await town.beat("rivera", "react")
        assert "type!=condo" in await criteria()
        await c.settle()
        await c.press("U", "enter")
        assert "type!=condo" not in await criteria() and "taken back" in c.text
