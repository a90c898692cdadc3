"""How a board's cards, briefings and messages look."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from agents.board.phrases import against_comps
from console.tui.commands import Keymap
from console.tui.figures import gauge, price
from console.tui.layout import BLANK, Block, Item, bullet, prose, section
from console.tui.live import Live
from console.tui.text import ACCENT, BAD, DREAM, GOOD, MUTED, WARN, columns, fit, say, web

Body = Mapping[str, Any]
_THUMBS = {"up": ("▲ liked", GOOD), "down": ("▼ passed", BAD)}


def marks(card: Body, briefed: bool, width: int = 80) -> Text:
    found = [
        _THUMBS.get(card.get("reaction") or ""),
        card.get("saved") and ("★ saved", WARN),
        ("◆ briefed", DREAM) if briefed else card.get("zeroed") and ("◇ digging", DREAM),
    ]
    shown = [say(mark) for mark in found if mark]
    if sum(mark.cell_len + 1 for mark in shown) > width + 1:
        shown[1:] = [mark[:1] for mark in shown[1:]]
    if not shown and "question" in card:
        return say(("● new", ACCENT))
    return Text(" ").join(shown) or say((card.get("status", "").replace("_", " "), MUTED))


def row(card: Body, briefed: bool, width: int) -> list[Text]:
    title = (card["title"], MUTED if card.get("reaction") == "down" else "bold")
    return [
        fit(title, width),
        columns(width, (price(card["ask"]), 10), (marks(card, briefed, width - 11), 0)),
    ]


def factors(found: Sequence[Body]) -> list[Block]:
    most = max((abs(factor["dollars"]) for factor in found), default=0) or 1
    blocks: list[Block] = []
    for factor in found:
        dollars = factor["dollars"]
        sign, colour = ("+", GOOD) if dollars >= 0 else ("−", BAD)
        bar = fit(("━" * max(round(abs(dollars) / most * 6), 1), colour), 7)
        blocks.append(
            Item(
                say(fit((f"{sign}${abs(dollars):,}", colour), 9, right=True), " ", bar),
                say(factor["label"]),
            )
        )
    return blocks


def briefing(found: Body) -> list[Block]:
    blocks = [*section("Briefing"), *prose(found["verdict"])]
    if found["valueFactors"]:
        blocks += [BLANK, *factors(found["valueFactors"])]
    return [*blocks, *section("In depth"), *prose(found["deepDive"])]


def page(card: Body, brief: Body | None, keys: Keymap, *, may_act: bool) -> list[Block]:
    blocks: list[Block] = [say((card["title"], f"bold {DREAM}")), marks(card, bool(brief))]
    blocks += [web(card["url"])] if card["url"] else []
    blocks += [
        BLANK,
        *prose(card["body"].removeprefix(card["title"]).replace(f"<{card['url']}>", "")),
    ]
    if card.get("estimate") and not brief:
        against = against_comps(
            *(card[name] for name in ("ask", "estimate", "low", "high", "comps"))
        )
        blocks += [*section("Price against comps"), say(against)]
    if "question" in card:
        blocks += [
            *section("A question for you"),
            say((card["question"], "bold")),
            *map(bullet, card["choices"]),
        ]
        blocks += [say(("You said: ", "bold"), card["answer"])] if card["answer"] else []
        blocks += [say((f"Press {keys['answer']} to answer.", MUTED))] if may_act else []
    if brief:
        blocks += briefing(brief)
    elif card.get("zeroed") or card.get("saved"):
        blocks += [
            *section("Briefing"),
            say(("The market has been asked. It will show here.", MUTED)),
        ]
    elif may_act:
        blocks += [
            *section("Briefing"),
            say((f"Press {keys['zero']} to have the market dig deeper.", MUTED)),
        ]
    return blocks


def chat(live: Live, messages: Sequence[Body], buyer: str) -> list[Block]:
    blocks: list[Block] = []
    for message in messages:
        who, colour = ("Advisor", DREAM) if message["from"] == "advisor" else (buyer, ACCENT)
        blocks += [BLANK, say((who, f"bold {colour}"), (f"  {live.when(message['at'])}", MUTED))]
        blocks += [Item(say(("▎ ", colour)), say(line)) for line in message["text"].split("\n")]
    return blocks[1:]


def learning(items: Sequence[Body]) -> list[Block]:
    blocks: list[Block] = []
    for item in sorted(items, key=lambda item: -item["confidence"]):
        answer = (item["answer"], GOOD) if item["answer"] else ("Not known yet.", MUTED)
        blocks += [
            Item(say(gauge(item["confidence"], 5), " "), say(item["prompt"])),
            Item(say(" " * 6), say(answer)),
        ]
    return blocks
