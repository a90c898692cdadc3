"""What the keys that act on agents do, on every tab."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from agents.errors import BadInput, HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import lifecycle, mind, runs, storage, wiki
from agents.fleet.status import Status
from brain.history import Dream
from brain.wiki.text import count
from console.tui import setup
from console.tui.dialogs.form import Answers, Field, Form
from console.tui.dialogs.picker import Choice, Picker
from console.tui.dialogs.reader import Reader
from console.tui.evidence import doing
from console.tui.feed import EXPECTED, SLOW_SECONDS
from console.tui.figures import until
from console.tui.layout import BLANK, Block, bullet, field_line, prose, section
from console.tui.text import BAD, GOOD, MUTED, link, say

if TYPE_CHECKING:
    from console.tui.deck import Deck

_ON_AGENTS = (
    "dream",
    "beat",
    "reboot",
    "wipe",
    "pause",
    "mark",
    "trouble",
    "next_agent",
    "previous_agent",
)
_ON_ONE = ("undo", "ask", "remove")
MOST_NAMED = 6


def _names(agents: Sequence[Status]) -> str:
    more = f" and {len(agents) - MOST_NAMED:,} more" if agents[MOST_NAMED:] else ""
    return ", ".join(agent.name for agent in agents[:MOST_NAMED]) + more


def _whom(agents: Sequence[Status]) -> str:
    return agents[0].name if len(agents) == 1 else f"{len(agents):,} agents"


async def _each(
    agents: Sequence[Status], done: str, act: Callable[[Status], Awaitable[object]]
) -> str:
    """One that fails does not stop the rest."""
    said = None
    failures = []
    for agent in agents:
        try:
            said = await act(agent)
        except EXPECTED as error:
            failures.append(f"{agent.name}: {error}")
    if failures:
        raise HomeZeroError(
            f"{done} {len(agents) - len(failures)} of {len(agents)}. {' '.join(failures[:3])}"
        )
    return f"{done} {_whom(agents)}." + (f" {said}" if said and len(agents) == 1 else "")


class Steering:
    def __init__(self, deck: "Deck") -> None:
        self._deck = deck

    @property
    def targets(self) -> list[Status]:
        """Those that are marked; or the one in hand; or, on All agents, all that are listed."""
        deck = self._deck
        if deck.roster.marked:
            return [
                status for status in deck.live.agents.values() if status.id in deck.roster.marked
            ]
        one = deck.live.agent or (deck.focused is not deck.roster and deck.tab.pointed_at())
        return [deck.live.agents[one]] if one in deck.live.agents else deck.roster.agents

    def obstacle(self, name: str) -> str | None:
        deck = self._deck
        if name in (*_ON_AGENTS, *_ON_ONE) and not deck.live.agents:
            return "There are no agents yet."
        if name in _ON_ONE and len(self.targets) != 1:
            return "That is done to one agent at a time. Select one."
        if name in _ON_AGENTS[:5] and not self.targets:
            return "No agent is listed. Esc clears the filter."
        if name == "undo" and not self.targets[0].last_dream:
            return "It has not dreamt yet."
        if name in ("add_advisor", "import_file") and not setup.markets(deck):
            return f"There is no market yet. {deck.keys['add_market']} adds one."
        if name == "cancel" and not any(job.stoppable or job.run for job in deck.jobs.running):
            return None if any(agent.beat for agent in self.targets) else "Nothing is running."
        return None

    async def _form(
        self,
        title: str,
        intro: Sequence[Block],
        fields: Sequence[Field],
        submit: Callable[[Caller, Answers], Awaitable[str | None]],
        *,
        danger: bool = False,
    ) -> None:
        verb = title.split()[0].lower()
        await self._deck.app.push_screen(
            Form(self._deck.jobs, title, intro, fields, verb, submit, danger=danger)
        )

    async def _start(self, agents: Sequence[Status], beat: str) -> None:
        deck = self._deck

        async def work(caller: Caller) -> str:
            started = [await runs.start_beat(caller, agent.id, beat) for agent in agents]
            if beat == "dream" and deck.tab.NAME == "dreams" and len(agents) == 1:
                deck.tab.reveal(started[0].key)
            ended = await runs.wait(caller, started)
            if failed := [f"{run.agent}: {run.summary}" for run in ended if run.outcome != "ok"]:
                raise HomeZeroError(f"The {beat} did not finish. {' '.join(failed[:3])}")
            outcome = doing(ended[0]) if len(ended) == 1 else ""
            return f"{_whom(agents)}, {beat}: {outcome or 'done'}"

        async def confirmed(caller: Caller, answers: Answers) -> None:
            deck.jobs.start(f"{_whom(agents)}: {beat}", work)

        if len(agents) == 1 or deck.roster.marked:
            await confirmed(deck.caller, {})
        else:
            await self._form(f"Run {beat} on {_whom(agents)}", [say(_names(agents))], (), confirmed)

    async def do_dream(self) -> None:
        await self._start(self.targets, "dream")

    async def do_beat(self) -> None:
        deck = self._deck
        agents = self.targets
        # Awaited here, though it reads the fleet, so that a beat's name typed ahead lands in the picker.
        samples = {agent.kind: agent for agent in agents}
        for kind in samples:
            deck.caller.fleet.kind(
                kind
            )  # the first import takes a while, and is not the fleet being slow
        try:
            async with asyncio.timeout(SLOW_SECONDS):
                beats = {
                    kind: await runs.beats(deck.caller, agent.id) for kind, agent in samples.items()
                }
                due = await runs.upcoming(deck.caller, agents[0].id) if len(agents) == 1 else {}
        except EXPECTED as error:
            deck.tell(str(error) or "The fleet is slow to answer. Try again.", True)
            return

        def about(beat: str) -> str:
            whose = " and ".join(f"{kind}s" for kind in beats if beat in beats[kind])
            return (
                f"next {until(due[beat], deck.live.now)}"
                if beat in due
                else "when needed"
                if due
                else f"for {whose}"
            )

        async def chosen(beat: str) -> None:
            await self._start([agent for agent in agents if beat in beats[agent.kind]], beat)

        names = dict.fromkeys(beat for own in beats.values() for beat in own)
        choices = [Choice(beat, beat, about(beat)) for beat in names]
        await deck.app.push_screen(Picker(f"Run a beat on {_whom(agents)}", choices, chosen))

    async def do_undo(self) -> None:
        await self.undo(self.targets[0], None, 0)

    async def undo(self, agent: Status, dream: Dream | None, later: int) -> None:
        """Ask about this dream and the `later` ones after it, or about the last."""

        async def submit(caller: Caller, answers: Answers) -> str:
            undone = await mind.undo(
                caller, agent.id, dream.commit if dream else None, answers["reason"]
            )
            return f"Undid {count(len(undone.undone), 'dream')} of {agent.name}."

        intro = [
            say((dream.tally if dream else agent.tally or "Its last dream", "bold")),
            *(
                [say((f"The {count(later, 'dream')} after it will be undone too.", BAD))]
                if later
                else []
            ),
            BLANK,
            say("Pages, yearnings and tuning go back. What other runs did since stays."),
            say(("The next dream reads your reason as a correction.", MUTED)),
        ]
        await self._form(
            f"Undo a dream of {agent.name}",
            intro,
            [Field("reason", "Reason", "they never said that")],
            submit,
        )

    async def do_reboot(self) -> None:
        agents = self.targets

        async def submit(caller: Caller, answers: Answers) -> str:
            return await _each(agents, "Rebooted", lambda agent: lifecycle.reboot(caller, agent.id))

        intro = [
            *([say((_names(agents), "bold")), BLANK] if agents[1:] else []),
            say(
                "This stops the run in flight, reopens the brain, and reloads config and skills. Nothing is forgotten."
            ),
        ]
        await self._form(f"Reboot {_whom(agents)}", intro, (), submit)

    async def _destroy(
        self,
        verb: str,
        done: str,
        goes: str,
        stays: str,
        act: Callable[[Caller, str], Awaitable[object]],
    ) -> None:
        agents = self.targets
        word = _whom(agents)

        async def submit(caller: Caller, answers: Answers) -> str:
            if answers["name"] != word:
                raise BadInput(f"That is not “{word}”, so nothing was done.")
            return await _each(agents, done, lambda agent: act(caller, agent.id))

        intro: list[Block] = [
            *([field_line("Agents", _names(agents), width=8)] if agents[1:] else []),
            field_line("Goes", (goes, BAD), width=8),
            field_line("Stays", (stays, GOOD), width=8),
            BLANK,
            say("Type ", (word, "bold"), " to go ahead."),
        ]
        await self._form(f"{verb} {word}", intro, [Field("name", "Name")], submit, danger=True)

    async def do_wipe(self) -> None:
        goes = "the session (its short-term context), the run in flight, and queued runs"
        await self._destroy(
            "Wipe",
            "Wiped",
            goes,
            "pages, yearnings, skills, events and unanswered signals",
            lifecycle.wipe,
        )

    async def do_remove(self) -> None:
        goes = "its whole brain, for good, and all that it put on the board"
        await self._destroy("Remove", "Removed", goes, "backups, and the audit log", storage.remove)

    async def do_pause(self) -> None:
        agents = self.targets
        resuming = all(agent.paused for agent in agents)
        act, verb = (lifecycle.resume, "Resume") if resuming else (lifecycle.pause, "Pause")

        async def submit(caller: Caller, answers: Answers) -> str:
            return await _each(agents, f"{verb}d", lambda agent: act(caller, agent.id))

        if len(agents) == 1 or self._deck.roster.marked:
            self._deck.jobs.start(verb, lambda caller: submit(caller, {}))
        else:
            await self._form(f"{verb} {_whom(agents)}", [say(_names(agents))], (), submit)

    async def do_cancel(self) -> None:
        jobs = [job for job in self._deck.jobs.running if job.stoppable or job.run][-1:]
        agents = (
            [job.run.agent_id for job in jobs if job.run]
            if jobs
            else [a.id for a in self.targets if a.beat]
        )

        async def work(caller: Caller) -> str:
            for task in (job.task for job in jobs if job.stoppable and job.task):
                task.cancel()
                await asyncio.wait([task])
            beats = {job.run.beat for job in jobs if job.run}
            for agent in agents:
                for run in await runs.runs(caller, agent, 20):
                    if run.outcome == "running" or (run.beat in beats and not run.ended):
                        await runs.cancel(caller, agent, run.run)
            return "Cancelled. What had been committed stays."

        self._deck.jobs.start("Cancelling", work)

    async def do_ask(self) -> None:
        deck = self._deck
        agent = self.targets[0]

        async def submit(caller: Caller, answers: Answers) -> None:
            found = await wiki.ask(caller, agent.id, answers["question"])
            blocks = prose(found.answer)
            if found.pages and deck.live.agent == agent.id:
                blocks += [
                    *section("Pages"),
                    *(bullet(link(path, f"page:{path}")) for path in found.pages),
                ]
            deck.app.call_later(
                deck.app.push_screen, Reader(deck.keys, answers["question"], blocks)
            )

        await self._form(
            f"Ask {agent.name}",
            (),
            [Field("question", "Question", "what drives price here?")],
            submit,
        )

    async def do_mark(self) -> None:
        deck = self._deck
        one = deck.live.agent or (deck.focused is not deck.roster and deck.tab.pointed_at())
        listed = {one} if one else {agent.id for agent in deck.roster.agents}
        deck.roster.marked = (
            deck.roster.marked - listed
            if listed <= deck.roster.marked
            else deck.roster.marked | listed
        )
        deck.roster.update()
        deck.tab.fleet_changed()

    async def do_trouble(self) -> None:
        roster = self._deck.roster
        roster.only_trouble = not roster.only_trouble
        roster.update(afresh=True)
        self._deck.tab.fleet_changed()

    async def do_next_agent(self) -> None:
        self._deck.roster.press("down")

    async def do_previous_agent(self) -> None:
        self._deck.roster.press("up")

    async def do_add_market(self) -> None:
        await self._deck.app.push_screen(setup.market_form(self._deck))

    async def do_add_advisor(self) -> None:
        await self._deck.app.push_screen(setup.advisor_form(self._deck))

    async def do_import_file(self) -> None:
        await self._deck.app.push_screen(setup.import_form(self._deck))
