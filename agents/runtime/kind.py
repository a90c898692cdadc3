"""What a kind of agent supplies. The fleet and the front ends know agents through this alone."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Generic, Protocol, TypeVar

from agents.board.board import Board
from agents.config import Config
from agents.runtime.agent import Agent, KindFacts
from agents.runtime.context import Context
from brain.brain import Brain
from brain.draft import Draft
from brain.serialize import from_json

Args = TypeVar("Args")
Result = TypeVar("Result")

# A beat yields drafts. Only the worker commits, and it does so before the beat goes on.
Beat = Callable[[Context], AsyncIterator[Draft]]

# The runs that the fleet itself knows by name.
BIRTH = "birth"
WAKE = "wake"
MOVE = "move"
REPUBLISH = "republish"


@dataclass(frozen=True)
class NoArgs:
    pass


@dataclass(frozen=True)
class Job(Generic[Args, Result]):
    """A run that takes arguments. It leaves its result, if it has one, in `ctx.result`.

    Both are stored in the brain, so a field that is added to either needs a default.
    """

    name: str
    args: type[Args]
    result: type[Result]
    run: Callable[[Context, Args], AsyncIterator[Draft]]

    def start(self, ctx: Context, stored: Mapping[str, object]) -> AsyncIterator[Draft]:
        return self.run(ctx, from_json(self.args, stored))


async def _the_only_key(ctx: Context) -> Iterable[str]:
    return [""]


@dataclass(frozen=True)
class Topic:
    """One sort of thing that a kind publishes on the board."""

    # Gives a dataclass for each key, as it stands now. A key that it leaves out is withdrawn.
    render: Callable[[Context, Sequence[str]], Awaitable[Mapping[str, object]]]
    # Gives every key that could be published, so that a lost board can be rebuilt from the brain.
    keys: Callable[[Context], Awaitable[Iterable[str]]] = _the_only_key


@dataclass(frozen=True)
class Concern:
    text: str  # it goes to the fleet, so nothing private
    since: str = ""  # it becomes a problem at this time, unless a later run withdraws it
    key: str = ""  # the same for as long as it is the same concern; by default, its text
    is_failing: bool = False  # the agent cannot do its job, so `status` exits 1 and alerts are sent


@dataclass(frozen=True)
class Notice:
    """Something to send a person. It goes through others' servers, so it holds nothing private."""

    id: int  # it only rises
    at: str
    title: str
    body: str
    path: str = ""  # of the web page that shows it


@dataclass(frozen=True)
class Standing:
    """How an agent stands after a run."""

    concerns: Sequence[Concern] = ()
    due: Sequence[str] = ()  # beats that should run now, whatever the schedule says
    waiting_since: str | None = None  # when someone wrote who still waits for the operator
    latest_notice: int = 0  # no lower than the id of its last notice


@dataclass(frozen=True)
class Option:
    """Something that `add` takes for this kind: a flag, a form's field and an API keyword."""

    name: str  # the keyword, such as min_beds
    flag: str  # such as --min-beds
    label: str  # in a form
    help: str
    metavar: str = "TEXT"
    example: str = ""
    many: bool = False  # it may be given several times
    is_setting: bool = False  # it is kept in the settings under its name, and can be changed


@dataclass(frozen=True)
class NewAgent:
    """What `add` was given. Each option is text, as typed, whichever way it came in."""

    name: str
    options: Mapping[str, Sequence[str]]
    parent: Agent | None
    board: Board
    config: Config
    today: date

    def one(self, option: str) -> str | None:
        return self.options[option][-1] if self.options.get(option) else None

    def many(self, option: str) -> Sequence[str]:
        return self.options.get(option, ())


@dataclass(frozen=True, kw_only=True)
class BirthArgs:
    """What every birth is given. A kind that needs more subclasses it."""

    playbooks: Mapping[str, str] = field(default_factory=dict)  # promoted ones, by skill
    adopted: bool = False


@dataclass(frozen=True)
class BirthPlan:
    args: BirthArgs = field(default_factory=BirthArgs)  # these go in its brain
    settings: Mapping[str, object] = field(default_factory=dict)  # these go in the fleet
    notes: Sequence[str] = ()  # for whoever added it: warnings, and what to do next


@dataclass(frozen=True)
class BoardRequest:
    """All that a kind may read to show an agent's board."""

    agent: Agent
    board: Board
    open_brain: Callable[[], AbstractAsyncContextManager[Brain]]
    config: Config
    now: datetime
    paused: bool


@dataclass(frozen=True)
class Section:
    title: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Glance:
    """An agent's line on the console's first screen. A kind fills in what it has."""

    learned: Sequence[str] = ()  # by its last dream that learned anything
    learned_at: str | None = None
    heard_at: str | None = None  # when its people last said or did anything
    cards: int | None = None
    saved: int | None = None
    liked: Sequence[float] = ()  # the share of recent votes that were for, over time
    waiting: str | None = None  # the message that waits for the operator


class BoardView(Protocol):
    """A kind's board: a frozen dataclass that can also be read as plain text."""

    def sections(self) -> Sequence[Section]: ...


async def _plain_birth(new: NewAgent) -> BirthPlan:
    return BirthPlan()


async def no_notices(brain: Brain, cursor: int) -> Sequence[Notice]:
    return ()


async def _nothing_more(ctx: Context) -> None:
    pass


async def _blank_glance(request: BoardRequest) -> Glance:
    return Glance()


async def _nothing_to_report(ctx: Context) -> Standing:
    return Standing()


@dataclass(frozen=True, kw_only=True)
class Kind(KindFacts):
    beats: Mapping[str, Beat]  # what an operator may start by name; includes dream
    jobs: Sequence[Job[Any, Any]]  # includes its birth
    board: Callable[[BoardRequest], Awaitable[BoardView]]
    schedule: Mapping[str, str] = field(default_factory=dict)  # cron lines, in catch-up order
    # The lines that differ where it has a time zone, and so a night and a morning of its own.
    local_schedule: Mapping[str, str] = field(default_factory=dict)
    notices: Callable[[Brain, int], Awaitable[Sequence[Notice]]] = no_notices  # those after an id
    topics: Mapping[str, Topic] = field(default_factory=dict)
    has_large_brain: bool = False  # it will hold thousands of pages, and its file is laid out so
    # Puts back on a rebuilt board whatever it had there that is under no topic.
    republish: Callable[[Context], Awaitable[None]] = _nothing_more
    standing: Callable[[Context], Awaitable[Standing]] = _nothing_to_report
    # A daemon asks this every few seconds. It names the beats that should not wait for their slot.
    watch: Callable[[BoardRequest], Awaitable[Sequence[str]]] | None = None
    glance: Callable[[BoardRequest], Awaitable[Glance]] = _blank_glance
    answering: frozenset[str] = frozenset()  # beats that a person waits on; they get all the budget
    # The kind of agent whose board it reads. `add` names one, in the option of that kind's name.
    parent: str | None = None
    # The beat that is queued when its parent publishes under a topic, by topic.
    follows: Mapping[str, str] = field(default_factory=dict)
    options: Sequence[Option] = ()
    plan_birth: Callable[[NewAgent], Awaitable[BirthPlan]] = _plain_birth  # it may raise BadInput
