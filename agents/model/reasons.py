"""Why a run went without its model."""

import os
from dataclasses import dataclass
from enum import Enum

from agents.config import Config

KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")


class Reason(Enum):
    """The name is what is stored and compared. The value is for an operator: cause; remedy."""

    SWITCHED_OFF = "model.enabled is false"
    NO_KEY = "ANTHROPIC_API_KEY is not set"

    MALFORMED_KEY = "{} holds a character that no key has; paste it again"
    MALFORMED_ADDRESS = (
        "the service's address cannot be used; "
        "check ANTHROPIC_BASE_URL, and any proxy or certificate variable"
    )
    KEY_REFUSED = "the API key was refused (401); check {}"
    UNPAID = "the account has a billing problem (402); check its credit"
    FORBIDDEN = "the API key may not use {} (403); use another key, or another model.name"
    UNKNOWN_MODEL = "there is no model {} (404); check model.name and model.beats"
    NEEDS_WORKSPACE = "the API key needs a workspace (400: {}); check model.workspace_id"
    BAD_REQUEST = "the model's service refused the request (400: {}); check the [model] settings"
    SPEND_LIMIT = "the account has reached its spending limit (429); raise it with the provider"

    UNREACHABLE = (
        "the model's service could not be reached; check the network and ANTHROPIC_BASE_URL"
    )
    RATE_LIMITED = "the API's rate limit was reached (429)"
    OVERLOADED = "the model's service is overloaded (529)"
    SERVICE_FAILED = "the model's service failed ({})"
    BROKE_OFF = "the model's reply broke off"

    AGENT_BUDGET = "the agent's daily token budget has no room (budget.agent_daily_tokens is {})"
    FLEET_BUDGET = "the fleet's daily token budget has no room (budget.fleet_daily_tokens is {})"
    TOO_FAST = "its answers have used their tokens for now (budget.hourly_share is {})"

    OUT_OF_TIME = "the beat's {} seconds ran out (model.deadline_seconds)"
    TOO_LONG = "the conversation did not fit in the model's context window"
    CUT_OFF = (
        "the model's reply was cut off at {} tokens; "
        "raise model.max_output_tokens, or lower model.effort"
    )
    UNCHECKED = "the second reading gave no verdict, so nothing was published (model.check)"

    STOPPED = "the model stopped with {}"
    STILL_GOING = "the model was still going after {}"
    SAID_NOTHING = "the model said nothing"
    WITHHELD = "what the model wrote failed its checks twice, and was withheld"


# The operator chose these, so they are not problems.
CHOSEN = frozenset({Reason.SWITCHED_OFF, Reason.NO_KEY})
# The same request may work in a moment.
OUTAGES = frozenset(
    {
        Reason.UNREACHABLE,
        Reason.RATE_LIMITED,
        Reason.OVERLOADED,
        Reason.SERVICE_FAILED,
        Reason.BROKE_OFF,
    }
)
# A smaller request may work, though nothing in this one was wrong.
TOO_MUCH = frozenset({Reason.OUT_OF_TIME, Reason.TOO_LONG, Reason.CUT_OFF, Reason.UNCHECKED})
# The model had all that it needed, and did badly with what it was given.
DID_BADLY = frozenset({Reason.STOPPED, Reason.STILL_GOING, Reason.SAID_NOTHING, Reason.WITHHELD})


@dataclass(frozen=True, slots=True)
class NoModel:
    reason: Reason
    detail: str = ""  # it goes to the fleet, so nothing private

    def __str__(self) -> str:
        return self.reason.value.format(self.detail)

    @property
    def cause(self) -> str:
        return self.reason.value.partition("; ")[0].format(self.detail)

    @property
    def remedy(self) -> str:
        return self.reason.value.partition("; ")[2].format(self.detail) or "try again shortly"


class ModelFailed(Exception):
    def __init__(self, reason: Reason, detail: object = "", *, wait_seconds: float = 0) -> None:
        self.why = NoModel(reason, str(detail))
        self.wait_seconds = wait_seconds  # before another try, if the service said how long
        super().__init__(str(self.why))


def key_variable() -> str | None:
    """Name the environment variable that holds the key, if either does."""
    return next((name for name in KEY_VARIABLES if os.environ.get(name, "").strip()), None)


def absent(config: Config) -> NoModel | None:
    """Say why there is no model, where that is the operator's choice."""
    if not config.model.enabled:
        return NoModel(Reason.SWITCHED_OFF)
    return None if key_variable() else NoModel(Reason.NO_KEY)
