"""The link to a simulated household's pages that the demo's first screen shows."""

from agents.fleet import addresses
from console.tui.commands import Command
from console.tui.layout import Block
from console.tui.state import ConsoleState
from console.tui.text import MUTED, say, web


async def link_to_pages(state: ConsoleState) -> list[Block]:
    """Invite one of the demo's couple, once its daemon serves the pages. Until then, give nothing."""
    caller = state.caller
    if Command.INVITE.refusal(caller) or not await addresses.listening(caller.fleet):
        return []
    from agents.advisor import inviting
    from agents.demo.households import HOUSEHOLDS

    known = state.live.names_of("advisor")
    for household, simulated in HOUSEHOLDS.items():
        if household in known and (person := next(iter(simulated.people))):
            made = await inviting.invite(caller, f"advisor/{household}", person)
            another = f"  {state.keys[Command.INVITE]} makes another, with a QR code."
            return [say(f"See what {person} of {household} sees.", (another, MUTED)), web(made.url)]
    return []
