"""The form that replaces an agent's brain from a backup."""

from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import storage
from agents.fleet.status import Status
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form
from console.tui.layout import BLANK, Block, field_line
from console.tui.text import BAD, GOOD, say


def restore_form(agent: Status, made: str, backup_key: str | None = None) -> Form:
    """Ask about the backup that was `made` then, which by default is the latest that holds it."""

    async def submit(caller: Caller, answers: Answers) -> str:
        if answers["name"] != agent.name:
            raise FieldErrors({"name": f"That is not “{agent.name}”, so nothing was done."})
        done = await storage.restore_latest(caller, agent.id, backup_key)
        if done.failed:
            raise HomeZeroError(done.failed[0].error)
        return f"Restored {agent.name} as it was on {made}."

    intro: list[Block] = [
        field_line("Goes", (f"all that it has heard and learned since {made}", BAD), width=8),
        field_line("Stays", ("the brain that is replaced, in the folder replaced/", GOOD), width=8),
        BLANK,
        say("Type ", (agent.name, "bold"), " to go ahead."),
    ]
    return Form(f"Restore {agent.name}", intro, [Field("name", "Name")], submit, danger=True)
