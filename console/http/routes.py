"""Boards, signals and an operator's controls. Each route is one action, which checks the caller's role."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from agents.advisor import actions as advisor
from agents.advisor.signals import Signal
from agents.errors import BadInput
from agents.fleet.actions import lifecycle, runs
from agents.fleet.status import Status
from agents.market import actions as market
from console.http import bodies
from console.http.service import TheCaller, TheCredential

router = APIRouter()


@router.get("/me", tags=["buyer"])
async def me(credential: TheCredential) -> bodies.Identity:
    """Whose token this is. A front end learns its advisor's name here."""
    return bodies.Identity(label=credential.label, role=credential.role, agent=credential.agent)


@router.get("/agents/advisor/{name}/board", tags=["buyer"])
async def advisor_board(caller: TheCaller, name: str) -> bodies.AdvisorBoard:
    """A household's cards, messages and project read. A signal shows here as soon as it is accepted."""
    return bodies.AdvisorBoard.model_validate(
        await advisor.advisor_board(caller, f"advisor/{name}")
    )


@router.post("/agents/advisor/{name}/signals", tags=["buyer"], status_code=202)
async def send_signals(
    caller: TheCaller, name: str, sent: Annotated[bodies.Signals, Body()]
) -> bodies.Accepted:
    """One signal or a list, of which all are accepted or none. The advisor answers on its board."""
    signals = [
        Signal(**signal.model_dump()) for signal in (sent if isinstance(sent, list) else [sent])
    ]
    try:
        return bodies.Accepted(accepted=await advisor.send(caller, f"advisor/{name}", signals))
    except advisor.BadSignal as error:
        raise BadInput(
            f"body[{error.position}]: {error}" if isinstance(sent, list) else str(error)
        ) from None


@router.get("/agents", tags=["viewer"])
async def statuses(caller: TheCaller) -> list[Status]:
    """How every agent is doing."""
    return await runs.status(caller)


@router.get("/agents/{kind}/{name}/status", tags=["viewer"])
async def status(caller: TheCaller, kind: str, name: str) -> Status:
    return (await runs.status(caller, f"{kind}/{name}"))[0]


@router.get("/agents/market/{name}/board", tags=["viewer"])
async def market_board(caller: TheCaller, name: str) -> bodies.MarketBoard:
    """A market's homes for sale, briefings and read."""
    return bodies.MarketBoard.model_validate(await market.market_board(caller, f"market/{name}"))


@router.get("/agents/{kind}/{name}/runs", tags=["viewer"])
async def list_runs(
    caller: TheCaller, kind: str, name: str, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[bodies.Run]:
    """Newest first."""
    return [
        bodies.Run.model_validate(run) for run in await runs.runs(caller, f"{kind}/{name}", limit)
    ]


@router.post(
    "/agents/{kind}/{name}/beats/{beat}",
    tags=["operator"],
    status_code=202,
    responses={
        200: {"model": bodies.Run, "description": "With `wait`: it has ended, as its outcome says"}
    },
)
async def start_beat(
    caller: TheCaller, response: Response, kind: str, name: str, beat: str, wait: bool = False
) -> bodies.Run:
    """Queue a beat. One that is queued already serves instead."""
    run = await runs.start_beat(caller, f"{kind}/{name}", beat)
    if wait:
        for ended in await runs.wait(
            caller, [run]
        ):  # there is none if the agent was removed meanwhile
            run = ended
            response.status_code = 200
    return bodies.Run.model_validate(run)


@router.post("/agents/{kind}/{name}/reboot", tags=["operator"])
async def reboot(caller: TheCaller, kind: str, name: str) -> bodies.Woken:
    """Stop the run in flight, reload, and have the agent say who it is."""
    return bodies.Woken(
        agent=f"{kind}/{name}", summary=await lifecycle.reboot(caller, f"{kind}/{name}")
    )


@router.post("/agents/{kind}/{name}/wipe", tags=["operator"])
async def wipe(caller: TheCaller, kind: str, name: str) -> bodies.Woken:
    """As reboot, and also end its session and drop its queued runs. Pages, yearnings, skills and events stay."""
    return bodies.Woken(
        agent=f"{kind}/{name}", summary=await lifecycle.wipe(caller, f"{kind}/{name}")
    )
