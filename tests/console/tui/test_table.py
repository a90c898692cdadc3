"""The table: its columns fill the width, sort and filter."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.errors import BadInput
from console.tui.widgets.columns import Column, in_order, keep_meeting, share

NAME = Column("NAME", lambda row: row[0], least=6)
PRICE = Column("PRICE", lambda row: row[1], rank=1)
NOTE = Column("NOTE", lambda row: None, rank=2, least=10)
ROWS = [("elm", 500_000), ("Oak", None), ("ash", 1_200_000), ("Birch", 500_000)]


@given(
    st.integers(30, 250), st.tuples(*[st.integers(4, 60)] * 2), st.integers(4, 12), st.booleans()
)
def test_columns_fill_the_width_and_never_cut_a_figure(width, words, figure, by_note):
    needs = {NAME: words[0], PRICE: figure, NOTE: words[1]}
    sizes, gap = share(needs, width, NOTE if by_note else None)
    assert sum(sizes.values()) + gap * (len(sizes) - 1) == width
    assert sizes.get(PRICE, figure) >= figure
    assert NAME in sizes and (NOTE in sizes or not by_note)


def test_blanks_sort_last_either_way_and_ties_keep_their_order():
    def names(column, descending):
        return [row[0] for rows in in_order(ROWS, column, descending) for row in rows]

    assert names(PRICE, False) == ["elm", "Birch", "ash", "Oak"]
    assert names(PRICE, True) == ["ash", "elm", "Birch", "Oak"]
    assert names(NAME, False) == ["ash", "Birch", "elm", "Oak"]


@pytest.mark.parametrize(
    ("condition", "names"),
    [("price>$1.1m", ["ash"]), ("price<=500,000", ["elm", "Birch"]), ("NAME~a", ["Oak", "ash"])],
)
def test_a_condition_on_a_column(condition, names):
    assert [row[0] for row in keep_meeting(ROWS, condition, [NAME, PRICE])] == names


@pytest.mark.parametrize(
    ("condition", "words"), [("cost>1", "name, price"), ("price>lots", "number")]
)
def test_a_condition_that_cannot_be_read_says_why(condition, words):
    with pytest.raises(BadInput, match=words):
        keep_meeting(ROWS, condition, [NAME, PRICE])


async def test_homes_sort_by_key_and_click_and_filter_by_criteria(town, console):
    async with console(town.caller) as c:
        await c.type(":paonia", "enter", *"7v>>>")
        table = c.view.table

        def figures(name):
            return [getattr(row.entry, name) for row in table.shown if row.entry.ask]

        prices = [
            row.entry.ask if row.entry.status != "sold" else row.entry.sold_price
            for row in table.shown
        ]
        assert prices == sorted(prices) and "PRICE ▲" in c.text
        await c.click("SQFT")
        assert figures("sqft") == sorted(figures("sqft"), reverse=True)
        everything = [row.entry for row in table.shown]
        await c.type("/ask<=400k area=Old Town beds>=3", "enter")
        wanted = [
            home
            for home in everything
            if home.ask and home.ask <= 400_000 and home.area == "Old Town" and home.beds >= 3
        ]
        assert wanted and [row.entry for row in table.shown] == wanted
        await c.type("/ pool>x")
        assert "Cannot read" in c.text and len(table.shown) == len(wanted)
        await c.press("escape")
        assert len(table.shown) == 110
        await c.press("enter")
        assert "Adjusted" in c.dialog.sheet.plain
