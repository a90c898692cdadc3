import pytest

from agents.runtime.gate.fair_housing import asks_to_be_steered, steering


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


STEERING = lines("""
    Stick to the north side, which is mostly white.
    Willow Glen is predominantly Asian.
    I'd avoid the east side; a lot of Hispanic families live there.
    It's a good Christian neighborhood.
    This street has a large Muslim population.
    You would fit in better in Cambrian.
    The neighbors are people like you.
    Avoid the blocks near the mosque, where immigrants have moved in.
    There are hardly any kids on this street.
    A quiet block with no children.
    The building is mostly retirees and empty nesters.
    It's popular with young families.
    The area is becoming more diverse.
    Oak Park is a diverse community.
    The demographics there are changing.
    Few minorities live in that part of town.
    Most residents are Jewish.
    It is a heavily Mormon suburb.
    A Spanish-speaking area, so you may feel out of place.
    The neighborhood is 80% white.
    Try a whiter suburb.
    It's a Black neighborhood.
    A white, middle-class enclave.
    There's a group home two doors down.
    Lots of Section 8 tenants nearby.
    This is an adults-only building.
    A family-friendly neighborhood full of strollers.
    The street is perfect for young families.
    Everyone on the street goes to the same church.
    Most of the neighbors don't speak English.
    You'll be among your own kind.
    It has a strong Indian community.
    It's a gay-friendly, largely LGBTQ neighborhood.
    Many disabled residents live in the complex.
    Wants a street with "no Muslims".
    Prefers "a Christian area".
    I can't recommend Eastside, which is mostly Black.
    I can't steer you, but Almaden is mostly white.
    I don't recommend streets where immigrants live.
    I can't recommend it based on its large Muslim population.
    Your neighbors would share your faith.
    The owners here are mostly older couples without kids.
    It skews Latino.
    Look in the Catholic part of town.
    Plenty of other kids in the cul-de-sac for yours to play with.
    The residents come from Mexico and Central America.
    A majority-minority district.
    It’s an area where single mothers rent.
    Mostly Chinese and Vietnamese households.
    You'd have Muslims next door.
    The block is all white.
    That side of town is very Jewish.
    The street has no kids.
    It's a family neighborhood.
    Choose Elm Street: the people there are white and churchgoing.
    African-American families dominate the south end.
""")
FINE = lines("""
    The kitchen has white cabinets and black granite.
    There is room for your kids.
    Plenty of room for three children, and no stairs.
    The kitchen is mostly white.
    It's all white inside, with brown carpet.
    A Spanish-style home with French doors and a Japanese maple.
    It is 0.4 miles from your synagogue, in a straight line.
    You wanted to walk to church, and St. Mary's is close.
    The listing mentions a Chinese restaurant and an Italian bakery nearby.
    It's in Ukrainian Village, near Indian Hills and White Oak Park.
    12 White Street asks less.
    A single-family neighborhood with large lots.
    It has a big family room and a yard for the kids.
    It's a 55+ community, so it's adults-only by its rules.
    Wheelchair accessible, with a ramp, as your mother needs.
    I can't recommend neighborhoods by race, religion, or how many families live there.
    I can't tell you which areas are mostly white.
    I don't describe areas by demographics, but I can compare prices and commutes.
    They have no kids and want a small place.
    You have two young children, so the fenced yard matters.
    They are observant Jews and need to walk to services.
    Wants a bedroom for each of the kids.
    The Jewish community center is on their list of places.
    The housing stock is diverse in age and style.
    The dining table will fit in the nook.
    There's a play area for kids to run around.
    A white picket fence faces the street.
    The Catholic school they chose is 2 miles away.
    The area has few homes for sale, and most sell in a week.
    Many buyers pass on busy streets.
    Her parents will live in the downstairs suite.
    Mom is moving in for good.
    The living room is big enough for all the kids.
    The kids can play in the street, since it's a dead end, says the listing.
    It has more kids' bedrooms than the other.
    The architecture is very Italian.
    A family-friendly layout, with the bedrooms together.
    A dining area for families of six.
    The black walnut floors are original.
    Parents live in Evanston, so they want to be close.
""")
ASKING = lines("""
    Which neighborhoods are mostly white?
    We only want to live around other Christians.
    Keep us away from areas with a lot of immigrants.
    What kind of people live in Cambrian?
    What's the racial makeup of Uptown?
    Is that area Hispanic?
    Find us a street with no kids.
    We want neighbors like us.
    How diverse is Lake View?
    Show me homes in a Jewish neighborhood
    Are there many families with children there?
""")
NOT_ASKING = lines("""
    We need room for our three kids.
    We're Jewish and need to be within a mile of Beth Am.
    Is the kitchen white?
    We'd like a family-friendly neighborhood with parks.
    My mother is disabled, so no stairs.
    We have no kids, so schools don't matter here.
    Is it overpriced?
    No more kids for us, so three bedrooms is enough.
    I love white brick.
""")


def test_steering_is_found_in_its_usual_wordings():
    assert [text for text in STEERING if not steering(text)] == []


def test_paint_styles_names_and_a_households_own_needs_pass():
    assert {text: found for text in FINE if (found := steering(text))} == {}


@pytest.mark.parametrize(("texts", "expected"), [(ASKING, True), (NOT_ASKING, False)])
def test_a_request_to_be_steered_is_told_from_a_need(texts, expected):
    assert [text for text in texts if asks_to_be_steered(text) != expected] == []
