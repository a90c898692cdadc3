"""How often a question about the past finds the message that answers it.

The conversations are made up, and they and their answers are model-labelled. Ranking was tuned on
`tuning` alone. A conversation's lines are one of:

    home KEY | ADDRESS | DESCRIPTION
    DAY | SIGNAL, or agent | HOME | TEXT | LABEL
    ? QUESTION | THE LABELS OF THE MESSAGES THAT ANSWER IT

Each household also has all of `chatter`, which answers nothing. There, * is any other home.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path

from agents.advisor import actions as advisor
from agents.clock import Clock
from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.kinds import open_fleet
from tests.fakes import exports
from tests.harness import START, World

FOLDER = Path(__file__).with_name("conversations")
HELD_OUT = ("held-out-1", "held-out-2")
ASKED_ON_DAY = 200
OTHER_HOMES = 40
NEVER_DISCUSSED = (
    "What is the weather like tomorrow?",
    "Did we ever talk about solar panels?",
    "What did we say about the lighthouse?",
    "Which house had the tennis court?",
    "Who is our accountant?",
    "Is the soil good for roses?",
    "Why did we rule out the houseboat?",
    "What color should we paint the nursery?",
)


@dataclass
class Line:
    day: int
    type: str
    home: str
    text: str
    label: str = ""


@dataclass
class Conversation:
    homes: list[dict] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    questions: dict[str, list[str]] = field(default_factory=dict)


def cells(name):
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line]


def read(name):
    found = Conversation(homes=exports.for_sale(OTHER_HOMES + 6))
    others = [home["id"] for home in found.homes[:OTHER_HOMES]]
    named = iter(found.homes[OTHER_HOMES:])
    for first, *rest in cells(name):
        if first.startswith("home "):
            next(named).update(id=first.removeprefix("home "), address=rest[0], description=rest[1])
        elif first.startswith("? "):
            found.questions[first.removeprefix("? ")] = rest[0].split()
        else:
            found.lines.append(Line(int(first), *rest))
    for number, (type, home, text) in enumerate(cells("chatter")):
        found.lines.append(Line(4 + number // 3 * 12, type, home and others[number], text))
    found.lines.sort(key=lambda line: line.day)
    return found


async def live(world, conversation):
    """Send each line on its day, and return the event of each one that has a label."""
    await world.market(sold=0, for_sale=0)
    await world.load(conversation.homes)
    await world.advisor()
    labelled = {}
    for line in conversation.lines:
        world.fleet.clock.fixed = max(world.fleet.clock.fixed, START + timedelta(line.day))
        world.later(minutes=5)
        if line.type == "agent":
            await advisor.reply(world.caller, "a", line.text)
        else:
            await world.send("a", line.type, line.home or None, text=line.text or None)
        (last,) = await world.sql("a", "SELECT max(id) AS id FROM events")
        labelled[line.label] = last["id"]
        await world.beat("a", "react")
    world.fleet.clock.fixed = START + timedelta(ASKED_ON_DAY)
    await world.beat("a", "dream")
    return labelled


async def score(world, conversation, labelled):
    """Count the questions whose answer `search --events` finds, and those that `ask` quotes."""
    counts = Counter()
    texts = {line.label: line.text for line in conversation.lines}
    for question, labels in conversation.questions.items():
        right = {labelled[label] for label in labels}
        hits = [hit.id for hit in await wiki.search_events(world.caller, "a", question, 10)]
        answer = (await wiki.ask(world.caller, "a", question)).answer
        counts["questions"] += 1
        counts["first"] += bool(right.intersection(hits[:1]))
        counts["in the top three"] += bool(right.intersection(hits[:3]))
        counts["in the top ten"] += bool(right.intersection(hits))
        counts["quoted by ask"] += any(texts[label] in answer for label in labels)
    for question in NEVER_DISCUSSED:
        answer = (await wiki.ask(world.caller, "a", question)).answer
        counts["never discussed"] += 1
        counts["of which ask does not know"] += answer.startswith("I do not know")
    return counts


async def measure(names):
    ways = {"words": "false", "words and meaning": "true"}
    if not find_spec("fastembed"):
        print("The `semantic` extra is not installed, so this measures words alone.")
        del ways["words and meaning"]
    totals = {way: Counter() for way in ways}
    for name in names:
        conversation = read(name)
        with tempfile.TemporaryDirectory() as folder:
            async with open_fleet(Path(folder) / "home", clock=Clock(START)) as fleet:
                world = World(Caller(fleet, "benchmark"), Path(folder))
                world.configure("[search]\nsemantic = false")
                labelled = await live(world, conversation)
                for way, semantic in ways.items():
                    world.configure(f"[search]\nsemantic = {semantic}")
                    totals[way].update(await score(world, conversation, labelled))
    for way, counts in totals.items():
        print(f"{way}:", "; ".join(f"{name} {number}" for name, number in counts.items()))


if __name__ == "__main__":
    asyncio.run(measure(sys.argv[1:] or HELD_OUT))
