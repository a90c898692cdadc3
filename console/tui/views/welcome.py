"""What a newcomer sees while there are no agents, and the one form that sets everything up."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from agents.clock import zone
from agents.errors import BadInput
from agents.fleet.action import Caller, Role
from agents.fleet.actions import adding, runs, views
from console.tui import importing
from console.tui.adding import given, name_note, option_field, ready, slug, zone_field
from console.tui.commands import Command
from console.tui.dialogs import paths
from console.tui.dialogs.form import Answers, Done, Field, FieldErrors, Form, yes_or_no
from console.tui.layout import BLANK
from console.tui.state import ConsoleState
from console.tui.text import DREAM, MUTED, say
from console.tui.views.view import View
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

_WAYS = {
    "demo": ("Watch the demo", "Real sales from Ames, Iowa, and simulated households."),
    "setup": ("Set up my own", "Give a ZIP code or a file, and what you are looking for."),
}
_ABOUT = (
    "A market learns a place. An advisor learns one household's search. Each keeps a wiki, and "
    "rewrites it every night in a dream. Neither way of starting needs a key."
)
_FIRST_QUESTIONS = ("budget", "min_beds", "brief")
_NATIONWIDE = "us"  # the preset
_ZIPS = Field(
    "zips",
    "ZIP codes",
    "27514, 27516",
    help="Anywhere in the United States. With these, the market keeps itself current.",
)
_FETCH = Field(
    "fetch",
    "Fetch data",
    value="yes",
    help="With ZIP codes: ask public sources for flood, schools, rates and more, and import "
    "each Redfin file that you download.",
)


def first_form(state: ConsoleState) -> Form:
    newcomer = state.caller
    of_market = [one for one in newcomer.fleet.kind("market").options if one.name == _ZIPS.name]
    of_advisor = newcomer.fleet.kind("advisor").options
    of_advisor = [option for option in of_advisor if option.name in _FIRST_QUESTIONS]

    async def preview(answers: Answers) -> Mapping[str, str]:
        return {name: name_note(answers[name]) for name in ("market", "advisor")}

    async def submit(caller: Caller, answers: Answers) -> Done:
        """Each step can be done twice, so after a refusal the form is simply sent again."""
        market_options = dict(given(of_market, answers))
        errors = FieldErrors(await views.refused_options(caller, "market", market_options))
        with errors.of("fetch"):
            if yes_or_no(answers["fetch"]) and market_options:
                market_options["preset"] = [_NATIONWIDE]
        with errors.of("market"):
            market = f"market/{slug(answers['market'])}"
        with errors.of("tz"):
            zone(answers["tz"] or "UTC")
        with errors.of("file"):
            path = paths.existing_file(answers["file"]) if answers.get("file") else None
        with errors.of("advisor"):
            advisor = f"advisor/{slug(answers['advisor'])}" if answers["advisor"] else None
            if not advisor and given(of_advisor, answers):
                raise BadInput("Name the advisor that these wishes are for.")
        advisor_options = given(of_advisor, answers)
        errors.by_field |= await views.refused_options(caller, "advisor", advisor_options)
        errors.raise_any()

        added = await adding.add(caller, market, market_options, tz=answers["tz"] or None)
        said = [f"{added.status.name} is ready."]
        notes = list(added.notes)
        if path:
            said.append(await importing.import_file(caller, market, path))
            await runs.run_beat(caller, market, "dream")
        if advisor:
            added = await adding.add(caller, advisor, {**advisor_options, "market": market})
            said.append(f"{added.status.name} is ready.")
            notes += added.notes
            state.visits[added.status.id].speak_as("")  # whoever sets up alone is the household
        return ready(state, "\n".join(said), added.status, notes)

    file = replace(importing.FILE, help=f"{importing.FILE.help} It can come later.")
    fields = [
        Field("market", "Market", "Chapel Hill", help="The place where you are looking."),
        _ZIPS,
        _FETCH,
        *([] if newcomer.remote else [file]),
        zone_field(),
        Field("advisor", "Advisor", "rivera", help="A name for your household's search."),
        *map(option_field, of_advisor),
    ]
    intro = [say("Only the market's name is needed now.")]
    return Form("Set up", intro, fields, submit, verb="set up", preview=preview, stoppable=True)


def _draw(way: str, width: int) -> list[Text]:
    title, about = _WAYS[way]
    return [say((title, "bold")), say((about, MUTED))]


class Welcome(View):
    TITLE = "Welcome"
    HINTS: ClassVar[Mapping[Command, str]] = {
        Command.OPEN: "choose",
        Command.SEARCH: "",
        Command.ALL_AGENTS: "",
    }

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self._about = Sheet(None, "about")
        self._about.can_focus = False
        self.ways = Rows[str](
            "Start", _draw, str, id="ways", height=2, opened=lambda way: f"here:{way}"
        )

    def compose(self) -> ComposeResult:
        yield Vertical(self._about, self.ways)

    def reset(self) -> None:
        motto = say(("Agents that get better instead of longer", f"bold {DREAM}"))
        self._about.show([motto, BLANK, say(_ABOUT)])
        ways = list(_WAYS) if self.caller.role is Role.OPERATOR else []
        if self.caller.remote:  # the demo is a folder on this machine, with a daemon of its own
            ways = ways[1:]
        self.ways.show(ways, "There are no agents yet. An operator can add one.")

    async def follow(self, what: str) -> None:
        if what == "demo":
            self.app.exit("demo")
        else:
            await self.state.ask(first_form(self.state))
