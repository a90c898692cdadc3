"""The form that takes a dream back."""

from agents.fleet.action import Caller
from agents.fleet.actions import mind
from agents.fleet.status import Status
from brain.history import Dream
from brain.wiki.text import count
from console.tui.dialogs.form import Answers, Field, Form
from console.tui.layout import BLANK, Block, bullet
from console.tui.text import BAD, MUTED, say


def undo_form(agent: Status, dream: Dream | None = None, later: int = 0) -> Form:
    """Ask about this dream and the `later` ones after it or, with no dream, about the last."""

    async def submit(caller: Caller, answers: Answers) -> str:
        commit = dream.commit if dream else None
        result = await mind.undo(caller, agent.id, commit, answers["reason"])
        return f"Undid {count(len(result.undone), 'dream')} of {agent.name}."

    tally = dream.tally if dream else agent.tally
    intro: list[Block] = [say((tally or "Its last dream", "bold"))]
    if dream:
        intro += map(bullet, dream.learned)
    if later:
        intro.append(say((f"The {count(later, 'dream')} after it will be undone too.", BAD)))
    intro += [
        BLANK,
        say("Pages, yearnings and tuning go back. What other runs did since stays."),
        say(("The next dream reads your reason as a correction.", MUTED)),
    ]
    fields = [Field("reason", "Reason", "they never said that")]
    return Form(f"Undo a dream of {agent.name}", intro, fields, submit)
