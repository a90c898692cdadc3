"""The form that follows a home by its address or link, or adds one that the market lacks."""

from agents.advisor import actions, browsing
from agents.advisor.household.signals import Signal
from agents.advisor.own_homes import OwnHome
from agents.board import criteria, fields, places
from agents.errors import BadInput, NotFound
from agents.fleet.action import Caller
from console.tui.dialogs.form import Answers, Done, Field, FieldErrors, Form
from console.tui.text import MUTED, say

_FIGURES = {
    "ask": "525k",
    "beds": "3",
    "baths": "2",
    "sqft": "1,650",
    "hoa": "0",
    "year_built": "1978",
    "acres": "0.25",
}
_WORDS = (
    Field("type", "Type of home", "house"),
    Field("area", "Neighborhood"),
    Field("url", "Link"),
    Field("at", "On the map", "41.88,-87.63", help="Latitude and longitude, for miles to places."),
)


def _check(answers: Answers) -> None:
    errors = FieldErrors({} if answers["address"] else {"address": "Give an address or a link."})
    for name in filter(answers.get, _FIGURES):
        with errors.of(name):
            criteria.read_number(fields.FIELDS[name], answers[name])
    with errors.of("type"):
        criteria.of_names("type", "=", [answers["type"] or "house"])
    with errors.of("at"):
        if answers["at"] and not places.at_point("home", answers["at"]):
            raise BadInput("Give a latitude and a longitude, like 41.88,-87.63.")
    errors.raise_any()


def own_home_form(agent: str, person: str | None) -> Form:
    async def follow(caller: Caller, name: str, note: str | None) -> tuple[str, str]:
        try:
            home = await browsing.home(caller, agent, name)
        except NotFound as error:
            why = f"{error} To add it by hand, give its address and its asking price."
            raise FieldErrors({"address": why}) from None
        await actions.send(caller, agent, [Signal("save", home.listing, note, by=person)])
        return home.listing, home.title

    async def submit(caller: Caller, answers: Answers) -> Done:
        _check(answers)
        address = answers.pop("address")
        note = answers.pop("note") or None
        if given := {name: text for name, text in answers.items() if text}:
            own = OwnHome(address=address, **given)
            home = await actions.add_home(caller, agent, own, by=person, note=note)
            listing, title = home.listing, home.title
        else:
            listing, title = await follow(caller, address, note)
        return Done(f"{title} is on the shortlist.", f"view:Shortlist/{listing}")

    form_fields = [
        Field("address", "Address or link", "42 Oakwood Dr"),
        Field("note", "Note", "saw the sign on Sunday"),
        *(Field(name, fields.FIELDS[name].label, example) for name, example in _FIGURES.items()),
        *_WORDS,
    ]
    intro = [
        say(
            "An address or a link is enough for a home that the market knows. ",
            ("For any other, fill in what you can. It stays private.", MUTED),
        )
    ]
    return Form("Follow a home", intro, form_fields, submit)
