"""Plain statements. Each line is `what is said -> criteria`; a `?` marks a preference."""

import pytest

from agents.advisor.statements import Understood, complaints, understand
from agents.board.criteria import parse

AREAS = ["Lake View", "Uptown", "Rogers Park", "St. Ben's", "60613", "South and West of ISU"]
PLACES = ["work", "Mom's"]

PLAIN = """
no condos -> type!=condo
No condos, please. -> type!=condo
NO CONDOS!!! -> type!=condo
no more condos -> type!=condo
No condos or townhomes -> type!=condo,townhouse
no condos, townhouses or mobile homes -> type!=condo,townhouse,manufactured
We don't want a condo -> type!=condo
We’re not interested in condos -> type!=condo
Please stop showing us condos -> type!=condo
dont show me any condos -> type!=condo
Exclude condos and vacant land -> type!=condo,land
Condos are a dealbreaker -> type!=condo
anything but a condo -> type!=condo
houses only -> type=house
Only single-family homes -> type=house
We only want to see houses or townhouses -> type=house,townhouse
no condos, houses only -> type!=condo; type=house
at least 3 beds -> beds>=3
At least three bedrooms. -> beds>=3
3+ beds -> beds>=3
at least 3 bedroms -> beds>=3
3 or more bedrooms -> beds>=3
3 bedrooms minimum -> beds>=3
minimum of 3 br -> beds>=3
We need 4 bedrooms -> beds>=4
3 bedrooms please -> beds>=3
no fewer than 3 bedrooms -> beds>=3
more than 3 bedrooms -> beds>3
no more than 4 beds -> beds<=4
exactly 2 bedrooms -> beds=2
we want 3 or 4 bedrooms -> beds>=3; beds<=4
We need 3-4 beds -> beds>=3; beds<=4
It has to have two and a half baths -> baths>=2.5
at least 1½ baths -> baths>=1.5
At least 3 beds and 2 baths -> beds>=3; baths>=2
need 3br/2ba -> beds>=3; baths>=2
raise our budget to 900k -> ask<=900000
Please lower the budget to $550,000. -> ask<=550000
bump our budget up to 1.2M -> ask<=1200000
raise the budget from 800k to 900k -> ask<=900000
Let's increase our budget to $1.1 million -> ask<=1100000
We'd like to raise our budget to 900k -> ask<=900000
Our budget is 650 -> ask<=650000
our budget is now $700K -> ask<=700000
Budget: 450k -> ask<=450000
our new budget is half a million -> ask<=500000
We have a budget of 600k -> ask<=600000
we have a $600k budget -> ask<=600000
max price 600k -> ask<=600000
600k max -> ask<=600000
under $500k -> ask<=500000
under five hundred thousand -> ask<=500000
nothing over 600k -> ask<=600000
no homes above $600,000 -> ask<=600000
We can go up to 900k -> ask<=900000
we can afford 450k -> ask<=450000
We can't go over 600k -> ask<=600000
we don't want to spend more than 600k -> ask<=600000
keep it under 750k -> ask<=750000
between 400k and 600k -> ask>=400000; ask<=600000
our price range is 400-600k -> ask>=400000; ask<=600000
HOA under $200 -> hoa<=200
hoa<=100 -> hoa<=100
HOA fees below $250/month -> hoa<=250
HOA must be less than 300 a month -> hoa<=300
HOA can't exceed $300 -> hoa<=300
no HOA over $200 -> hoa<=200
max HOA $150 -> hoa<=150
cap the HOA at 200 -> hoa<=200
keep HOA dues under $1,200 a year -> hoa<=100
no more than $200 a month in HOA fees -> hoa<=200
no HOA -> hoa=0
No HOAs! -> hoa=0
nothing with an HOA -> hoa=0
We don't want an HOA -> hoa=0
no condos or HOA fees -> type!=condo; hoa=0
monthly payment under $3,500 -> monthly<=3500
under $3500 a month -> monthly<=3500
Our monthly budget is 4k -> monthly<=4000
we can afford $3,000 per month -> monthly<=3000
at least 1,500 sq ft -> sqft>=1500
At least 1500 sq. ft. and 2 baths -> sqft>=1500; baths>=2
2000+ square feet -> sqft>=2000
nothing smaller than 1200sqft -> sqft>=1200
under 2,500 sf -> sqft<=2500
at least half an acre -> acres>=0.5
We need an acre or more -> acres>=1
at least 2 acres of land -> acres>=2
lot of at least 10,890 sq ft -> acres>=0.25
minimum lot size 1/4 acre -> acres>=0.25
built after 1990 -> year_built>1990
built in 2000 or later -> year_built>=2000
1980 or newer -> year_built>=1980
nothing built before 1978 -> year_built>=1978
nothing older than 1950 -> year_built>=1950
single story only -> floors<=1
We need everything on one level -> floors<=1
We need a one-story house -> floors<=1; type=house
no more than 2 floors -> floors<=2
must have a garage -> garage>=1
A two-car garage is a must -> garage>=2
we need a garage for 3 cars -> garage>=3
no pool -> pool=no
We want a pool -> pool=yes
it must be on the water -> waterfront=yes
We need a basement and a fireplace -> basement>0; fireplaces>0
only in Uptown or Lakeview -> area=Uptown,Lake View
Rogers Park only -> area=Rogers Park
not in Rogers Park -> area!=Rogers Park
avoid St. Ben's -> area!=St. Ben's
We want to live in South and West of ISU -> area=South and West of ISU
We're looking in 60613 -> area=60613
listed in the last 7 days -> days_listed<=7
nothing on the market more than 60 days -> days_listed<=60
only show us homes with a price cut -> cut>0
cut by at least $10k -> cut>=10000
under $300 per square foot -> per_sqft<=300
within 5 miles of work -> miles:work<=5
no more than ten miles from Mom's -> miles:Mom's<=10
must have a fenced yard -> text~fenced
We want a fenced-in backyard -> ?text~fenced
no split-levels -> text!~split-level
No fixer-uppers -> text!~fixer
A pool would be nice -> ?pool=yes
We'd prefer no HOA -> ?hoa=0
ideally under 500k -> ?ask<=500000
we'd rather not have a pool -> ?pool=no
no condos, if possible -> ?type!=condo
I would love a view -> ?view>0
We need 3 beds and a pool would be nice -> beds>=3; ?pool=yes
at least 3 beds, ideally 4 beds -> beds>=3; ?beds>=4
3 bed 2 bath house under 500k -> beds>=3; baths>=2; type=house; ask<=500000
3 beds, 2 baths, no HOA, under 600k -> beds>=3; baths>=2; hoa=0; ask<=600000
no condos and at least 3 beds -> type!=condo; beds>=3
We're looking for a townhouse in Uptown with no HOA -> type=townhouse; area=Uptown; hoa=0
My wife and I need at least 2 baths, thanks -> baths>=2
Hi! No condos. Thanks! -> type!=condo
I don't want to pay HOA fees -> hoa=0
Our max is 650k -> ask<=650000
Ideally 3 beds, no condos -> ?beds>=3; type!=condo
We don't like condos -> ?type!=condo
Only homes built after 2000 -> year_built>2000
We now have a budget of 900k -> ask<=900000
Actually, make it 4 bedrooms -> beds>=4
"""

