import pytest

from connectors.convex import publish
from connectors.errors import SourceFailed
from connectors.http import Client
from tests.fakes.web import Response, serve


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setenv("CONVEX_DEPLOY_KEY", "prod:made-up|key")
    with serve() as web:
        yield web


async def send(web, args):
    async with Client(per_host_seconds=0) as client:
        return await publish(client, f"{web.url}/", "cards:upsert", args)


async def test_a_mutation_is_signed_retried_and_sent_without_nulls(web):
    web.on(
        "/api/mutation",
        Response(status=503, headers={"Retry-After": "0"}),
        {"status": "success", "value": "id1"},
    )
    assert (
        await send(web, {"key": "a", "ask": None, "factors": [{"dollars": 0, "note": None}]})
        == "id1"
    )
    sent = web.requests[1]
    assert sent.json == {
        "path": "cards:upsert",
        "args": {"key": "a", "factors": [{"dollars": 0}]},
        "format": "json",
    }
    assert sent.headers["Authorization"] == "Convex prod:made-up|key"


async def test_without_a_key_it_calls_unsigned(web, monkeypatch):
    monkeypatch.delenv("CONVEX_DEPLOY_KEY")
    web.on("/api/mutation", {"status": "success", "value": None})
    await send(web, {})
    assert "Authorization" not in web.requests[0].headers


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            Response({"status": "error", "errorMessage": "No such table"}),
            "could not run cards:upsert .No such table",
        ),
        (Response({"status": "error", "errorMessage": "No such table"}, 560), "No such table"),
        (
            Response({"message": "prod:made-up|key is wrong"}, 401),
            "401 .*… is wrong.* Check its key",
        ),
        (Response("<p>Parked domain</p>"), "did not parse"),
    ],
)
async def test_a_failure_is_told_and_not_retried(web, answer, message):
    web.on("/api/mutation", answer)
    with pytest.raises(SourceFailed, match=message):
        await send(web, {})
    assert len(web.requests) == 1
