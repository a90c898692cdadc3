"""Search and scouting by meaning: with a made-up embedder, and with the real one where the extra is installed."""

import numpy as np
import pytest

from agents.fleet.actions import wiki
from agents.market import actions as market
from agents.runtime.recall import meaning
from console import doctor
from tests.fakes import exports

MEANINGS = (("livestock", "pasture", "graz"), ("gourmet", "kitchen"))
DESCRIPTIONS = {
    "h7": "Fenced pasture and a hay barn, ideal for grazing horses.",
    "h9": "Gourmet kitchen with marble counters.",
}


@pytest.fixture(params=["made-up", "real"])
def embedded(request, monkeypatch):
    """The texts that have been embedded."""
    if request.param == "real" and not meaning.INSTALLED:
        pytest.skip("the semantic extra is not installed")

    def made_up(texts):
        vectors = np.array(
            [[*(any(w in text.lower() for w in words) for words in MEANINGS), 0] for text in texts],
            "f",
        )
        vectors[:, -1] = ~vectors.any(axis=1)
        return [(vector / np.linalg.norm(vector)).tobytes() for vector in vectors]

    seen = []
    embed = made_up if request.param == "made-up" else meaning.load("Xenova/all-MiniLM-L6-v2")
    monkeypatch.setattr(
        meaning, "_loaded", lambda model: lambda texts: seen.extend(texts) or embed(texts)
    )
    monkeypatch.setattr(meaning, "INSTALLED", True)
    return seen


@pytest.fixture
async def described(world):
    await market.add_market(world.caller, "m")
    await world.load(
        [
            home | {"description": DESCRIPTIONS.get(home["id"], "A tidy house.")}
            for home in exports.for_sale(25)
        ]
    )
    return world


async def test_search_finds_a_page_by_meaning_and_embeds_each_page_once(embedded, described):
    assert embedded == []
    assert (await wiki.search(described.caller, "m", "keeping livestock"))[
        0
    ].title == "7 H2 Orchard Rd"
    embedded.clear()
    assert (await wiki.search(described.caller, "m", "marble"))[0].title == "9 H2 Orchard Rd"
    assert embedded == ["marble"]


async def test_the_vector_scout_brings_the_home_that_answers_the_brief_within_the_limits(
    embedded, described
):
    await described.advisor("a", brief="We want to keep livestock.")
    await described.advisor(
        "b", brief="We want to keep livestock.", budget=exports.for_sale(7)[-1]["price"] - 1
    )
    assert [
        "h7" in [card["listing"] for card in (await described.board(name))["cards"]]
        for name in "ab"
    ] == [
        True,
        False,
    ]


async def test_switched_off_nothing_is_embedded(embedded, described):
    described.configure("[search]\nsemantic = false")
    assert (await wiki.search(described.caller, "m", "livestock"), embedded) == ([], [])


async def test_a_message_is_found_by_meaning_and_is_embedded_once(embedded, described):
    await described.advisor()
    wish = "Ana dreams of a pasture where sheep could graze."
    for text in (wish, "Sorry for the slow reply.", "The taxes look low."):
        await described.send("a", "say", text=text)
    assert (await wiki.search_events(described.caller, "a", "livestock"))[0].text == wish
    embedded.clear()
    await wiki.search_events(described.caller, "a", "taxes")
    assert embedded == ["taxes"]


async def test_one_of_fastembeds_own_models_is_used_as_it_is_and_a_failure_is_told(
    described, monkeypatch
):
    fastembed = pytest.importorskip("fastembed")
    name = fastembed.TextEmbedding.list_supported_models()[0]["model"]
    asked = []

    def unreachable(self, model, **options):
        asked.append(model)
        raise RuntimeError("no network")

    monkeypatch.setattr(fastembed.TextEmbedding, "__init__", unreachable)
    described.configure(f'[search]\nmodel = "{name}"')
    (check,) = [one for one in await doctor.examine_open(described.caller) if one.check == "search"]
    assert asked == [name]
    assert check.state == "problem" and "no network" in check.detail
    assert (await wiki.search(described.caller, "m", "marble"))[0].title == "9 H2 Orchard Rd"