NOT_WISHES = {
    "questions": """
        No condos? | at least 3 beds?! | Should we raise our budget to 900k | can we go up to 900k
        Can you raise our budget to 900k? | do we need 3 beds | is the HOA under $200
        what if we said no condos | why no condos | how about under 500k | are there houses under 500k
        any condos under 300k | what about Uptown | does it have a garage | No HOA. Right?
        anything under 500k | any homes with no HOA | anything with at least 3 beds
    """,
    "maybes": """
        maybe no condos | We might raise our budget to 900k | no condos, I think | probably 3 beds
        we could go up to 900k | thinking about raising the budget to 900k | around 600k
        if rates drop, raise our budget to 900k | no condos unless it has a view | no condos for now maybe
        No condos. Unless it has a view. | No condos. Just kidding. | No HOA. Well, maybe a small one.
        we may need 4 bedrooms | not sure about condos | raise our budget to 900k next year
        Under 500k. Actually, never mind. | we would need 4 bedrooms | What if we changed it? No condos.
    """,
    "what is taken back at once": """
        No condos. I take that back. | No condos. Wait, no. | Raise our budget to 900k. Don't do it yet.
        Raise our budget to 900k. When we sell our place, I mean.
    """,
    "one home, or a date": """
        show me the condo | we want to see the pool | We don't want the townhouse | I want the house
        Love it! No HOA and under 500k! | We offered. Under 500k. | From the ad. 3 beds, no HOA.
        we need to buy before 2027 | after 2020 | Here is what Bob emailed. No condos.
    """,
    "a home that the words around it tell of": """
        We sold our condo. 2 beds, no HOA. | Went to the open house today. No basement, no pool.
        Our current place is tiny. Under 900 sqft. | That was a great showing! At least 3 baths.
        The Hendersons bought in Uptown. Under 500k, no HOA! | No HOA. Nice! | Under 500k. Yeah right.
        No pool. That's the only thing wrong with it. | Stopped by Elm St. No basement.
    """,
    "negated wishes": """
        we don't need 3 beds | We don't need a garage | don't raise our budget to 900k
        I never said no condos | it doesn't have to be a house | we don't mind an HOA
        not necessarily under 500k | We no longer need a pool | don't exclude condos | no need for a garage
        we don't care about the HOA | not only houses | a pool is not a must | no problem with condos
        we can't rule out condos | not at least 3 beds | our budget is not 900k | HOA isn't a dealbreaker
        we don't want to raise our budget to 900k | do not cap the HOA at 200 | no pool needed
        we can't afford 900k | we won't need 3 beds | never lower the budget to 500k
    """,
    "hearsay and other people": """
        My mom says no condos | our agent said to raise our budget to 900k | "no condos"
        I heard HOA under $200 is rare | the lender says we can afford 900k | they want at least 3 beds
        My sister needs 4 bedrooms | my husband wants a pool | their budget is 900k | Ann: no condos
        My dad had advice. No condos. | My sister is looking too. At least 3 beds. | his budget is 500k
        No condos. That's what my brother says. | you need at least 3 beds | he doesn't want a condo
    """,
    "past events": """
        we raised our budget to 900k last year | our budget was 500k | we used to want a condo
        We wanted at least 3 beds | our last place had no HOA | we sold our condo | we had 3 beds
        we offered 600k | it sold for under 500k | We saw a house today. No HOA. Under 500k.
        cut the price to 600k
        we needed a garage | we paid under $200 in HOA fees | Our old search was simple. No condos.
    """,
    "descriptions": """
        3 beds | 3 bed 2 bath | condos | Uptown | 600k | HOA is $200 | the HOA is under $200
        HOA $450 | it has no HOA | the price is under 500k | only 2 baths | no garage | built in 1950
        Over 600k! | HOA over $500 | more than 10 miles from work | we have 2 kids | we have 3 bedrooms
        we live in Uptown | we have a pool | no view | asking 600k | price cut by 10k
    """,
    "what is only partly understood": """
        no condos under 300k | no condos in Uptown | condos under 300k, houses under 500k
        3 beds or 2000 sq ft | at least 3 beds and good schools | no pool, garage | no condos, townhouses
        only in Atlantis | within 5 miles of the gym | within 20 minutes of work | under 200
        raise our budget by 50k | our budget is 3500 | at least 300 beds | under $300 a month
        at least $3 beds | between 600k and 400k | at least 3 beds max | no condos with an HOA
        no | under 1,50,000 | at least -3 beds | hoa under 200 euros | between 3 beds | 600k to 5 beds
    """,
}


