"""Inviting one of a household's people to its pages, with a link and a QR code."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget

from agents.fleet.action import Caller
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs.dialog import Dialog, hints
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form, one_of
from console.tui.layout import BLANK, Block
from console.tui.stage import Stage
from console.tui.state import ConsoleState
from console.tui.text import MUTED, WARN, say, web
from console.tui.widgets.sheet import Sheet

_SCANNABLE = "#ffffff on #000000"  # whatever the theme


class LinkDialog(Dialog):
    """It has no frame, because at 80×24 the code needs every line."""

    def __init__(self, url: str, code: str, about: Sequence[Block]) -> None:
        super().__init__("Invitation")
        self.url = url
        lines = code.split("\n")
        lines[-1] = lines[-1].replace("▀", "█")  # its margin ends on half a line
        self._code = Sheet(None, "code")
        self._code.show([say((line, _SCANNABLE)) for line in lines])
        self._code.styles.width = len(lines[0]) + 2
        self._about = Sheet(None)
        self._about.show([*about, BLANK, web(url), BLANK, self.hint()])

    def compose(self) -> Iterable[Widget]:
        yield Horizontal(self._code, self._about, id="link")

    def hint(self) -> Text:
        return hints(("o", "copy the link"), ("esc", "close"))

    async def press(self, key: str, command: Command | None) -> bool:
        if key == "o":
            self.app.copy_to_clipboard(self.url)
            self.notify("The link was sent to your terminal's clipboard.")
        elif key == "escape" or command is Command.QUIT:
            self.close()
        return True


def _form(state: ConsoleState, stage: Stage, households: Sequence[str]) -> Form:
    async def submit(caller: Caller, answers: Answers) -> None:
        from agents.advisor import inviting
        from console import qr

        if answers["advisor"] not in households:
            raise FieldErrors({"advisor": "There is no advisor of that name."})
        made = await inviting.invite(
            caller, f"advisor/{answers['advisor']}", answers["name"] or None
        )
        about: list[Block] = [
            say((f"For {answers['name'] or 'the household'}, of {answers['advisor']}", "bold")),
            say((f"It works once, until {state.live.when(made.expires_at, '%b %d')}.", MUTED)),
            say(("It is not shown again.", MUTED)),
            *([BLANK, say((made.warning, WARN))] if made.warning else []),
        ]
        dialog = LinkDialog(made.url, qr.as_text(made.url), about)
        stage.app.call_later(stage.app.push_screen, dialog)

    pointed = state.live.agents.get(stage.view.pointed_at() or "")
    first = pointed.name if pointed and pointed.name in households else households[0]
    fields = [
        Field("name", "Person", "Ana", help="Votes from their phone will carry this name."),
        Field("advisor", "Household", value=first, complete=one_of(households)),
    ]
    intro = [say("A link to the household's pages, for one person's phone.")]
    return Form("Invite someone", intro, fields, submit)


def handlers(state: ConsoleState, stage: Stage) -> Handlers:
    async def ask() -> None:
        await state.ask(_form(state, stage, state.live.names_of("advisor")))

    def no_household() -> str | None:
        return None if state.live.names_of("advisor") else "There is no household yet."

    return {Command.INVITE: Handler(ask, no_household)}
