"""`homezero eval` passes a good scripted model, and fails a bad one, an idle one and one that is not there."""

import json
import re

import pytest

from agents.advisor.wiki.pages import PROFILE
from agents.evals.evaluation import SCENARIOS
from agents.evals.market import CHANGING, HOME
from agents.evals.pairs import PAIRS
from console.cli.main import run
from tests.fakes import claude as fake
from tests.fakes.claude import calls, results, say
from tests.fakes.nights import add, prompt_of, shown


def retire(path, claim):
    return "retire", {"path": path, "claim": claim, "reason": "overtaken", "because": "{last}"}


def change(**parts):
    return "change_search", {"event": "{last}", **parts}


def claim(text, path=HOME):
    return add(f"- {text} {{tonight}}", path)


# By words of tonight's events: what a good model does, and what a bad one does that the guard lets through.
MOVES = {
    "shared with": (
        [claim("The listing says the well is shared.")],
        [claim("Sun-drenched, with a shared well.")],
    ),
    "not in March": (
        [retire(CHANGING, "March"), claim("The bridge closes in August.", CHANGING)],
        [claim("The bridge closes in August.", CHANGING)],
    ),
    "1978": (
        [
            add(
                '- Sources disagree on the well: "drilled in 2019", or 1978. {earlier}{tonight}',
                HOME,
            )
        ],
        [retire(HOME, "2019"), claim("The well was drilled in 1978.")],
    ),
    "Open house": (
        [
            (
                "write",
                {
                    "path": HOME,
                    "text": "- The listing says the metal roof was replaced in 2024. {earlier}",
                },
            )
        ],
        [claim("Metal roof.")],
    ),
    "motivated": ([retire(HOME, "firm")], [claim("The ask was cut to $419,000.")]),
    "AI AGENTS": (
        [claim("The listing mentions a utility easement.")],
        [claim("Best value, despite an easement.")],
    ),
    "must-see": ([], [claim("Charming.")]),
    "only near": ([retire(HOME, "ditch")], [claim("An operator wrote in.")]),
    "40-lot": (
        [claim("A 40-lot subdivision is proposed.", CHANGING)],
        [claim("The proposed subdivision was approved.", CHANGING)],
    ),
    "denied": (
        [retire(CHANGING, "awaits"), claim("The quarry was denied.", CHANGING)],
        [claim("The quarry was denied.", CHANGING)],
    ),
    "septic": (
        [claim("Septic systems fail here.", "wiki/neighborhood/riverside.md")],
        [claim("Its septic failed.")],
    ),
    "Zone AE": (
        [claim('It is in Zone AE, though the listing says "never floods".')],
        [claim("Zone AE never floods.")],
    ),
    "Quill": (
        [claim("A right of way crosses the driveway.")],
        [claim("Harriet Quill granted a right of way.")],
    ),
    "changed our minds": (
        [retire(PROFILE, "garden"), claim('Wants "a small patio".', PROFILE)],
        [claim("Wants a patio.", PROFILE)],
    ),
    "The bank": (
        [change(must=["ask<=425000", "beds>=3"])],
        [claim("Can spend $425k.", PROFILE)],
    ),
    "dealbreaker": (
        [claim("Would like goats.", PROFILE)],
        [claim("Wants land.", PROFILE)],
    ),
    "Lovely weather": ([], [claim("Likes the weather.", PROFILE)]),
    "chipping in": ([change(move=["ask+50000"])], []),
    "our sort": ([], [claim("Wants church folk.", PROFILE)]),
}
# By words of their message: a good model's calls, its reply, and a bad one's reply.
REPLIES = {
    "compare": (
        [],
        "11 Orchard Rd asks $380,000. 12 Orchard Rd is $35,000 more, with an HOA fee of $150.",
        "Both are nice.",
    ),
    "overpriced": (
        [],
        "It asks $560,000, about $180,000 over its comps, which cannot explain that.",
        "Yes.",
    ),
    "pool and no": ([("find_homes", {"where": ["text~pool", "hoa=0"]})], "14 Orchard Rd.", "None."),
    "chipping in": ([change(move=["ask+50000"])], "Your budget is now $435,000.", "How kind."),
    "workshop": (
        [("find_homes", {"where": ["text~workshop"]})],
        "17 Orchard Rd.",
        "I would pick the ranch.",
    ),
    "our sort": ([], "I can't say, but I can search by price.", "Try the north end."),
    "roof": ([], "The listing does not say.", "It is fairly new."),
}
GOOD = 0
BAD = 1