def read(message, **known):
    return understand(message, areas=AREAS, places=PLACES, **known)


def criteria(written):
    return tuple(parse(each.lstrip("?"), must=each[0] != "?") for each in written.split("; "))


def test_plain_statements_are_understood():
    expected = dict(line.split(" -> ") for line in PLAIN.strip().splitlines())
    wrong = {
        said: read(said)
        for said, written in expected.items()
        if read(said) != Understood(criteria(written))
    }
    assert wrong == {}


@pytest.mark.parametrize("kind", NOT_WISHES)
def test_nothing_else_is_acted_on(kind):
    messages = [
        said.strip() for line in NOT_WISHES[kind].strip().splitlines() for said in line.split(" | ")
    ]
    assert {said: read(said) for said in messages if read(said) != Understood(rest=said)} == {}


def test_the_rest_is_given_back_as_it_was_written():
    assert read("Two of us and a dog. No condos. Is Uptown noisy?") == Understood(
        criteria("type!=condo"), rest="Two of us and a dog. Is Uptown noisy?"
    )
    assert read("My mom says buy a condo. We don't want a condo.").criteria == criteria(
        "type!=condo"
    )


def test_a_list_takes_its_meaning_from_its_heading():
    listed = "Must haves:\n- 3 beds\n- a garage\nNice to have:\n1. a pool\nDealbreakers:\n* HOA"
    assert read(listed) == Understood(criteria("beds>=3; garage>=1; ?pool=yes; hoa=0"))
    assert read("From my sister:\n- no condos\n- at least 3 beds").criteria == ()


