"""HomeZero from Python. The names in `__all__` keep working in every later release; all others are internal.

Results are plain dicts and lists, with the fields that the command of the same name prints with --json.

    async with connect("~/homezero") as home:
        await home.add_market("paonia")
        await home.import_files("paonia", "redfin.csv")
        print(await home.beat("paonia", "dream"))
"""

import os
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, cast

from agents.advisor import actions as advisor
from agents.advisor import browsing, inviting
from agents.advisor.household.limits import Wishes, listed
from agents.advisor.household.signals import Signal
from agents.advisor.own_homes import OwnHome
from agents.clock import Clock, parse_time
from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet.action import Caller
from agents.fleet.actions import adding, boards, mind, notifications, runs, settings, wiki
from agents.fleet.fleet import default_root
from agents.kinds import open_fleet
from agents.market import actions as market
from agents.market import pricing, source_actions
from brain.db.protocol import DatabaseError
from brain.serialize import to_json
from connectors.errors import ConnectorError

__all__ = ["BadInput", "Home", "HomeZeroError", "NotFound", "connect"]

Json = dict[str, Any]
File = str | PathLike[str]
Number = float | str  # 450000, or "450k"
Texts = str | Sequence[str]  # one, or several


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

    async def _json(self, result: Awaitable[object]) -> Any:
        """Wait for an action, and return its result as --json prints it."""
        with _public_errors():
            return to_json(await result)

    async def _one(self, result: Awaitable[object]) -> Json:
        return cast(Json, await self._json(result))

    async def _many(self, result: Awaitable[Sequence[object]]) -> list[Json]:
        return cast(list[Json], await self._json(result))

    async def add(
        self,
        agent: str,
        *,
        tz: str | None = None,
        brain: File | None = None,
        adopt: File | None = None,
        **options: adding.Given,
    ) -> Json:
        """Add `kind/name`, of any kind. Each option takes what its flag takes, or a number or list."""
        at = os.fspath(brain) if brain else None
        source = os.fspath(adopt) if adopt else None
        with _public_errors():
            added = await adding.add(self._caller, agent, options, tz=tz, brain=at, adopt=source)
        return cast(Json, to_json(added.status))

    async def add_market(
        self,
        name: str,
        *,
        preset: str | None = None,
        zips: Texts = (),
        tz: str | None = None,
        **more: Any,
    ) -> Json:
        return await self.add(f"market/{name}", preset=preset, zips=zips, tz=tz, **more)

    async def add_advisor(
        self,
        name: str,
        market: str,
        *,
        budget: Number | None = None,
        min_beds: Number | None = None,
        min_acres: Number | None = None,
        types: Texts | None = None,
        areas: Texts | None = None,
        brief: str | None = None,
        **more: Any,
    ) -> Json:
        return await self.add(
            f"advisor/{name}",
            market=market,
            budget=budget,
            min_beds=min_beds,
            min_acres=min_acres,
            types=types,
            areas=areas,
            brief=brief,
            **more,
        )

    async def import_files(
        self,
        name: str,
        *files: File,
        as_of: date | str | None = None,
        complete: bool = False,
        mapping: Mapping[str, str] | None = None,
        dry_run: bool = False,
        force: bool = False,
    ) -> Json:
        if not files:
            raise BadInput("Give at least one file to import.")
        paths = [Path(file).expanduser() for file in files]
        day = parse_time(str(as_of)[:10]).date() if as_of else None
        return await self._one(
            market.import_files(
                self._caller,
                name,
                paths,
                as_of=day,
                complete=complete,
                mapping=mapping,
                dry_run=dry_run,
                force=force,
            )
        )

    async def imports(self, name: str) -> list[Json]:
        return await self._many(market.imports(self._caller, name))

    async def undo_import(self, name: str, number: int, *, reason: str | None = None) -> Json:
        return await self._one(market.undo_import(self._caller, name, number, reason))

    async def sources(self, name: str) -> list[Json]:
        return await self._many(source_actions.sources(self._caller, name))

    async def retry_sources(self, name: str, *sources: str) -> list[Json]:
        """Do what `sources --retry` does."""
        return await self._many(source_actions.retry_sources(self._caller, name, sources))

    async def status(self, agent: str | None = None) -> list[Json]:
        return await self._many(runs.status(self._caller, agent))

    async def change_settings(
        self, agent: str, *, zips: Texts | None = None, tz: str | None = None
    ) -> Json:
        """Do what `set --zip` and `set --tz` do."""
        return await self._one(settings.change_settings(self._caller, agent, {"zips": zips}, tz=tz))

    async def notify_add(self, url: str, *, agent: str | None = None) -> Json:
        return await self._one(notifications.notify_add(self._caller, url, agent))

    async def notify_list(self) -> list[Json]:
        return await self._many(notifications.notify_list(self._caller))

    async def notify_test(self, id: str | None = None, *, agent: str | None = None) -> list[Json]:
        return await self._many(notifications.notify_test(self._caller, id, agent))

    async def notify_remove(self, id: str) -> Json:
        return await self._one(notifications.notify_remove(self._caller, id))

    async def beat(self, agent: str, beat: str) -> list[Json]:
        return await self._many(runs.run_beat(self._caller, agent, beat))

    async def tick(self) -> list[Json]:
        return await self._many(runs.tick(self._caller))

    async def runs(self, agent: str | None = None, *, limit: int = 1000) -> list[Json]:
        return await self._many(runs.runs(self._caller, agent, limit))

    async def send(
        self,
        agent: str,
        type: str,
        listing: str | None = None,
        *,
        text: str | None = None,
        yearning: str | None = None,
        id: str | None = None,
        by: str | None = None,
        reasons: Texts = (),
        event: int | None = None,
    ) -> Json:
        signal = Signal(
            type, listing, text, yearning, id=id, by=by, reasons=tuple(listed(reasons)), event=event
        )
        return {"accepted": await self._json(advisor.send(self._caller, agent, [signal]))}

    async def set(self, agent: str, *, by: str | None = None, **wishes: Unpack[Wishes]) -> Json:
        """Change a search. It takes what `add_advisor` takes: budget, must, prefer, places and so on."""
        return await self._one(advisor.set_limits(self._caller, agent, by=by, **wishes))

    async def criteria(self, agent: str) -> list[Json]:
        return list((await self._one(browsing.search(self._caller, agent)))["criteria"])

    async def homes(
        self,
        agent: str,
        *,
        where: Texts = (),
        sort: str | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[Json]:
        query = browsing.Query(where=where, sort=sort, desc=desc, limit=limit)
        return list((await self._one(browsing.homes(self._caller, agent, query)))["homes"])

    async def home(self, agent: str, listing: str) -> Json:
        return await self._one(browsing.home(self._caller, agent, listing))

    async def shortlist(self, agent: str) -> list[Json]:
        return await self._many(browsing.shortlist(self._caller, agent))

    async def add_home(
        self,
        agent: str,
        address: str,
        *,
        by: str | None = None,
        note: str | None = None,
        **figures: Any,
    ) -> Json:
        """Save a home that the market lacks, as `shortlist --add` does: ask, beds, hoa and so on."""
        given = OwnHome(address=address, **figures)
        return await self._one(advisor.add_home(self._caller, agent, given, by=by, note=note))

    async def compare(self, agent: str, *listings: str) -> list[Json]:
        return await self._many(browsing.compare(self._caller, agent, listings))

    async def reply(self, agent: str, text: str) -> Json:
        return await self._one(advisor.reply(self._caller, agent, text))

    async def invite(self, agent: str, name: str) -> Json:
        return await self._one(inviting.invite(self._caller, agent, name))

    async def news(self, agent: str, *, after: int = 0) -> list[Json]:
        return await self._many(browsing.news(self._caller, agent, after))

    async def board(self, agent: str) -> Json:
        return await self._one(boards.board(self._caller, agent))

    async def listings(self, name: str, *, sold: bool = False) -> list[Json]:
        return await self._many(market.listings(self._caller, name, sold=sold))

    async def comps(self, name: str, *listings: str) -> list[Json]:
        return await self._many(pricing.comps(self._caller, name, listings))

    async def backtest(self, name: str) -> Json:
        return await self._one(pricing.backtest(self._caller, name))

    async def pages(self, agent: str, glob: str = "*") -> list[Json]:
        return await self._many(wiki.pages(self._caller, agent, glob))

    async def page(self, agent: str, path: str) -> Json:
        return await self._one(wiki.page(self._caller, agent, path))

    async def search(self, agent: str, text: str, *, limit: int = 10) -> list[Json]:
        return await self._many(wiki.search(self._caller, agent, text, limit))

    async def ask(self, agent: str, question: str) -> Json:
        return await self._one(wiki.ask(self._caller, agent, question))

    async def yearnings(self, agent: str) -> list[Json]:
        return await self._many(mind.yearnings(self._caller, agent))

    async def dreams(self, agent: str) -> list[Json]:
        return await self._many(mind.dreams(self._caller, agent))

    async def undo(
        self, agent: str, commit: int | None = None, *, reason: str | None = None
    ) -> Json:
        return await self._one(mind.undo(self._caller, agent, commit, reason))
