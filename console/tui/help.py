"""The help page and the palette's choices, both made from the registry of commands."""

from collections.abc import Iterator, Sequence

from console.tui.chrome import Offer
from console.tui.commands import EVERYWHERE, GROUPS, Command, Group
from console.tui.dialogs.picker import Choice
from console.tui.layout import Block, Item, section
from console.tui.state import ConsoleState
from console.tui.tabs import tabs_for, tabs_of
from console.tui.text import MUTED, WARN, fit, say
from console.tui.views.view import View


def page(state: ConsoleState, own: Group | None, offers: Sequence[Offer]) -> list[Block]:
    blocks: list[Block] = []
    for group in (own, *EVERYWHERE) if own else EVERYWHERE:
        offered = [offer for offer in offers if offer.command in GROUPS[group]]
        if offered:
            blocks += section(group.capitalize())
        for offer in offered:
            keys = " ".join(state.keys.all(offer.command)) or state.keys[offer.command]
            about = say(offer.command.spec.help)
            if offer.obstacle:
                about = say((about.plain, MUTED), (f"  {offer.obstacle}", WARN))
            blocks.append(Item(fit((keys, MUTED if offer.obstacle else "bold"), 16), about))
    return blocks[1:]


def _views(state: ConsoleState) -> Iterator[Choice]:
    tabs = tabs_for(state)
    if state.live.status:
        tabs = {**tabs_of(None), **tabs}
    for tab, views in tabs.items():
        for view in views():
            target = f"view:{view.TITLE}" if state.is_buyer else f"tab:{tab.name}/{view.TITLE}"
            if view.ABOUT:
                yield Choice(target, view.TITLE.lower(), f"{tab.title}: {view.ABOUT}")


def palette(state: ConsoleState, offers: Sequence[Offer], view: View) -> list[Choice]:
    choices = []
    for offer in offers:
        command = offer.command
        is_motion = command.spec.group is Group.MOVING and not command.spec.yields
        if not is_motion and command is not Command.PALETTE:
            name = command.config_name.replace("_", " ")
            key = "".join(state.keys.all(command)[:1])
            choices.append(Choice(command.target, name, command.spec.help, key, offer.obstacle))
    for column in view.table_in_hand.sortable if view.table_in_hand else ():
        choices.append(Choice(f"sort:{column.title}", f"sort {column.title.lower()}", "This table"))
    agents = [
        Choice(f"agent:{status.id}", status.name, f"Go to this {status.kind}")
        for status in state.live.agents.values()
    ]
    return [*choices, *_views(state), *agents]
