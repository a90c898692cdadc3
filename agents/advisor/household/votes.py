"""Where a household stands on one home: each person's vote, its place on the shortlist, notes."""

from dataclasses import dataclass, field

from agents.advisor.household.signals import SignalDetails, shows_interest


@dataclass(frozen=True, slots=True)
class Act:
    """One thing that a household did, or that code or a model did on its word."""

    event: int  # the household's own event
    at: str
    type: str  # a signal's type, `limits`, or `dismiss`, which takes a card down
    listing: str | None
    details: SignalDetails
    author: str = "person"  # or code, or model


@dataclass(frozen=True, slots=True)
class Vote:
    person: str
    listing: str
    liked: bool
    event: int
    at: str
    reasons: tuple[str, ...] = ()  # names of fields
    text: str = ""


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    by: str
    at: str
    event: int
    model: bool = False  # a model wrote it, on their word


@dataclass
class Mark:
    votes: dict[str, Vote] = field(default_factory=dict)  # each person's latest thumb
    saves: dict[str, Vote] = field(default_factory=dict)  # by who saved it
    shelved: Act | None = None  # what put it on the shortlist, or last moved it there
    notes: list[Note] = field(default_factory=list)
    zeroed: bool = False
    looked: bool = False  # they gave it attention, so its briefing is theirs to read
    asked_about: bool = False
    dismissed: str | None = None  # why its card was taken down on their word
    first_at: str = ""
    at: str = ""  # when they last did more than look
    touched_at: str = ""
    latest: int = 0  # their last event on it, which holds the home as they then saw it

    @property
    def saved(self) -> bool:
        return self.shelved is not None

    @property
    def stage(self) -> str | None:
        return (self.shelved.details.stage or "to_view") if self.shelved else None

    @property
    def verdicts(self) -> list[Vote]:
        """Each person's thumb or, failing that, their save, which counts as liking it."""
        return list((self.saves | self.votes).values())

    @property
    def thumb(self) -> str | None:
        """Up if anyone's is, and down if every thumb is."""
        if not self.votes:
            return None
        return "up" if any(vote.liked for vote in self.votes.values()) else "down"

    @property
    def liked(self) -> bool | None:
        """Whether anyone likes it. None until someone has judged it."""
        return any(vote.liked for vote in self.verdicts) if self.verdicts else None

    @property
    def event(self) -> int:
        """The latest event behind `liked`."""
        return max((vote.event for vote in self.verdicts if vote.liked == self.liked), default=0)

    @property
    def reaction(self) -> str | None:
        """One word for the whole household: up, save or down."""
        return "save" if self.saved and self.thumb != "up" else self.thumb

    @property
    def ruled_out(self) -> bool:
        if self.dismissed or self.stage == "out":
            return True
        return self.liked is False and not self.saved

    @property
    def followed(self) -> bool:
        """Whether they did more than look, and have not ruled it out."""
        interest = self.liked or self.saved or self.zeroed or self.notes or self.asked_about
        return bool(interest) and not self.ruled_out

    def record(self, act: Act, listing: str, person: str) -> None:
        """Bring this up to date with their next act on the home."""
        details = act.details
        self.first_at = self.first_at or act.at
        self.touched_at = max(self.touched_at, act.at)
        if act.type != "view":
            self.at = max(self.at, act.at)
        if act.author == "person":
            self.latest = act.event
        self.looked = self.looked or shows_interest(act.type, details)
        self.zeroed = self.zeroed or act.type == "zero"
        self.asked_about = self.asked_about or bool(details.asks)

        text = details.words or ""
        if act.type == "dismiss":
            self.dismissed = text or "you ruled it out"
        elif text and not details.asks and act.type != "answer":
            self.notes.append(Note(text, person, act.at, act.event, act.author == "model"))
        if act.type in ("up", "save", "stage", "zero"):
            self.dismissed = None

        liked = act.type != "down"
        vote = Vote(person, listing, liked, act.event, act.at, details.reasons or (), text)
        if act.type in ("up", "down"):
            self.votes[person] = vote
        if act.type == "save":
            self._save(act, vote)
        elif act.type == "stage":
            self.shelved = act
        elif act.type == "unsave":
            self.saves.clear()
            self.shelved = None
        elif act.type == "down" and person in self.saves:
            del self.saves[person]
            # A pass takes back that person's own save, unless the home has been given a stage.
            if not self.saves and self.shelved and not self.shelved.details.stage:
                self.shelved = None

    def _save(self, act: Act, vote: Vote) -> None:
        if self.stage in (None, "out"):
            self.shelved = act
        if act.author != "person":
            return  # a model's save is no evidence of their taste
        self.saves[vote.person] = vote
        if vote.person in self.votes and not self.votes[vote.person].liked:
            del self.votes[vote.person]
