"""What a household is looking for: its criteria, places and financing, and changes to them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import date

from agents.board import criteria, fields
from agents.board.criteria import Criterion
from agents.board.fields import Viewpoint
from agents.board.financing import Financing
from agents.board.places import Place
from connectors.records import MortgageRate

PLACE = "place:"
# How each term of financing is said, and its name once it is dropped.
TERMS = {
    "down": ("Down payment of {}", "down payment"),
    "rate": ("Interest rate of {}%", "interest rate"),
    "years": ("Loan over {} years", "length of the loan"),
    "tax_rate": ("Property tax of {}% a year", "property tax"),
    "insurance": ("Insurance of ${} a year", "insurance"),
    "mortgage_insurance": ("Mortgage insurance of {}% of the loan a year", "mortgage insurance"),
}


@dataclass(frozen=True, slots=True)
class Change:
    """One change to a search. Its drops come first.

    A drop is a field (`hoa`), one criterion (`type!=condo`), a must's bound (`ask<=`),
    a place (`place:work`) or a term of financing (`down`).
    """

    add: tuple[Criterion, ...] = ()
    drop: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    financing: Financing = Financing()  # noqa: RUF009 - it is frozen

    def __bool__(self) -> bool:
        return self != Change()


@dataclass(frozen=True)
class Search:
    criteria: tuple[Criterion, ...] = ()
    places: tuple[Place, ...] = ()
    financing: Financing = Financing()  # noqa: RUF009 - it is frozen
    # The event behind each criterion, place and term, and behind the last change to each field.
    events: Mapping[Criterion | Place | str, int] = field(default_factory=dict)

    @property
    def musts(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.must]

    @property
    def preferences(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if not criterion.must]

    @property
    def budget(self) -> Criterion | None:
        return next((must for must in self.musts if is_budget(must)), None)

    def viewpoint(self, today: date, market_rate: MortgageRate | None = None) -> Viewpoint:
        return Viewpoint(today, self.places, self.financing, market_rate)

    def after(self, change: Change, event: int = 0) -> "Search":
        """Return the search as this change leaves it."""
        dropped = {name.casefold() for name in change.drop}
        standing = [old for old in self.criteria if dropped.isdisjoint(drop_names(old))]
        for new in change.add:
            standing = criteria.added(standing, new)

        replaced = dropped | {PLACE + place.name.casefold() for place in change.places}
        kept = [old for old in self.places if PLACE + old.name.casefold() not in replaced]

        terms = [name for name in TERMS if name in dropped or name in typed_terms(change.financing)]
        figures = {name: getattr(change.financing, name) for name in terms}
        if "down" in terms:
            figures["down_percent"] = change.financing.down_percent

        differing = set(standing) ^ set(self.criteria)
        touched: list[Criterion | Place | str] = [*differing, *change.add, *change.places, *terms]
        touched += [criterion.field for criterion in (*differing, *change.add)]
        return Search(
            tuple(standing),
            (*kept, *change.places),
            replace(self.financing, **figures),
            {**self.events, **dict.fromkeys(touched, event)},
        )


def is_budget(criterion: Criterion) -> bool:
    return criterion.must and criterion.field == "ask" and criterion.op.startswith("<")


def stated_terms(financing: Financing) -> dict[str, float]:
    """Give the figure of each term that is stated. That of `down` may be a percent."""
    figures = asdict(financing)
    if (percent := figures.pop("down_percent")) is not None:
        figures["down"] = percent
    return {name: value for name, value in figures.items() if value is not None}


def typed_terms(financing: Financing) -> dict[str, str]:
    """Spell each term that is stated as it would be typed."""
    typed = {name: f"{value:,.11g}" for name, value in stated_terms(financing).items()}
    if financing.has_down:
        typed["down"] = ("${}" if financing.down_percent is None else "{}%").format(typed["down"])
    return typed


def drop_names(criterion: Criterion) -> set[str]:
    """List each drop that removes this criterion."""
    names = {criterion.field, str(criterion)}
    if criterion.must and criterion.op[0] in "<>":
        names.add(f"{criterion.field}{criterion.op[0]}=")
    if criterion.field.startswith(fields.MILES):
        names.add(PLACE + criterion.field.removeprefix(fields.MILES))
    return {name.casefold() for name in names}


def describe_criterion(criterion: Criterion) -> str:
    said = criteria.describe(criterion)
    return said if criterion.must else f"{said} (preferred)"


def describe_place(place: Place) -> str:
    where = place.address or f"{place.lat}, {place.lon}"
    how = f" (I sent the address, and nothing else, to the {place.found_by})"
    return f"{fields.capitalized(place.name)} is at {where}{how if place.found_by else ''}"


def describe_terms(financing: Financing) -> dict[str, str]:
    return {name: TERMS[name][0].format(typed) for name, typed in typed_terms(financing).items()}


def _describe_drop(name: str) -> str:
    if name in TERMS:
        return f"The {TERMS[name][1]} is assumed again"
    if name.startswith(PLACE):
        return f"Forgot the place {name.removeprefix(PLACE)}"
    if name == "ask<=":
        return "No limit on budget"
    bare = name.removesuffix("<=").removesuffix(">=")
    if any(sign in bare for sign in "<>=~"):
        return f"Dropped: {criteria.describe(criteria.parse(name))}"
    return f"No limit on {fields.lowered(fields.field(bare).label)}"


def describe(change: Change) -> str:
    """Say a change in one sentence, such as "Budget up to $450,000; At least 3 bedrooms."."""
    replaced = {criterion.field for criterion in change.add}
    parts = [
        *(_describe_drop(name) for name in change.drop if name not in replaced),
        *map(describe_place, change.places),
        *map(describe_criterion, change.add),
        *describe_terms(change.financing).values(),
    ]
    return "; ".join(parts) + "."
