"""The runs that lately did something, across a small fleet."""

from collections.abc import Sequence

from agents.fleet.queue import Run
from console.tui import evidence
from console.tui.live import Live
from console.tui.widgets.columns import Column
from console.tui.widgets.table import Table


class Lately(Table[Run]):
    def __init__(self, live: Live) -> None:
        columns: list[Column[Run]] = [
            Column("", lambda run: None, evidence.outcome),
            live.time_column("WHEN", lambda run: run.started_at),
            Column("AGENT", lambda run: run.agent.partition("/")[2], least=12),
            Column("BEAT", lambda run: run.beat, lambda run: (run.beat, "bold")),
            Column("DID", evidence.news, least=24),
        ]
        super().__init__(
            "Live",
            columns,
            lambda run: run.key,
            opened=lambda run: f"agent:{run.agent_id}:run:{run.key}",
            glance=True,
        )

    def show_runs(self, runs: Sequence[Run]) -> None:
        begun = [run for run in runs if run.outcome != "queued"]
        self.show([run for run in begun if evidence.news(run)], "Nothing has run yet.")
