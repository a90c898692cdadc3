"""What the keys that act on agents do, on every tab."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import lifecycle, runs, storage, views, wiki
from agents.fleet.status import Status
from console.tui import feed
from console.tui.adding import settings_form
from console.tui.commands import Command, Handler, Handlers
from console.tui.dialogs.form import Answers, Field, FieldErrors, Form
from console.tui.dialogs.picker import Choice, Picker
from console.tui.dialogs.restore import restore_form
from console.tui.dialogs.undo import undo_form
from console.tui.evidence import doing
from console.tui.figures import until
from console.tui.layout import BLANK, Block, bullet, field_line, prose, section
from console.tui.roster import Roster
from console.tui.stage import Stage
from console.tui.state import ConsoleState
from console.tui.text import BAD, GOOD, link, say

MOST_NAMED = 6
Act = Callable[[Caller, str], Awaitable[object]]


def _names(agents: Sequence[Status]) -> str:
    more = f" and {len(agents) - MOST_NAMED:,} more" if agents[MOST_NAMED:] else ""
    return ", ".join(agent.name for agent in agents[:MOST_NAMED]) + more


def _whom(agents: Sequence[Status]) -> str:
    return agents[0].name if len(agents) == 1 else f"{len(agents):,} agents"


async def _each(caller: Caller, agents: Sequence[Status], done: str, act: Act) -> str:
    """Act on each agent. One that fails does not stop the rest."""
    said = None
    failures = []
    for agent in agents:
        try:
            said = await act(caller, agent.id)
        except feed.EXPECTED as error:
            failures.append(f"{agent.name}: {error}")
    if failures:
        succeeded = len(agents) - len(failures)
        raise HomeZeroError(f"{done} {succeeded} of {len(agents)}. {' '.join(failures[:3])}")
    reply = f" {said}" if said and isinstance(said, str) and len(agents) == 1 else ""
    return f"{done} {_whom(agents)}.{reply}"


class AgentCommands:
    def __init__(self, state: ConsoleState, roster: Roster, stage: Stage) -> None:
        self._state = state
        self._roster = roster
        self._stage = stage

    def handlers(self) -> Handlers:
        return {
            Command.DREAM: Handler(self._dream, self._none),
            Command.BEAT: Handler(self._pick_beat, self._none),
            Command.UNDO: Handler(self._undo, self._nothing_to_undo),
            Command.REBOOT: Handler(self._reboot, self._none),
            Command.WIPE: Handler(self._wipe, self._none),
            Command.PAUSE: Handler(self._pause, self._none),
            Command.CANCEL: Handler(self._cancel, self._nothing_running),
            Command.ASK: Handler(self._ask, self._not_one),
            Command.REMOVE: Handler(self._remove, self._not_one),
            Command.RESTORE: Handler(self._restore, self._no_backup),
            Command.SETTINGS: Handler(self._settings, self._not_one),
            Command.REPAIR: Handler(self._repair),
            Command.MARK: Handler(self._mark, self._none),
            Command.MARK_ALL: Handler(self._mark_all, self._none),
            Command.TROUBLE: Handler(self._only_trouble),
        }

    @property
    def _in_hand(self) -> str | None:
        return self._state.live.agent or self._stage.view.pointed_at()

    @property
    def targets(self) -> list[Status]:
        """Those that are marked, or else the one on screen or under the cursor."""
        agents = self._state.live.agents
        if self._state.marked:
            return [status for status in agents.values() if status.id in self._state.marked]
        one = agents.get(self._in_hand or "")
        return [one] if one else []

    def _none(self) -> str | None:
        if not self._state.live.agents:
            return "There are no agents yet."
        return None if self.targets else "No agent is selected."

    def _not_one(self) -> str | None:
        several = "That is done to one agent at a time." if len(self.targets) > 1 else None
        return self._none() or several

    def _nothing_to_undo(self) -> str | None:
        if obstacle := self._not_one():
            return obstacle
        return None if self.targets[0].last_dream else "It has not dreamed yet."

    def _nothing_running(self) -> str | None:
        own = any(job.stoppable or job.run for job in self._state.jobs.running)
        return None if own or any(agent.beat for agent in self.targets) else "Nothing is running."

    async def _confirm_several(
        self, title: str, agents: Sequence[Status], start: Callable[[], object]
    ) -> None:
        async def confirmed(caller: Caller, answers: Answers) -> None:
            start()

        if len(agents) == 1:
            start()
        else:
            await self._state.ask(Form(title, [say(_names(agents))], (), confirmed))

    async def _start(self, agents: Sequence[Status], beat: str) -> None:
        async def work(caller: Caller) -> str:
            started = [await runs.start_beat(caller, agent.id, beat) for agent in agents]
            if caller.watch:
                caller.watch(started[0])  # so that it can be canceled before a worker takes it
            self._stage.view.run_started(started[0])
            ended = await runs.wait(caller, started)
            if failed := [f"{run.agent}: {run.summary}" for run in ended if run.outcome != "ok"]:
                raise HomeZeroError(f"The {beat} did not finish. {' '.join(failed[:3])}")
            outcome = doing(ended[0]) if len(ended) == 1 else ""
            return f"{_whom(agents)}, {beat}: {outcome or 'done'}"

        await self._confirm_several(
            f"Run {beat} on {_whom(agents)}",
            agents,
            lambda: self._state.jobs.start(f"{_whom(agents)}: {beat}", work),
        )

    async def _dream(self) -> None:
        await self._start(self.targets, "dream")

    async def _pick_beat(self) -> None:
        state = self._state
        agents = self.targets
        beats = {agent.kind: state.caller.fleet.kind(agent.kind).beats for agent in agents}
        # Awaited here, so that a beat's name that is typed ahead lands in the picker.
        try:
            async with asyncio.timeout(feed.SLOW_SECONDS):
                due = await runs.upcoming(state.caller, agents[0].id) if len(agents) == 1 else {}
        except feed.EXPECTED as error:
            state.tell(str(error) or "The fleet is slow to answer. Try again.", True)
            return

        def about(beat: str) -> str:
            if beat in due:
                return f"next {until(due[beat], state.live.now)}"
            whose = " and ".join(f"{kind}s" for kind in beats if beat in beats[kind])
            return "when needed" if due else f"for {whose}"

        async def chosen(beat: str) -> None:
            await self._start([agent for agent in agents if beat in beats[agent.kind]], beat)

        names = dict.fromkeys(beat for own in beats.values() for beat in own)
        choices = [Choice(beat, beat, about(beat)) for beat in names]
        await self._stage.app.push_screen(Picker(f"Run a beat on {_whom(agents)}", choices, chosen))

    async def _undo(self) -> None:
        await self._state.ask(undo_form(self.targets[0]))

    async def _reboot(self) -> None:
        agents = self.targets

        async def submit(caller: Caller, answers: Answers) -> str:
            return await _each(caller, agents, "Rebooted", lifecycle.reboot)

        intro = [say((_names(agents), "bold")), BLANK] if agents[1:] else []
        intro.append(
            say(
                "This stops the run in flight, reopens the brain, and reloads the config and "
                "skills. Nothing is forgotten."
            )
        )
        await self._state.ask(Form(f"Reboot {_whom(agents)}", intro, (), submit))

    async def _destroy(self, verb: str, goes: str, stays: str, act: Act) -> None:
        agents = self.targets
        word = _whom(agents)

        async def submit(caller: Caller, answers: Answers) -> str:
            if answers["name"] != word:
                raise FieldErrors({"name": f"That is not “{word}”, so nothing was done."})
            return await _each(caller, agents, f"{verb}d", act)

        intro: list[Block] = [field_line("Agents", _names(agents), width=8)] if agents[1:] else []
        intro += [
            field_line("Goes", (goes, BAD), width=8),
            field_line("Stays", (stays, GOOD), width=8),
            BLANK,
            say("Type ", (word, "bold"), " to go ahead."),
        ]
        fields = [Field("name", "Name")]
        await self._state.ask(Form(f"{verb} {word}", intro, fields, submit, danger=True))

    async def _wipe(self) -> None:
        goes = "the session (its short-term context), the run in flight, and queued runs"
        stays = "pages, yearnings, skills, events and unanswered signals"
        await self._destroy("Wipe", goes, stays, lifecycle.wipe)

    async def _remove(self) -> None:
        async def remove(caller: Caller, agent: str) -> str:
            return " ".join((await storage.remove(caller, agent)).left)

        goes = "its whole brain, for good, and all that it put on the board"
        await self._destroy("Remove", goes, "backups, and the audit log", remove)

    async def _settings(self) -> None:
        agent = self.targets[0]

        async def work(caller: Caller) -> None:
            form = settings_form(
                caller.fleet.kind(agent.kind), agent, await views.settings(caller, agent.id)
            )
            await self._state.ask(form)

        self._state.jobs.start("Reading", work)

    def _no_backup(self) -> str | None:
        if obstacle := self._not_one():
            return obstacle
        return None if self.targets[0].last_backup else "No backup holds it."

    async def _restore(self) -> None:
        agent = self.targets[0]
        await self._state.ask(restore_form(agent, self._state.live.when(agent.last_backup)))

    async def _repair(self) -> None:
        async def submit(caller: Caller, answers: Answers) -> str:
            notes = await storage.replace_lost_fleet(caller)
            done = await storage.repair(caller)
            if done.problems:
                raise HomeZeroError("\n".join(done.problems))
            found = [f"Found {', '.join(done.attached)}."] if done.attached else []
            return "\n".join([*found, *notes, *done.notes]) or "Nothing needed repair."

        about = (
            "This finds the brains in the home folder, and rebuilds what the fleet and board lack."
        )
        await self._state.ask(Form("Repair", [say(about)], (), submit))

    async def _pause(self) -> None:
        agents = self.targets
        resuming = all(agent.paused for agent in agents)
        verb = "Resume" if resuming else "Pause"
        act = lifecycle.resume if resuming else lifecycle.pause

        async def work(caller: Caller) -> str:
            return await _each(caller, agents, f"{verb}d", act)

        title = f"{verb} {_whom(agents)}"
        await self._confirm_several(title, agents, lambda: self._state.jobs.start(verb, work))

    async def _cancel(self) -> None:
        """Stop the last thing that was started here, or else the targets' runs."""
        own = [job for job in self._state.jobs.running if job.stoppable or job.run]
        job = own[-1] if own else None
        waited_for = job.run if job else None
        agents = [agent.id for agent in self.targets if agent.beat]
        if job:
            agents = [waited_for.agent_id] if waited_for else []

        async def work(caller: Caller) -> str:
            if job and job.stoppable and job.task:
                job.task.cancel()
                await asyncio.wait([job.task])
            for agent in agents:
                for run in await runs.runs(caller, agent, 20):
                    is_ours = waited_for and run.beat == waited_for.beat and not run.ended
                    if run.outcome == "running" or is_ours:
                        await runs.cancel(caller, agent, run.run)
            return "Canceled. What had been committed stays."

        self._state.jobs.start("Canceling", work)

    async def _ask(self) -> None:
        state = self._state
        agent = self.targets[0]

        async def submit(caller: Caller, answers: Answers) -> None:
            found = await wiki.ask(caller, agent.id, answers["question"])
            blocks = prose(found.answer)
            if found.pages:
                blocks += section("Pages")
                blocks += [
                    bullet(link(path, f"agent:{agent.id}:page:{path}")) for path in found.pages
                ]
            self._stage.app.call_later(state.show, answers["question"], blocks)

        fields = [Field("question", "Question", "what drives price here?")]
        await state.ask(Form(f"Ask {agent.name}", (), fields, submit))

    async def _mark(self) -> None:
        if one := self._in_hand:
            self._state.marked ^= {one}
            self._state.selection_changed()

    async def _mark_all(self) -> None:
        state = self._state
        listed = self._stage.view.listed_agents() or self._roster.shown or state.listed
        ids = {status.id for status in listed}
        state.marked = set() if ids <= state.marked else state.marked | ids
        state.selection_changed()

    async def _only_trouble(self) -> None:
        self._state.only_trouble = not self._state.only_trouble
        self._state.selection_changed()
