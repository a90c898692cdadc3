import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.wiki import claims, links
from brain.wiki.page import Page, check_path, unique_slug
from brain.wiki.text import escape, one_line, plain

MARKUP = st.sampled_from(
    [
        "[[",
        "]]",
        "[^1]",
        "`",
        "```",
        "|",
        "#",
        "\\",
        "\n",
        "<!-- /facts -->",
        "**",
        "---",
        "\x1b",
        "_",
    ]
)
TEXT = st.lists(MARKUP | st.text(max_size=6), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("markdown", "targets"),
    [
        ("[[water]] and [[Water|again]]", ["water"]),
        ("[[wiki/theme/water#Rights|the rights]]", ["wiki/theme/water"]),
        ("| [[a\\|label]] |", ["a"]),
        ("[[Cañon-del-Río.md]]", ["cañon-del-río"]),
        ("`[[inline]]` ``a ` [[double]]`` [[real]]", ["real"]),
        ("```\nx = [[1, 2]]\n```\n[[real]]\n~~~\n[[tilde]]", ["real"]),
        ("[[#same page]] ![[photo.png]] \\[[escaped]]", []),
    ],
)
def test_links_are_found_outside_code_only(markdown, targets):
    assert links.targets(markdown) == targets


def test_rewriting_a_link_keeps_its_anchor_and_label_and_leaves_code_alone():
    moved = {"old": "wiki/theme/new.md"}.get
    assert (
        links.rewrite("[[Old#Top|x]] `[[old]]` [[other]]", moved)
        == "[[wiki/theme/new#Top|x]] `[[old]]` [[other]]"
    )


@given(TEXT)
def test_escaped_text_reads_back_the_same_and_is_never_markup(text):
    assert plain(escape(text)) == one_line(text)
    assert links.targets(escape(text)) == claims.citations(escape(text)) == []


@given(TEXT, st.booleans())
def test_any_label_makes_exactly_one_link(label, in_table):
    assert links.targets(links.link("wiki/a/b.md", label, in_table=in_table)) == ["wiki/a/b"]


@given(TEXT, st.lists(st.integers(1, 10**9), min_size=1, max_size=3, unique=True))
def test_any_text_makes_exactly_one_claim(text, cited):
    (line,) = claims.claims_in(claims.claim(text, cited))
    assert claims.citations(line) == cited


@given(TEXT, TEXT, TEXT)
def test_a_page_of_any_text_survives_a_round_trip(title, group, fact):
    page = (
        Page.new(f"T{title}", "listing")
        .set(group=f"g{group}")
        .with_facts(home=f"- x{escape(fact)}")
    )
    page = page.with_claim(claims.claim(fact, [1]))
    assert Page.parse(page.render()) == page
    assert Page.parse(page.render()).get("group") == f"g{group}"


@given(TEXT)
def test_parsing_any_text_and_rendering_it_loses_no_word(text):
    assert claims.words(Page.parse(text).render()) == claims.words(text)


@given(TEXT, TEXT)
def test_any_name_gives_a_usable_path_of_its_own(text, identity):
    identity = one_line(identity)
    check_path(f"wiki/listing/{unique_slug(text, identity)}.md")
    assert unique_slug(text, identity) != unique_slug(text, identity + " ")


def test_rendering_facts_leaves_claims_an_operators_text_and_foreign_front_matter_alone():
    written = "---\ntags:\n  - farm\n---\n# T\n\nMy note.\n\n<!-- facts:home -->\nold\n<!-- /facts -->\n\n- Wet. [^3]\n"
    rendered = Page.parse(written).with_facts(home="new").render()
    assert (
        rendered
        == "---\ntags:\n  - farm\n---\n# T\n\n<!-- facts:home -->\nnew\n<!-- /facts -->\n\nMy note.\n\n- Wet. [^3]\n"
    )
