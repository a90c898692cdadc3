"""The one registry of what a key can do. It feeds the keys, footer, help, palette and docs."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum

from agents.fleet.action import Caller, Role, Rule

# Who is offered a command. The action behind it checks again.
ANYONE = Rule(Role.VIEWER, buyer=True)
READS = Rule(Role.VIEWER)
CHANGES = Rule(Role.OPERATOR)
HOUSEHOLD = Rule(Role.OPERATOR, buyer=True)
SERVER_FILES = Rule(Role.OPERATOR, local=True)


class Group(StrEnum):
    """Where a command works: the first three everywhere, the rest on the views that name them."""

    MOVING = "moving"
    GENERAL = "general"
    AGENTS = "agents"
    WIKI = "wiki"
    YEARNINGS = "yearnings"
    DREAMS = "dreams"
    BOARD = "board"
    SKILLS = "skills"
    ACTIVITY = "activity"
    ADMIN = "admin"


EVERYWHERE = (Group.AGENTS, Group.GENERAL, Group.MOVING)


@dataclass(frozen=True)
class Spec:
    group: Group
    keys: str  # separated by spaces; the first is the one that is shown
    help: str
    rule: Rule = READS
    hint: str = ""  # its word in the footer, if it has a place there
    also: tuple[Group, ...] = ()
    yields: bool = False  # it gives up its key to any command that the config puts there


# fmt: off
class Command(Enum):
    DOWN = Spec(Group.MOVING, "j down", "Down", ANYONE)
    UP = Spec(Group.MOVING, "k up", "Up", ANYONE)
    PAGE_DOWN = Spec(Group.MOVING, "pagedown ctrl+d", "Down a screen", ANYONE)
    PAGE_UP = Spec(Group.MOVING, "pageup ctrl+u", "Up a screen", ANYONE)
    TOP = Spec(Group.MOVING, "g home", "To the top", ANYONE)
    BOTTOM = Spec(Group.MOVING, "G end", "To the bottom", ANYONE)
    NEXT_GROUP = Spec(Group.MOVING, "}", "To the next heading", ANYONE)
    PREVIOUS_GROUP = Spec(Group.MOVING, "{", "To the heading before", ANYONE)
    NEXT_PANE = Spec(Group.MOVING, "tab l right", "Next pane", ANYONE)
    PREVIOUS_PANE = Spec(Group.MOVING, "shift+tab h left", "Pane before", ANYONE)
    NEXT_LINK = Spec(Group.MOVING, "n", "Next link", ANYONE)
    PREVIOUS_LINK = Spec(Group.MOVING, "N", "Link before", ANYONE)
    OPEN = Spec(Group.MOVING, "enter", "Open the row, or follow the link", ANYONE)
    BACK = Spec(Group.MOVING, "escape [", "Go back", ANYONE)
    FORWARD = Spec(Group.MOVING, "]", "Go forward again")
    SORT = Spec(Group.MOVING, ">", "Sort a table by its next column", ANYONE, yields=True)
    SORT_BACK = Spec(Group.MOVING, "<", "Sort by the column before", ANYONE, yields=True)
    REVERSE = Spec(Group.MOVING, "S", "Sort the other way", ANYONE, yields=True)

    ALL_AGENTS = Spec(Group.GENERAL, "0", "Show all agents", hint="all agents", yields=True)
    OVERVIEW = Spec(Group.GENERAL, "1", "Show the Overview tab")
    WIKI = Spec(Group.GENERAL, "2", "Show the Wiki tab")
    YEARNINGS = Spec(Group.GENERAL, "3", "Show the Yearnings tab")
    DREAMS = Spec(Group.GENERAL, "4", "Show the Dreams tab")
    BOARD = Spec(Group.GENERAL, "5", "Show the Board tab")
    SKILLS = Spec(Group.GENERAL, "6", "Show the Skills tab")
    MARKET = Spec(Group.GENERAL, "7", "Show the Market tab")
    ACTIVITY = Spec(Group.GENERAL, "8", "Show the Activity tab")
    ADMIN = Spec(Group.GENERAL, "9", "Show the Admin tab", yields=True)
    VIEW = Spec(Group.GENERAL, "v", "Next view of this tab", ANYONE)
    PREVIOUS_VIEW = Spec(Group.GENERAL, "V", "View before", ANYONE, yields=True)
    ZOOM = Spec(Group.GENERAL, "f", "Fill the screen with this pane, or stop", ANYONE)
    THEME = Spec(Group.GENERAL, "T", "Switch between dark and light", ANYONE)
    SEARCH = Spec(Group.GENERAL, "/", "Search the wiki, or filter this list", ANYONE, "filter")
    FIND = Spec(Group.GENERAL, "F", "Search every agent's pages and events", yields=True)
    PALETTE = Spec(Group.GENERAL, ": ctrl+p", "Find a command, view or agent", ANYONE, "commands")
    HELP = Spec(Group.GENERAL, "?", "Show the keys", ANYONE, "help")
    QUIT = Spec(Group.GENERAL, "q ctrl+c", "Leave", ANYONE, "quit")

    DREAM = Spec(Group.AGENTS, "d", "Dream now", CHANGES, "dream")
    BEAT = Spec(Group.AGENTS, "b", "Pick a beat to run", CHANGES, "beat")
    UNDO = Spec(Group.AGENTS, "u", "Undo a dream or an import, with a reason", CHANGES)
    REBOOT = Spec(Group.AGENTS, "r", "Reboot: stop the run in flight and reload", CHANGES)
    WIPE = Spec(Group.AGENTS, "w", "Wipe: also end the session and drop queued runs", CHANGES)
    PAUSE = Spec(Group.AGENTS, "p", "Pause or resume", CHANGES, "pause")
    CANCEL = Spec(Group.AGENTS, "x", "Cancel the run in flight", CHANGES)
    ASK = Spec(Group.AGENTS, "Q", "Ask the agent a question", CHANGES)
    MARK = Spec(Group.AGENTS, "space", "Mark an agent to act on, or a home to compare", ANYONE)
    MARK_ALL = Spec(Group.AGENTS, "*", "Mark every agent that is listed, or none", yields=True)
    TROUBLE = Spec(Group.AGENTS, "!", "Show only the agents that need attention, or all")
    NEXT_AGENT = Spec(Group.AGENTS, "J", "Next agent, from any pane")
    PREVIOUS_AGENT = Spec(Group.AGENTS, "K", "Agent before")
    ADD = Spec(Group.AGENTS, "", "Add an agent of any kind", CHANGES)
    ADD_MARKET = Spec(Group.AGENTS, "M", "Add a market", CHANGES)
    ADD_ADVISOR = Spec(Group.AGENTS, "A", "Add an advisor", CHANGES)
    IMPORT_FILE = Spec(Group.AGENTS, "I", "Import a file into a market", SERVER_FILES)
    INVITE = Spec(Group.AGENTS, "@", "Invite one of a household to its phone pages", CHANGES,
                  yields=True)
    SETTINGS = Spec(Group.AGENTS, "", "Change an agent's time zone, ZIP codes or preset", CHANGES)
    RESTORE = Spec(Group.AGENTS, "", "Restore an agent's brain from a backup", CHANGES)
    REPAIR = Spec(Group.AGENTS, "", "Rebuild what the fleet and board lack, from the brains", CHANGES)
    REMOVE = Spec(Group.AGENTS, "", "Remove an agent and destroy its brain", CHANGES)

    WHY = Spec(Group.WIKI, "y", "Why does it believe that? Show the evidence", hint="why",
               also=(Group.YEARNINGS, Group.DREAMS, Group.BOARD))
    HISTORY = Spec(Group.WIKI, "H", "Show the page's history", hint="history")
    EDIT = Spec(Group.WIKI, "e", "Edit the page", CHANGES, "edit")
    PIN = Spec(Group.WIKI, "P", "Pin or unpin, so that no dream changes it", CHANGES, "pin",
               also=(Group.SKILLS,))
    LINT = Spec(Group.WIKI, "L", "Lint every page, and mark those with problems")

    ADD_YEARNING = Spec(Group.YEARNINGS, "a", "Add a yearning", CHANGES, "add")
    REWORD = Spec(Group.YEARNINGS, "e", "Reword it", CHANGES, "reword")
    RESOLVE = Spec(Group.YEARNINGS, "s", "Resolve or reopen it", CHANGES, "resolve")

    THUMB_UP = Spec(Group.BOARD, "+ =", "Thumbs up; again takes it back", HOUSEHOLD, "like")
    THUMB_DOWN = Spec(Group.BOARD, "-", "Thumbs down; again takes it back", HOUSEHOLD, "pass")
    SAVE = Spec(Group.BOARD, "s", "Save to the shortlist; again takes it back", HOUSEHOLD, "save")
    REASON = Spec(Group.BOARD, "R", "Pass with a reason, or say why you like it", HOUSEHOLD,
                  "reason", yields=True)
    NOTE = Spec(Group.BOARD, "m", "Make a note on the home", HOUSEHOLD, "note", yields=True)
    CHAT = Spec(Group.BOARD, "c", "Write to the advisor, or reply as the operator", HOUSEHOLD, "chat")
    ZERO = Spec(Group.BOARD, "z", "Dig deeper: ask the market for a briefing", HOUSEHOLD, "dig")
    ANSWER = Spec(Group.BOARD, "a", "Answer the card's question", HOUSEHOLD, "answer")
    STAGE = Spec(Group.BOARD, "t", "Set its stage: to view, viewed, offered or out", HOUSEHOLD,
                 yields=True)
    TAKE_BACK = Spec(Group.BOARD, "U", "Take back a vote, note or message", HOUSEHOLD, "undo",
                     yields=True)
    COMPARE = Spec(Group.BOARD, "C", "Compare the marked homes, or the shortlist", ANYONE,
                   yields=True)
    ADD_HOME = Spec(Group.BOARD, "H", "Follow a home by address or link, or add one", HOUSEHOLD,
                    yields=True)
    LIMITS = Spec(Group.BOARD, "L", "Change the search: budget, criteria, places, loan", HOUSEHOLD,
                  "criteria")
    WHO = Spec(Group.BOARD, "i", "Say who you are, so that votes are yours", HOUSEHOLD, "who",
               yields=True)
    COPY_LINK = Spec(Group.BOARD, "o", "Copy the listing's link to your clipboard", ANYONE)
    COPY_CSV = Spec(Group.BOARD, "", "Copy these homes to your clipboard, as CSV", ANYONE)

    REVERT = Spec(Group.SKILLS, "R", "Revert the skill's last change", CHANGES, "revert")
    PROMOTE = Spec(Group.SKILLS, "", "Start new agents of this kind from this playbook", CHANGES)

    RETRY = Spec(Group.ACTIVITY, "R", "Retry a failed or stopped run, or every failed source",
                 CHANGES, "retry", also=(Group.ADMIN,))

    NEW = Spec(Group.ADMIN, "a", "Add one: a backup, or a notification", CHANGES, yields=True)
    TRY = Spec(Group.ADMIN, "t", "Try it now: fetch a source, test a destination, run the doctor",
               CHANGES, yields=True)
    DELETE = Spec(Group.ADMIN, "X", "Revoke or remove the selected one", CHANGES, yields=True)
    # fmt: on

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    @property
    def config_name(self) -> str:
        """Its name under `[console.keys]`."""
        return self.name.lower()

    @property
    def target(self) -> str:
        """The target of a link that runs it."""
        return f"do:{self.name}"

    def refusal(self, caller: Caller) -> str | None:
        return self.spec.rule.refusal(caller)


GROUPS: Mapping[Group, tuple[Command, ...]] = {
    group: tuple(each for each in Command if group in (each.spec.group, *each.spec.also))
    for group in Group
}


def commands_on(group: Group | None) -> list[Command]:
    """List the commands that work on a view of this group, its own first."""
    groups = (group, *EVERYWHERE) if group else EVERYWHERE
    return [command for each in groups for command in GROUPS[each]]


@dataclass(frozen=True)
class Handler:
    """What a command does in one place, and what would stop it just now."""

    run: Callable[[], Awaitable[None]]
    obstacle: Callable[[], str | None] = lambda: None


Handlers = Mapping[Command, Handler]
