"""Boards, signals and an operator's controls. Each route is one action, which checks the caller's role."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from agents.advisor import actions as advisor
from agents.advisor.display.board import AdvisorBoard
from agents.advisor.household.signals import Signal
from agents.advisor.intake import BadSignal
from agents.errors import BadInput
from agents.fleet.actions import boards, lifecycle, runs
from agents.fleet.queue import Run
from agents.fleet.status import Status
from agents.market import actions as market
from agents.market.board import MarketBoard
from console.http import bodies
from console.http.replies import reply
from console.http.service import TheCaller, TheCredential

router = APIRouter()


@router.get("/me", tags=["buyer"])
async def me(credential: TheCredential) -> bodies.Identity:
    """Whose token this is. A front end learns its advisor's name here."""
    return bodies.Identity(label=credential.label, role=credential.role, agent=credential.agent)


@router.get("/agents/advisor/{name}/board", tags=["buyer"], response_model=AdvisorBoard)
async def advisor_board(caller: TheCaller, name: str) -> Response:
    """A household's cards, messages and project read. A signal shows as soon as it is accepted."""
    return reply(await advisor.advisor_board(caller, f"advisor/{name}"))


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
    except BadSignal as error:
        raise BadInput(
            f"body[{error.position}]: {error}" if isinstance(sent, list) else str(error)
        ) from None


@router.get("/agents", tags=["viewer"], response_model=list[Status])
async def statuses(caller: TheCaller) -> Response:
    """How every agent is doing."""
    return reply(await runs.status(caller))


@router.get("/agents/{kind}/{name}/status", tags=["viewer"], response_model=Status)
async def status(caller: TheCaller, kind: str, name: str) -> Response:
    (found,) = await runs.status(caller, f"{kind}/{name}")
    return reply(found)


@router.get("/agents/market/{name}/board", tags=["viewer"], response_model=MarketBoard)
async def market_board(caller: TheCaller, name: str) -> Response:
    """A market's homes for sale, briefings and read."""
    return reply(await market.market_board(caller, f"market/{name}"))


@router.get("/agents/{kind}/{name}/board", tags=["viewer"], response_model=dict[str, object])
async def board(caller: TheCaller, kind: str, name: str) -> Response:
    """What an agent of any kind has published. The routes above give each kind's schema."""
    return reply(await boards.board(caller, f"{kind}/{name}"))


@router.get("/agents/{kind}/{name}/runs", tags=["viewer"], response_model=list[Run])
async def list_runs(
    caller: TheCaller, kind: str, name: str, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> Response:
    """Newest first."""
    return reply(await runs.runs(caller, f"{kind}/{name}", limit))


@router.post(
    "/agents/{kind}/{name}/beats/{beat}",
    tags=["operator"],
    status_code=202,
    response_model=Run,
    responses={
        200: {"model": Run, "description": "With `wait`: it has ended, as its outcome says"}
    },
)
async def start_beat(
    caller: TheCaller, kind: str, name: str, beat: str, wait: bool = False
) -> Response:
    """Queue a beat. One that is queued already serves instead."""
    run = await runs.start_beat(caller, f"{kind}/{name}", beat)
    ended = await runs.wait(caller, [run]) if wait else []  # also empty if the agent was removed
    return reply(ended[0]) if ended else reply(run, 202)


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
