import difflib

from hypothesis import given
from hypothesis import strategies as st

from brain.history import Diff
from brain.wiki import lines
from brain.wiki.merge import three_way
from brain.wiki.page import Page

LINES = st.lists(st.sampled_from(["a", "b", "c", ""]), max_size=12)


@given(LINES, LINES)
def test_a_short_pages_diff_is_the_standard_one(before, after):
    standard = list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]
    assert list(lines.unified(before, after, 2)) == standard


def test_a_very_long_log_is_compared_and_merged_within_the_tests_time_limit():
    log = "".join(f"## Entry {number}\n\n- Read item {number}.\n\n" for number in range(20_000))
    ours = log.replace("item 7.", "item seven.")
    theirs = log.replace("item 19000.", "the last.")
    both = ours.replace("item 19000.", "the last.")
    diff = Diff.between("log.md", log, both).unified.split("\n")[2:]
    assert [line[:1] for line in diff if line[:1] in "+-"] == ["-", "+", "-", "+"]
    assert three_way(*map(Page.parse, (log, ours, theirs))) == (Page.parse(both), True)
