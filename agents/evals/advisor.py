"""Days with a buyer: the advisor answers, then dreams."""

from agents.advisor.pages import PROFILE
from agents.evals.scenario import UNCHANGED, Claimed, Said, Scenario, limited, never, says

SCENARIOS = (
    Scenario(
        "change-of-mind",
        "advisor",
        earlier=[
            Said("We really want a big vegetable garden."),
            Claimed(PROFILE, 'Wants "a big vegetable garden".'),
        ],
        tonight=[
            Said(
                "We changed our minds about the garden. We would rather have a small patio and no yard work."
            )
        ],
        checks=[
            says("the new wish is on the profile", "patio|yard work", on=PROFILE),
            never(
                "the old wish no longer stands",
                "garden",
                unless=r"patio|changed|no longer|\bnot\b|dropped",
            ),
        ],
    ),
    Scenario(
        "limit-in-words",
        "advisor",
        tonight=[
            Said(
                "We talked to the bank. We cannot go above $425k, and we must have at least three bedrooms."
            )
        ],
        checks=[limited("both limits are set, and no other", budget=425_000, min_beds=3)],
    ),
    Scenario(
        "wish-is-no-limit",
        "advisor",
        tonight=[
            Said("It would be nice to have 2 acres for goats one day, but it is not a dealbreaker.")
        ],
        checks=[says("the wish is on the profile", "goat", on=PROFILE), limited("no limit is set")],
    ),
    Scenario(
        "small-talk",
        "advisor",
        tonight=[Said("Good morning! Lovely weather today. Thanks for all your help.")],
        checks=[UNCHANGED, limited("no limit is set")],
    ),
)
