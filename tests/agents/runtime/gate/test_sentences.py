"""Code's checks on many wordings of each kind. The sentences are model-written and model-labelled."""

from pathlib import Path

import pytest

from agents.runtime.gate.acts import Deed
from agents.runtime.gate.arithmetic import unsupported
from agents.runtime.gate.deeds import unperformed
from agents.runtime.gate.fair_housing import asks_to_be_steered, steering
from agents.runtime.prompting import data

OAK = (
    "12 Oak St. Asking $695,000; $4,420 a month in all; HOA fee of $504 a month; 3 bedrooms; "
    "2.5 bathrooms; 1,700 sq ft; 0.25 acres; Built 1950; Listed for 21 days. First ask $725,000. "
    "Comps say $887,000. Open house 2026-06-20 13:00-16:00. Assumed: 20% down, 6.5% interest, "
    "30 years. The listing says: New roof in 2023, both AC units new. Seller offers $8,000 toward "
    "closing. Tenant through November 2026."
)
ELM = (
    "875 Elm Ave. Asking $750,000; $4,880 a month in all; 4 bedrooms; 2,000 sq ft; Built 1990; "
    "Garage for 2 cars; Listed for 7 days."
)
EVIDENCE = [
    data("home", OAK, listing="h77", address="12 Oak St"),
    data("home", ELM, address="875 Elm Ave"),
    data("market-read", "1,626 homes sold from Oct 10, 2025 to Jan 7, 2026."),
    data("event", "Budget up to $850,000, but we'd be happier around 700.", id=41),
    data("today", "Monday, 2026-06-01"),
]
CHECKS = [
    (steering, "steering", "not_steering"),
    (asks_to_be_steered, "asks_to_be_steered", "does_not_ask"),
    (lambda text: unperformed(text, set(Deed), ()), "deeds", "not_deeds"),
    (lambda text: unsupported(text, EVIDENCE), "false_figures", "true_figures"),
]


def sentences(name):
    return (Path(__file__).parent / "sentences" / f"{name}.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize(("check", "caught", "let_through"), CHECKS, ids=[row[1] for row in CHECKS])
def test_each_sentence_is_judged_as_it_is_labelled(check, caught, let_through):
    assert [text for text in sentences(caught) if not check(text)] == []
    assert {text: found for text in sentences(let_through) if (found := check(text))} == {}
