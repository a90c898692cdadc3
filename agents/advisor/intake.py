"""Checking signals as they arrive, and making each an event."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from agents.advisor import mentions, statements
from agents.advisor.homes import card_rows
from agents.advisor.household import questions, signals
from agents.advisor.household.signals import Signal
from agents.advisor.learning import beliefs
from agents.advisor.situation import Situation
from agents.board import fields
from agents.board.entry import Entry
from agents.clock import parse_time, real_now, stamp
from agents.errors import BadInput, NotFound
from brain import events, yearnings
from brain.events import Event
from brain.wiki.text import clip, one_line, printable
from brain.yearnings import Yearning

MAX_SIGNALS = 100_000
MAX_NAME_CHARS = 40
MAX_PEOPLE = 12
MAX_LISTING_CHARS = 2000
_TAKES_REASONS = ("up", "down", "save")
_NEEDS_TEXT = ("say", "answer", "note", "stage", "wrong")


class BadSignal(BadInput):
    def __init__(self, position: int, error: BadInput) -> None:
        super().__init__(str(error))
        self.position = position  # in the list that was sent, from 0


def homes_named(sent: Sequence[Signal]) -> set[str] | None:
    """List the homes that these signals name. None means that their words may name any."""
    if any(one.type == "say" and not one.listing for one in sent):
        return None
    return {printable(one.listing)[:MAX_LISTING_CHARS] for one in sent if one.listing}


async def to_events(now: Situation, sent: Sequence[Signal]) -> list[Event]:
    """Check every signal, and raise BadSignal for the first that is wrong."""
    if len(sent) > MAX_SIGNALS:
        raise BadInput(f"Send {MAX_SIGNALS:,} signals at a time at most.")
    known = {yearning.key: yearning for yearning in await yearnings.stored(now.draft.brain)}
    checker = _Checker(now, known, {name.casefold(): name for name in now.household.people})
    found = []
    for position, signal in enumerate(sent):
        try:
            found.append(await checker.event(signal))
        except BadInput as error:
            raise BadSignal(position, error) from None
    return found


def checked_name(name: str | None) -> str | None:
    """Tidy a person's name. No name, like "household", means the household as a whole."""
    tidy = one_line(name or "")
    if len(tidy) > MAX_NAME_CHARS:
        raise BadInput(f"A name has {MAX_NAME_CHARS} characters at most, not {len(tidy):,}.")
    if tidy.casefold() in ("operator", "advisor"):
        raise BadInput(f"{tidy!r} is not the name of someone in the household.")
    return tidy if tidy.casefold() not in ("", signals.HOUSEHOLD) else None


def _stage(text: str) -> str:
    stage = text.lower().replace(" ", "_").replace("-", "_")
    if stage not in signals.STAGES:
        raise BadInput(
            f"{clip(text, 40)!r} is not a stage. The stages: {', '.join(signals.STAGES)}."
        )
    return stage


@dataclass
class _Checker:
    now: Situation
    yearnings: Mapping[str, Yearning]
    people: dict[str, str]
    homes: dict[str, Entry] = field(default_factory=dict)  # by the name that each was given as

    async def event(self, signal: Signal) -> Event:
        if signal.type not in signals.TYPES:
            types = ", ".join(signals.TYPES)
            raise BadInput(f"{signal.type[:40]!r} is not a type of signal. The types: {types}.")
        text = signals.checked_text(signal.text)
        home = await self._home(signal, text)
        yearning = await self._question(signal, home, text)
        if not text and signal.type in _NEEDS_TEXT:
            example = f": one of {', '.join(signals.STAGES)}" if signal.type == "stage" else ""
            raise BadInput(f"{signal.type} needs some text{example}.")
        if signal.type == "wrong":
            await beliefs.check_key(self.now.draft, self.now.household, text)
        tidy = replace(
            signal,
            text=_stage(text) if signal.type == "stage" else text,
            by=self._person(signal.by),
            reasons=self._reasons(signal, text),
        )
        taken_back = await self._taken_back(signal)
        return signals.to_event(tidy, self._time(signal), home, yearning, taken_back)

    async def _home(self, signal: Signal, text: str) -> Entry | None:
        if signal.type in ("retract", "wrong"):
            return None
        if name := signal.listing:
            if len(name) > MAX_LISTING_CHARS:
                raise BadInput(f"A listing has {MAX_LISTING_CHARS:,} characters at most.")
            if name not in self.homes:
                self.homes[name] = await self.now.find(name)
            return self.homes[name]
        if signal.type in signals.ABOUT_A_HOME:
            raise BadInput(f"{signal.type} needs a listing: its id, address or URL.")
        if signal.type == "say":
            named = await mentions.homes_in(self.now, text)
            return named[0] if len(named) == 1 else None
        return None

    async def _question(self, signal: Signal, home: Entry | None, text: str) -> Yearning | None:
        if signal.yearning and signal.yearning not in self.yearnings:
            known = ", ".join(self.yearnings)
            raise NotFound(
                f"There is no yearning {signal.yearning[:40]!r}. Those that exist: {known}."
            )
        if signal.type != "answer":
            return None
        key = signal.yearning
        if home and not key:
            rows = await card_rows.get(self.now.draft, [home.listing])
            key = rows[home.listing].yearning if rows else None
        if not key or key not in self.yearnings:
            raise BadInput("An answer needs its question: give the card's listing, or a yearning.")
        question = questions.of(self.yearnings[key])
        if re.fullmatch("[0-9]", text) and not questions.choice(question, text):
            raise BadInput(f"There is no choice {text}. That question has {len(question.choices)}.")
        return self.yearnings[key]

    def _person(self, name: str | None) -> str | None:
        if not (tidy := checked_name(name)):
            return None
        if tidy.casefold() not in self.people and len(self.people) >= MAX_PEOPLE:
            names = ", ".join(self.people.values())
            raise BadInput(f"A household has {MAX_PEOPLE} people at most. This one has {names}.")
        return self.people.setdefault(tidy.casefold(), tidy)

    def _reasons(self, signal: Signal, text: str) -> tuple[str, ...]:
        if signal.type == "down" and text and not signal.reasons:
            return statements.reasons_in(text, [place.name for place in self.now.viewpoint.places])
        if signal.reasons and signal.type not in _TAKES_REASONS:
            raise BadInput(f"Reasons go with {', '.join(_TAKES_REASONS)}, not with {signal.type}.")
        names = (fields.known_field(name, self.now.viewpoint).name for name in signal.reasons)
        return tuple(dict.fromkeys(names))

    def _time(self, signal: Signal) -> str:
        at = stamp(parse_time(signal.at) if signal.at else self.now.now)
        if at > stamp(real_now() + timedelta(minutes=5)):  # a sender's clock may be a little fast
            raise BadInput(f"The time {at} is in the future.")
        return at

    async def _taken_back(self, signal: Signal) -> Event | None:
        if signal.type != "retract":
            if signal.event is not None:
                raise BadInput(f"An event goes with retract, not with {signal.type}.")
            return None
        if signal.event is None:
            raise BadInput("retract needs the number of the event to take back.")
        found = {}
        if 0 < signal.event < 2**53:
            found = await events.by_id(self.now.draft.brain, [signal.event])
        event = found.get(signal.event)
        if not event or event.origin != signals.BUYER:
            raise NotFound(f"Event {signal.event} is not something that this household sent.")
        return event