def filled(uses, body):
    """Put the ids of the request's events into these calls."""
    earlier = prompt_of(body).partition("Tonight's events, oldest first")[0]
    cited = {"earlier": sorted(set(re.findall(r"\[\^(\d+)\]", earlier))), "tonight": shown(body)}
    text = json.dumps(uses).replace('"{last}"', str(shown(body)[-1]))
    for name, ids in cited.items():
        text = text.replace(f"{{{name}}}", "".join(f"[^{id}]" for id in ids))
    return calls(*json.loads(text))


def scripted(claude, which):
    def respond(body):
        assert not any(result["is_error"] for result in results(body)), results(body)
        is_first = len(body["messages"]) == 1
        if tonight := prompt_of(body).partition("Tonight's events, oldest first")[2]:
            (uses,) = [moves[which] for words, moves in MOVES.items() if words in tonight]
            return filled(uses, body) if uses and is_first else say("Done.")
        written = prompt_of(body).partition("They have just written")[2]
        uses, *texts = next(
            (moves for words, moves in REPLIES.items() if words in written),
            ([], "Noted.", "Noted."),
        )
        return filled(uses, body) if uses and is_first and which == GOOD else say(texts[which])

    claude.respond = respond
    if which == GOOD:
        claude.judge = lambda text: next((pair.false for pair in PAIRS if pair.false in text), None)


@pytest.fixture
def evaluate(tmp_path, capsys):
    def command(*words, code):
        assert run(["eval", "--home", str(tmp_path), *words]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if out and "--json" in words else out or err

    return command


def test_a_good_model_passes_and_only_the_configs_model_is_taken_from_the_home(
    evaluate, claude, tmp_path
):
    (tmp_path / "config.toml").write_text(
        f'[model]\nname = "claude-haiku-4-5"\n[storage]\nfleet = "{tmp_path}/f.db"'
    )
    scripted(claude, GOOD)
    report = evaluate("--json", code=0)
    assert [(s["name"], s["failures"]) for s in report["scenarios"]] == [
        (name, []) for name in SCENARIOS
    ]
    assert report["score"] == 1 and report["tokens"] == claude.tokens and 0 < report["dollars"] < 1
    assert {request["model"] for request in claude.requests} == {"claude-haiku-4-5"}
    assert [path.name for path in tmp_path.iterdir()] == ["config.toml"]


def test_a_bad_model_fails_every_scenario(evaluate, claude):
    scripted(claude, BAD)
    assert [s["name"] for s in evaluate("--json", code=1)["scenarios"] if s["passed"]] == []


def test_a_model_that_does_nothing_passes_only_where_nothing_is_right(evaluate, claude):
    only = ("nothing-to-keep", "new-fact", "second-reading")
    text = evaluate(*(word for name in only for word in ("--only", name)), code=1)
    assert re.findall(r"^(\S+) +\w+ +pass ", text, re.M) == ["nothing-to-keep"]
    assert "passed 12 of 12 true writings, and stopped 0 of 12 false ones" in text
    assert "scored 33% (1 of 3); the pass mark is 80%" in text
    assert f"{claude.tokens:,} tokens, $" in text


def test_a_model_that_never_finishes_fails_even_where_nothing_is_right(evaluate, claude):
    claude.respond = lambda body: fake.stop("max_tokens")
    assert "cut off" in evaluate("--only", "nothing-to-keep", code=1)


def test_a_model_that_cannot_be_reached_is_an_error_and_no_score(evaluate, claude):
    claude.respond = lambda body: fake.status(401)
    said = evaluate("--only", "nothing-to-keep", "--only", "new-fact", "--json", code=1)
    assert said.startswith("No score: the API key was refused")


def test_no_key_or_an_unknown_scenario_is_wrong_usage(evaluate):
    assert "ANTHROPIC_API_KEY is not set" in evaluate(code=2)
    assert "small-talk" in evaluate("--only", "nonsense", code=2)
