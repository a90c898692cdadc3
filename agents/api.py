"""HomeZero from Python. The names in `__all__` keep working in every later release; all others are internal.

Results are plain dicts and lists, with the fields that the command of the same name prints with --json.

    async with connect("~/homezero") as home:
        await home.add_market("paonia")
        await home.import_files("paonia", "redfin.csv")
        print(await home.beat("paonia", "dream"))
"""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any

from agents.advisor import actions as advisor
from agents.advisor.signals import Signal
from agents.clock import Clock, parse_time
from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs, wiki
from agents.fleet.fleet import default_root
from agents.kinds import open_fleet
from agents.market import actions as market
from brain.db.protocol import DatabaseError
from connectors.errors import ConnectorError

__all__ = ["BadInput", "Home", "HomeZeroError", "NotFound", "connect"]

Json = dict[str, Any]
File = str | PathLike[str]


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, ConnectorError) as error:
        raise HomeZeroError(str(error)) from error


@asynccontextmanager
async def connect(
    home: File | None = None, *, config: File | None = None, now: datetime | None = None
) -> AsyncIterator["Home"]:
    """Open a home folder, as --home, --config and --now would. Every failure is a HomeZeroError."""
    clock = Clock(parse_time(now.isoformat()) if now else None)
    with _public_errors():
        async with open_fleet(
            Path(home) if home else default_root(), Path(config) if config else None, clock
        ) as fleet:
            yield Home(Caller(fleet, "api", eager=True))


class Home:
    """An operator's hold on one home folder, made by `connect`. A method that starts a run waits for it."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def _do(self, action: Any, *args: Any, **options: Any) -> Any:
        with _public_errors():
            return await action(self._caller, *args, **options)

    async def add_market(
        self,
        name: str,
        *,
        preset: str | None = None,
        zips: Sequence[str] = (),
        tz: str | None = None,
    ) -> Json:
        return asdict(await self._do(market.add_market, name, preset=preset, zips=zips, tz=tz))

    async def add_advisor(
        self,
        name: str,
        market: str,
        *,
        budget: int | None = None,
        min_beds: float | None = None,
        min_acres: float | None = None,
        types: Sequence[str] | None = None,
        areas: Sequence[str] | None = None,
        brief: str | None = None,
    ) -> Json:
        limits = {
            "budget": budget,
            "min_beds": min_beds,
            "min_acres": min_acres,
            "types": types,
            "areas": areas,
        }
        return asdict(await self._do(advisor.add_advisor, name, market, brief=brief, **limits))

    async def import_files(
        self,
        name: str,
        *files: File,
        as_of: date | None = None,
        complete: bool = False,
        mapping: Mapping[str, str] | None = None,
    ) -> Json:
        if not files:
            raise BadInput("Give at least one file to import.")
        paths = [Path(file) for file in files]
        return dict(
            await self._do(
                market.import_files, name, paths, as_of=as_of, complete=complete, mapping=mapping
            )
        )

    async def status(self, agent: str | None = None) -> list[Json]:
        return [asdict(row) for row in await self._do(runs.status, agent)]

    async def beat(self, agent: str, beat: str) -> list[Json]:
        return [run.public() for run in await self._do(runs.run_beat, agent, beat)]

    async def tick(self) -> list[Json]:
        return [run.public() for run in await self._do(runs.tick)]

    async def send(
        self,
        agent: str,
        type: str,
        listing: str | None = None,
        *,
        text: str | None = None,
        yearning: str | None = None,
        id: str | None = None,
    ) -> Json:
        return {
            "accepted": await self._do(
                advisor.send, agent, [Signal(type, listing, text, yearning, id=id)]
            )
        }

    async def board(self, agent: str) -> Json:
        with _public_errors():
            is_market = (await registry.find(self._caller.fleet, agent)).kind == "market"
        return dict(
            await self._do(market.market_board if is_market else advisor.advisor_board, agent)
        )

    async def listings(self, name: str, *, sold: bool = False) -> list[Json]:
        return list(await self._do(market.listings, name, sold=sold))

    async def comps(self, name: str, *listings: str) -> list[Json]:
        return list(await self._do(market.comps, name, listings))

    async def pages(self, agent: str, glob: str = "*") -> list[Json]:
        return [asdict(page) for page in await self._do(wiki.pages, agent, glob)]

    async def page(self, agent: str, path: str) -> Json:
        view = await self._do(wiki.page, agent, path)
        return {
            name: getattr(view, name)
            for name in ("path", "title", "stage", "content", "links", "backlinks")
        }

    async def search(self, agent: str, text: str, *, limit: int = 10) -> list[Json]:
        return [asdict(hit) for hit in await self._do(wiki.search, agent, text, limit)]

    async def ask(self, agent: str, question: str) -> Json:
        return dict(await self._do(wiki.ask, agent, question))

    async def yearnings(self, agent: str) -> list[Json]:
        return [asdict(yearning) for yearning in await self._do(mind.yearnings, agent)]

    async def dreams(self, agent: str) -> list[Json]:
        return [
            {"commit": d.commit, "at": d.at, "tally": d.tally, "undone": d.undone}
            for d in await self._do(mind.dreams, agent)
        ]

    async def undo(
        self, agent: str, commit: int | None = None, *, reason: str | None = None
    ) -> Json:
        return {"undone": await self._do(mind.undo, agent, commit, reason)}
