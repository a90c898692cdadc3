"""Work that a key started. It goes on behind the screen, shows its progress, and says how it ended."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from rich.text import Text

from agents.errors import HomeZeroError
from agents.fleet.action import Caller, Role
from agents.fleet.queue import Run
from console.tui.feed import EXPECTED
from console.tui.figures import gauge
from console.tui.text import DREAM, MUTED, say


@dataclass(eq=False)
class Job:
    label: str
    stoppable: bool  # it has work of its own to do between runs, so cancelling a run is not enough
    run: Run | None = None  # the latest that it has waited for
    task: asyncio.Task[None] | None = None

    def progress(self) -> Text:
        run = self.run
        doing = run and (run.detail or run.phase)
        share = say(" ", gauge(run.fraction, 10, DREAM)) if run and run.fraction is not None else ""
        return say((f"◐ {self.label}", DREAM), share, (f" {doing}" if doing else "…", MUTED))


class Jobs:
    def __init__(
        self,
        caller: Caller,
        tell: Callable[[str, bool], None],
        changed: Callable[[bool], None],
        crash: Callable[[Exception], None],
    ) -> None:
        """`tell` is given a message and whether it is a failure; `changed`, whether a job has ended."""
        self._caller = caller
        self._tell = tell
        self._changed = changed
        self._crash = crash
        self.running: list[Job] = []

    def start(
        self,
        label: str,
        work: Callable[[Caller], Awaitable[str | None]],
        *,
        stoppable: bool = False,
        moved: Callable[[], object] = lambda: None,
        ended: Callable[[Exception | None], bool] = lambda error: False,
    ) -> Job:
        """`ended` is given the error, if there was one, and returns whether it has shown it."""
        job = Job(label, stoppable)

        def watch(run: Run) -> None:
            job.run = run
            moved()
            self._changed(False)

        async def run() -> None:
            try:
                said = await work(replace(self._caller, watch=watch))
            except EXPECTED as error:
                shown: Exception = error
                # A database's own words can name the server's files.
                if self._caller.role is Role.BUYER and not isinstance(error, HomeZeroError):
                    shown = HomeZeroError("That did not reach your advisor. Try again in a moment.")
                if not ended(shown):
                    self._tell(str(shown), True)
            except Exception as error:
                self._crash(error)
            else:
                ended(None)
                if said:
                    self._tell(said, False)

        def done(_: object) -> None:
            self.running.remove(job)
            self._changed(True)

        self.running.append(job)
        job.task = asyncio.create_task(run())
        job.task.add_done_callback(done)
        self._changed(False)
        return job

    async def stop(self) -> None:
        tasks = [job.task for job in self.running if job.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