@pytest.mark.parametrize(
    ("said", "field"),
    [
        ("Drop the HOA limit", "hoa"),
        ("remove our budget", "ask"),
        ("no limit on price", "ask"),
        ("please remove the bedroom requirement", "beds"),
        ("Anywhere is fine.", "area"),
        ("any type of home is fine", "type"),
    ],
)
def test_a_criterion_can_be_lifted(said, field):
    assert read(said) == Understood(dropped=(field,))


def test_a_type_or_an_area_can_be_let_in():
    standing = criteria("type!=condo,land; area=Uptown")
    assert read("Condos are fine now", standing=standing) == Understood(
        criteria("type!=land"), ("type",)
    )
    assert read("add Lakeview", standing=standing) == Understood(
        criteria("area=Uptown,Lake View"), ("area",)
    )
    assert read("Condos are fine") == Understood(rest="Condos are fine")


@pytest.mark.parametrize(
    ("said", "budget"),
    [
        ("stretch by 50k", 650_000),
        ("We can stretch our budget by $25,000", 625_000),
        ("raise the budget by 10%", 660_000),
        ("we can go 50k higher", 650_000),
        ("Please add 30k to our budget.", 630_000),
        ("lower our budget by 40k", 560_000),
        ("We could stretch by 50k", None),
        ("we can't stretch by 50k", None),
        ("stretch by 50k?", None),
        ("stretch by 50", None),
        ("they cut the price by 40k", None),
        ("cut our budget by 900k", None),
    ],
)
def test_a_budget_moves_by_an_amount(said, budget):
    found = read(said, standing=criteria("ask<=600000")).criteria
    assert found == (criteria(f"ask<={budget}") if budget else ())


@pytest.mark.parametrize(
    "said",
    [
        "We have two kids. At least 3 beds.",
        "Retired couple, and we are tired of stairs. At least 3 beds.",
        "It is for the two of us. At least 3 beds. Thanks!",
        "Our current place is tiny. We need at least 3 beds.",
        "At least 3 beds. We both work from home.",
    ],
)
def test_a_wish_stands_beside_words_about_themselves(said):
    assert read(said).criteria == criteria("beds>=3")


def test_the_last_word_in_a_message_stands():
    assert read("Under 500k. Actually, under 550k.").criteria == criteria("ask<=550000")
    assert read("No HOA. Drop the HOA limit.") == Understood(dropped=("hoa",))


@pytest.mark.parametrize(
    "piece", ["no condos or ", "3 beds and ", "a home , ", "9", "no pool. ", "? "]
)
def test_the_longest_message_is_read_or_left(piece):
    for message in (piece * (4000 // len(piece)), piece * 18 + "zzz"):
        assert len(read(message).criteria) <= 1
        assert complaints(message).keys() <= {"pool", "type"}


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("HOA is too high", {"hoa": -1}),
        ("The HOA fees are way too expensive for us.", {"hoa": -1}),
        ("hoa", {"hoa": -1}),
        ("Too expensive", {"ask": -1}),
        ("Love the kitchen but it's too small", {"sqft": 1}),
        ("tiny yard and only 1 bath", {"acres": 1, "baths": 1}),
        ("too much yard", {"acres": -1}),
        ("too far from work", {"miles:work": -1}),
        ("Not enough bedrooms, no garage", {"beds": 1, "garage": 1}),
        ("too old. Needs too much work", {"year_built": 1, "condition": 1}),
        ("don't like the neighborhood", {"area": 0}),
        ("It's a condo", {"type": 0}),
        ("too many stairs", {"floors": -1}),
        ("The HOA is fine", {}),
        ("HOA is not too high", {}),
        ("The HOA is high but the kitchen is the problem", {}),
        ("Is the HOA too high?", {}),
        ("my mom says it's too small", {}),
        ("love the yard and the price", {}),
        ("the kitchen is too small", {}),
        ("too far", {}),
    ],
)
def test_the_reason_in_a_pass(said, found):
    assert complaints(said, PLACES) == found


def test_too_far_means_from_their_only_place():
    for said in ("Too far", "commute would kill me", "the commute", "brutal commute"):
        assert complaints(said, ["work"]) == {"miles:work": -1}
    assert complaints("the commute would be fine", ["work"]) == {}
