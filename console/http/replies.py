"""Sending an action's result. A route names its type as `response_model`, for the schema alone."""

from fastapi.responses import JSONResponse

from brain.serialize import to_json


def reply(result: object, status: int = 200) -> JSONResponse:
    """Return a result exactly as --json prints it."""
    return JSONResponse(to_json(result), status)
