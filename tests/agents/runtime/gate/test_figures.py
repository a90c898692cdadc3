from hypothesis import given, settings
from hypothesis import strategies as st

from agents.runtime.gate.arithmetic import unsupported
from agents.runtime.prompting import data

OAK = data(
    "home",
    "Asks $695,000. HOA $504 a month. 3 bd, 2.5 ba, 1,700 sq ft on 0.25 acres. Built 1950. "
    "Listed 21 days. First ask $725,000. Comps say $887,000. Open house 2026-06-20 13:00-16:00.",
    listing="h77",
    address="12 Oak St",
)
ELM = data(
    "home",
    "Asks $750,000. Bedrooms: 4. 2,000 sq ft. Built 1990. Listed 7 days.",
    address="875 Elm Ave",
)
SAID = data("event", "Budget up to $850,000, but we'd be happier around 700.", id=41)
EVIDENCE = [OAK, ELM, SAID, data("today", "2026-06-01")]

TRUE = [
    "It asks $695,000, or $695k.",
    "It asks about $700,000.",
    "That is well under your $700k comfort level.",
    "Elm is $50,000 over your comfortable number.",
    "It is about $192,000 less than comps suggest.",
    "It's roughly $190k below the comps.",
    "Oak is $55,000 cheaper and 300 sq ft smaller.",
    "It has been cut by $30,000, or about 4%.",
    "It's 22% under the comps.",
    "That leaves $155,000 of room in your budget.",
    "About $409 a square foot.",
    "The HOA comes to $6,048 a year.",
    "With three bedrooms and two and a half baths.",
    "A 4-bedroom home.",
    "It sits on a quarter acre, or 10,890 square feet.",
    "It has been listed for three weeks.",
    "It was built in the 1950s, and is 76 years old.",
    "The open house is June 20, from 1 to 4 pm.",
    "When weighing two homes, there are three things to check.",
    "Both are under $800,000.",
    "One is in the $600s.",
    "Comps say eight hundred eighty-seven thousand dollars.",
    "Asks run $695-750k.",
    "You said 700.",
    "Oak has been listed two weeks longer.",
    "1. Oak\\n2. Elm",
]
FALSE = {
    "A similar home sold at $1,875,000.": "$1,875,000",
    "One sold for 1.9 million.": "1.9 million",
    "One sold for nine hundred fifty thousand.": "nine hundred fifty thousand",
    "Elm would fetch $875,000.": "$875,000",
    "The HOA is $504,000.": "$504,000",
    "It asks $705,000.": "$705,000",
    "The seller would take $55,000.": "$55,000",
    "It is $83,000 under the comps.": "$83,000",
    "Prices rose 13.5% last year.": "13.5%",
    "It has 5 bedrooms.": "5 bedrooms",
    "It has four bathrooms.": "four bathrooms",
    "It's a 5 minute walk to the train.": "5 minute",
    "There are three other offers.": "three other offers",
    "The roof is from 2019.": "2019",
    "It was built in 1951.": "1951",
    "It sits on half an acre.": "half an acre",
    "The open house is June 21.": "June 21",
    "Taxes are $41 a month.": "$41",
    "It has 77 trees.": "77",
    "See 99 Pine Rd.": "99",
    "It's worth a million dollars.": "a million",
}


def test_figures_that_are_shown_rounded_or_simply_worked_out_pass():
    assert {text: found for text in TRUE if (found := unsupported(text, EVIDENCE))} == {}


def test_an_invented_figure_is_named():
    assert {text: unsupported(text, EVIDENCE) for text in FALSE} == {
        text: [figure] for text, figure in FALSE.items()
    }


def test_a_households_shorthand_means_what_they_meant():
    budget = "Budget up to $850,000."
    for text, evidence in [
        ("will stretch to $900k", ["make the budget 900"]),
        ("a budget of $900,000", ["We could stretch by 50k", budget]),
        ("a budget of $935,000", ["We can go 10% higher", budget]),
        ("up to $1,200,000", ["our max is 1.2"]),
        ("built in 2022", ["built in '22"]),
        ("0.5 acres", ["half an acre"]),
        ("5.7% more in those months", ["Spring sales fetch +5.7%."]),
    ]:
        assert not unsupported(text, evidence), text
    assert unsupported("One nearby closed at $900,000.", ["We could stretch by 50k", budget])
    assert unsupported("a budget of $950,000", ["We could stretch by 50k", budget])


def test_a_long_list_of_homes_does_not_explain_every_difference():
    homes = [
        data("home", f"Asks ${500_000 + 1000 * n * n:,}.", address=f"{n} Oak St")
        for n in range(10, 22)
    ]
    assert not unsupported("10 Oak is $21,000 cheaper than 11 Oak.", homes)
    assert unsupported("10 Oak is $23,000 cheaper than 11 Oak.", homes)


def test_a_home_in_a_long_list_may_be_named_by_its_street():
    asks = {"1 Oak St": 500_000, "2 N Elm St": 521_000, "3 Ash St": 570_000}
    homes = [data("home", f"Asks ${ask:,}.", address=address) for address, ask in asks.items()]
    assert not unsupported("Oak is $21,000 cheaper than Elm.", homes)
    assert unsupported("Oak is $70,000 cheaper than Elm.", homes)


PIECES = [
    *"$.,-:/'% \n019kmſİ٣½",
    "million",
    "one",
    "a ",
    "hundred",
    "may ",
    "acre",
    " to ",
    "half",
]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_supports_itself(text):
    assert not unsupported(text, [text])
