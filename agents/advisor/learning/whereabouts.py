"""Asking where a household goes, once they say that the trip matters, and hearing the answer."""

import statistics

from agents.advisor import messages, statements
from agents.advisor.household import limits, questions
from agents.advisor.household.signals import SignalDetails
from agents.advisor.knowledge import Knowledge, stated_hints
from agents.advisor.learning import answering
from agents.advisor.messages import ReplyDetails
from agents.board import criteria
from agents.board.inventory import Inventory
from agents.board.places import Place
from agents.errors import BadInput
from brain import yearnings
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import one_line
from brain.yearnings import Yearning

WEIGHT = 4.0  # so that it is the next question on a card
UNNAMED = "the daily trip"
HOW = "A neighborhood, the address of a home listed nearby, or a latitude and longitude will do."
NOT_FOUND = f"I could not find that on my map. {HOW}"


async def ask(draft: Draft, known: Knowledge) -> None:
    """Ask, once, if a trip matters to them and they have named no place."""
    matters = stated_hints(known.household).get(questions.ANY_PLACE, 0) < 0
    is_asked = any(yearning.key == questions.WHERE for yearning in known.yearnings)
    if not matters or is_asked or known.search.places:
        return
    prompt = questions.WHERE_THEY_GO.prompt
    page = questions.page(questions.WHERE)
    wanted = Yearning(questions.WHERE, prompt, weight=WEIGHT, source="observed", page=page)
    await yearnings.seed(draft, [wanted])
    await answering.write_questions(draft)
    example = next((home.area for home in known.market.for_sale if home.area), "Old Town")
    text = (
        f"{questions.WHERE_THEY_GO.text} Tell me, as in “I work in {example}”, "
        f"and I will show the miles from each home. {HOW}"
    )
    messages.reply(draft, questions.WHERE, text, ReplyDetails(model=False))


def places_in(words: str, market: Inventory, *, is_answer: bool) -> tuple[tuple[Place, ...], str]:
    """Find the places that these words plainly give, and the words that are left.

    An answer to our own question may be a bare neighborhood, address or point.
    """
    found = []
    rest = []
    for sentence in statements.sentences(words):
        stated = _stated(sentence, is_answer)
        if place := stated and _locate(*stated, market):
            found.append(place)
        else:
            rest.append(sentence)
    return tuple(found), " ".join(rest) if found else words


def addresses_told(event: Event) -> list[str]:
    """List where a message says that they go. What is written on a home describes that home."""
    details = event.read(SignalDetails)
    is_answer = details.yearning == questions.WHERE
    is_on_a_home = event.subject and not details.in_passing
    if is_answer or (event.type == "say" and not is_on_a_home):
        return addresses_in(event.words or "", is_answer=is_answer)
    return []


def addresses_in(words: str, *, is_answer: bool = False) -> list[str]:
    """List the words that say where each of those places is."""
    stated = (_stated(sentence, is_answer) for sentence in statements.sentences(words))
    return [one_line(where) for _, where in filter(None, stated)]


def _stated(sentence: str, is_answer: bool) -> tuple[str, str] | None:
    bare = (UNNAMED, sentence.strip(" .!")) if is_answer else None
    return statements.destination(sentence) or bare


def _locate(name: str, where: str, market: Inventory) -> Place | None:
    areas = {area.replace(" ", ""): spelled for area, spelled in market.areas.items()}
    if area := areas.get(where.casefold().replace(" ", "")):
        return _middle_of(name, area, market)
    try:
        return limits.locate(f"{name}={where}", market)
    except BadInput:
        return None


def _middle_of(name: str, area: str, market: Inventory) -> Place | None:
    points = [
        (home.lat, home.lon)
        for home in market.homes.values()
        if home.lat and home.lon and area in criteria.area_names(home)
    ]
    if not points:
        return None
    lat, lon = (round(statistics.median(side), 4) for side in zip(*points, strict=True))
    return Place(name, lat, lon, f"the middle of the homes in {area}")
