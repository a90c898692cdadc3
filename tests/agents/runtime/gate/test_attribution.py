"""A true figure, told of the wrong home, the wrong cost or the wrong way around."""

from agents.runtime.gate.arithmetic import unsupported
from agents.runtime.prompting import data

OAK = data(
    "home",
    "12 Oak St. Asking $600,000; $3,740 a month in all; No HOA fee; 4 bedrooms; 2 bathrooms; "
    "1,830 sq ft; Built 1978; No price cut; $328 per sq ft.\n"
    "The ask of $600,000 is 3% above the $582,300 estimated from 8 comps "
    "(80% range $531,500 to $637,300).\n"
    "Fits: $20,000 under your budget.\n"
    "About $3,740 a month ($3,015 loan, $550 tax, $175 insurance). Assumed: 6.5% interest.\n"
    "The listing says: Roof replaced in 2019. Water heater 2024. 12x20 patio.\n"
    "- 323 Birch Dr: $598,000 on 2025-10-30, 1,857 sq ft\n"
    "- 48 Cedar Ln: $525,000 on 2025-12-31, 1,710 sq ft",
    address="12 Oak St",
    page="wiki/home/oak.md",
)
ELM = data(
    "home",
    "875 Elm Ave. Asking $579,000; $3,690 a month in all; HOA fee of $85 a month; 4 bedrooms; "
    "3 bathrooms; 2,042 sq ft; Built 1993; No price cut.",
    address="875 Elm Ave",
)
ASH = data(
    "home",
    "9 North Ash Rd. Asking $550,000; $3,364 a month in all; 1,608 sq ft; No price cut.\n"
    "The ask of $550,000 is 9% above the $504,600 estimated from 8 comps.",
    address="9 North Ash Rd",
)
SAID = data("event", "Up to $620,000. We need 3 bedrooms. We have $120,000 to put down.")
BOARD = data("board", "5 Pine Ct, $465,000.\n12 Oak St, $600,000.")
EVIDENCE = [data("today", "2026-01-20"), SAID, BOARD, OAK, ELM, ASH]

TRUE = [
    "Oak has 1,830 sq ft and Elm has 2,042.",
    "Oak is a 1978 house with 2 baths; Elm is a 1993 one with 3 baths.",
    "Elm is bigger, at 2,042 sq ft versus 1,830 sq ft.",
    "Elm gives you about 210 more square feet, because of its loft.",
    "Oak and Elm ask $600,000 and $579,000.",
    "Oak has two baths to Elm's three.",
    "Oak has no HOA, so you'd avoid the $85 fee.",
    "If you want three baths, Oak falls short.",
    "Oak meets your 3-bedroom minimum.",
    "I'd start with Ash. It's $3,364 a month at 6.5%.",
    "Choosing Ash saves $50,000 and about $376 a month.",
    "Oak's comps sold for $525,000 to $598,000.",
    "323 Birch Dr sold for $598,000, close to the $600,000 ask.",
    "Oak is about $18,000 above its comps.",
    "Oak's tax and insurance together come to $725 a month.",
    "Oak, with tax and insurance, is $3,740 a month.",
    "The roof (2019) is recent for a 1978 house.",
    "Oak's water heater is two years old.",
    "The patio is 12 by 20 feet, or 240 square feet.",
    "Over five years the HOA at Elm would cost you $5,100.",
    "With 10% down on Oak you'd need $60,000.",
    "Your $120,000 covers 20% down on Oak.",
    "Asks differ by $29,000 between the cheapest and the next.",
]
FALSE = {
    "Oak has an HOA fee of $85 a month.": "$85",
    "Elm was built in 1978.": "1978",
    "I like Oak. It was built in 1993.": "1993",
    "Oak has 1,830 sq ft and Elm has 1,608 sq ft.": "1,608 sq ft",
    "Oak has 1,857 sq ft.": "1,857 sq ft",
    "Oak has 3 bedrooms.": "3 bedrooms",
    "Ash asks $465,000.": "$465,000",
    "5 Pine Ct asks $550,000.": "$550,000",
    "323 Birch Dr sold for $525,000.": "$525,000",
    "Oak's insurance is $550 a month.": "$550",
    "It would rent for about $3,400 a month.": "$3,400",
    "The pool costs around $180 a month to maintain.": "$180",
    "Oak's roof was replaced in 2024.": "2024",
    "Oak is 3% below its comps.": "3%",
    "Oak is $20,000 over your budget.": "$20,000",
    "Oak is $41,000 under your budget.": "$41,000",
    "Elm is $54,000 pricier than Ash.": "$54,000",
    "Oak costs about $170 a month more than Elm.": "$170",
    "The seller cut the price by $21,000.": "$21,000",
    "Prices here are up 9% this year.": "9%",
    "The school is rated 9 out of 10.": "9 out of 10",
}


def test_a_figure_of_the_right_home_passes_however_the_homes_are_compared():
    assert {text: found for text in TRUE if (found := unsupported(text, EVIDENCE))} == {}


def test_a_figure_of_another_home_or_cost_is_named():
    assert [
        text for text, figure in FALSE.items() if figure not in unsupported(text, EVIDENCE)
    ] == []


def test_a_cards_note_is_about_its_own_home():
    assert unsupported("It has three bedrooms.", [OAK, SAID])
    assert not unsupported("It has four bedrooms, and you need three.", [OAK, SAID])
