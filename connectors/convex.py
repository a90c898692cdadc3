"""Calls a mutation in a Convex deployment, which is how the board is mirrored there."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import secret

KEY = "CONVEX_DEPLOY_KEY"
_FUNCTION_FAILED = 560


class _Outcome(BaseModel):
    status: Literal["success", "error"]
    value: Any = None
    errorMessage: str = ""


async def publish(client: Client, url: str, function_path: str, args: Mapping[str, Any]) -> Any:
    """Run the mutation `module:function`. It may arrive twice, so it must be an upsert."""
    key = secret(KEY)
    reply = await client.post(
        f"{url.rstrip('/')}/api/mutation",
        json={"path": function_path, "args": _without_nulls(args), "format": "json"},
        headers={"Authorization": f"Convex {key}"} if key else {},
        accept=[_FUNCTION_FAILED],
        secrets=[key],
    )
    outcome = reply.read(_Outcome)
    if outcome.status == "error":
        raise SourceFailed(
            f"Convex could not run {function_path} ({reply.quote(outcome.errorMessage)})."
        )
    return outcome.value


def _without_nulls(value: Any) -> Any:
    """Leave out the null fields, which a Convex validator refuses even where they are optional."""
    if isinstance(value, Mapping):
        return {name: _without_nulls(inner) for name, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_without_nulls(inner) for inner in value]
    return value
