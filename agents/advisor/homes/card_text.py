"""What a card says of a home, as plain sentences."""

from dataclasses import asdict
from datetime import date, datetime

from agents.advisor.household import signals
from agents.advisor.household.search import Search, is_budget
from agents.advisor.household.votes import Mark, Note
from agents.board import asking, criteria, fields, phrases
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.financing import cash_to_close, left_out, monthly_cost
from agents.board.phrases import day_in_words, money
from brain.wiki.text import count, listed
from connectors.records import OpenHouse


def headline(home: Entry, was_ask: int | None) -> str:
    """Say the ask and how it has moved, such as "$645,000 in Uptown, cut from $711,000"."""
    area = f" in {home.area}" if home.area else ""
    if not home.ask:
        return f"No asking price,{area}".removesuffix(",")
    return money(home.ask) + area + _price_change(home, was_ask)


def _price_change(home: Entry, was_ask: int | None) -> str:
    if home.ask and home.original_ask and home.original_ask > home.ask:
        return f", cut from {money(home.original_ask)}"
    if not home.ask or not was_ask or was_ask == home.ask or not home.has_asked(was_ask):
        return ""
    return f", {'cut' if home.ask < was_ask else 'raised'} from {money(was_ask)}"


def outline(home: Entry) -> str:
    return phrases.outline(asdict(home))


def cost(home: Entry, viewpoint: Viewpoint) -> str | None:
    found = monthly_cost(home, viewpoint.financing, viewpoint.market_rate)
    if not found:
        return f"HOA fee of {money(home.hoa)} a month." if home.hoa else None
    parts = f"{money(found.loan)} loan, {money(found.tax)} tax, {money(found.insurance)} insurance"
    if found.mortgage_insurance:
        parts += f", {money(found.mortgage_insurance)} mortgage insurance"
    if found.hoa:
        parts += f", {money(found.hoa)} HOA fee"
    else:
        parts += "; HOA fee not stated" if found.hoa is None else "; no HOA fee"
    assumed = f" Assumed: {', '.join(found.assumed)}." if found.assumed else ""
    total = f"About {money(found.total)} a month ({parts}).{assumed}"
    return " ".join(filter(None, [total, left_out(home)]))


def cash(home: Entry, viewpoint: Viewpoint) -> str | None:
    found = cash_to_close(home, viewpoint.financing)
    return f"About {money(found.total)} in cash to close. {found.basis}" if found else None


def distances(home: Entry, viewpoint: Viewpoint) -> str | None:
    parts = []
    for place in viewpoint.places:
        field = fields.distance(place.name)
        if (miles := field.read(home, viewpoint)) is not None:
            parts.append(f"{field.show(miles)} to {place.name}")
    return f"{', '.join(parts)}, in a straight line." if parts else None


def time_listed(home: Entry, viewpoint: Viewpoint) -> str | None:
    days = fields.days_listed(home, viewpoint)
    if days is None or not home.listed_on:
        return None
    since = day_in_words(home.listed_on, viewpoint.today)
    return f"Listed for {count(days, 'day')}, since {since}." if days else f"Listed on {since}."


def upcoming(home: Entry, today: date) -> tuple[OpenHouse, ...]:
    if home.status not in ("for_sale", "unconfirmed"):
        return ()
    return tuple(times for times in home.open_houses if times.starts >= today.isoformat())


def _clock(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def open_house(times: OpenHouse) -> str:
    """Say when, such as "Saturday, October 8, 11 AM to 1 PM"."""
    starts = datetime.fromisoformat(times.starts)
    day = f"{starts:%A, %B} {starts.day}"
    if not starts.hour:
        return day
    until = f" to {_clock(datetime.fromisoformat(times.ends))}" if times.ends else ""
    return f"{day}, {_clock(starts)}{until}"


def closing_price(home: Entry) -> int | None:
    """Give the price of the sale that ended this listing, and never that of an earlier one."""
    on_market_since = home.listed_on or (home.asks[0][0] if home.asks else "")
    is_earlier = home.seen_on != home.sold_on and (home.sold_on or "") < on_market_since
    return home.sold_price if home.status == "sold" and not is_earlier else None


def sale(home: Entry, today: date) -> str:
    price = closing_price(home)
    if not price:
        return "sold, for a price that is not known yet"
    when = f" on {day_in_words(home.sold_on, today)}" if home.sold_on else ""
    asked = f", against an ask of {money(home.ask)}" if home.ask else ""
    return f"sold for {money(price)}{when}{asked}"


def status(home: Entry, today: date) -> str | None:
    """Say anything about its status but that it is for sale."""
    if home.status == "sold":
        return f"It {sale(home, today)}."
    if home.status == "pending":
        return "It is under contract."
    if home.status == "off_market":
        return "It is off the market."
    if home.missing_from:
        return f"Not in the file of {day_in_words(home.missing_from, today)}, so it may be gone."
    if home.status == "unconfirmed":
        seen = f"since {day_in_words(home.seen_on, today)}" if home.seen_on else "lately"
        return f"Unconfirmed: it has not been seen for sale {seen}, so it may be gone."
    if signals.is_own(home.listing):
        return "You added this home yourself, so its figures are the ones that you gave."
    return None


def facts(home: Entry, viewpoint: Viewpoint) -> list[str]:
    """List the lines that follow the price."""
    open_houses = "; ".join(map(open_house, upcoming(home, viewpoint.today)[:3]))
    lines = [
        outline(home),
        cost(home, viewpoint),
        distances(home, viewpoint),
        open_houses and f"Open house: {open_houses}.",
        status(home, viewpoint.today),
    ]
    return [line for line in lines if line]


def _against_budget(ask: int, budget: float) -> str:
    if ask == budget:
        return "Right at your budget"
    return f"{money(abs(budget - ask))} {'under' if ask < budget else 'over'} your budget"


def _own_value(criterion: Criterion, home: Entry, viewpoint: Viewpoint) -> str:
    """Say what this home has, of what the criterion is about."""
    field = fields.field(criterion.field)
    if field.unit == "text":
        has = criteria.mentions(home.description or "", str(criterion.value))
        return criteria.describe(Criterion("text", "~" if has else "!~", criterion.value))
    return field.say(field.read(home, viewpoint))


def against_search(
    home: Entry, search: Search, viewpoint: Viewpoint
) -> tuple[list[str], list[str]]:
    """Say which of their criteria a home meets, and each one that it misses or does not state."""
    fits: list[str] = []
    misfits: list[str] = []
    musts_met = []
    unstated = []
    for criterion in search.criteria:
        met = criteria.check(criterion, home, viewpoint)
        has = _own_value(criterion, home, viewpoint)
        wanted = fields.lowered(criteria.describe(criterion))
        if is_budget(criterion) and home.ask and isinstance(criterion.value, int | float):
            (fits if met else misfits).append(_against_budget(home.ask, criterion.value))
        elif met is None:
            unstated.append(fields.lowered(fields.field(criterion.field).label))
        elif not met:
            misfits.append(f"{has} (your {'must' if criterion.must else 'preference'}: {wanted})")
        elif not criterion.must:
            fits.append(f"{has}, as you prefer")
        elif criterion.op != "!=":
            musts_met.append(fields.lowered(has))
    if musts_met:
        fits.append(f"Within your musts: {', '.join(dict.fromkeys(musts_met))}")
    if unstated:
        labels = listed(list(dict.fromkeys(unstated)))
        misfits.append(f"{fields.capitalized(labels)} {fields.NOT_STATED}")
    return fits, misfits


def prices(home: Entry) -> str:
    if signals.is_own(home.listing):
        return "No estimate: the market does not list this home."
    if home.status == "sold" and not home.estimate:
        return "No estimate, since it has sold."
    return asking.prices(home)


def who(person: str) -> str:
    return "You" if person == signals.HOUSEHOLD else person


def votes(mark: Mark) -> list[tuple[str, int]]:
    """Say each person's vote and the home's stage, each with its event."""
    lines = []
    for vote in mark.votes.values():
        reasons = ", ".join(fields.lowered(fields.field(name).label) for name in vote.reasons)
        because = f" ({reasons})" if reasons else ""
        lines.append(
            (f"{who(vote.person)}: thumbs {'up' if vote.liked else 'down'}{because}", vote.event)
        )
    for save in mark.saves.values():
        if save.person != signals.HOUSEHOLD:
            lines.append((f"{save.person}: saved it", save.event))
    if mark.shelved and mark.stage:
        lines.append(
            (f"On your shortlist: {signals.STAGES[mark.stage].lower()}", mark.shelved.event)
        )
    return lines


def note(written: Note, today: date) -> str:
    day = day_in_words(written.at, today)
    if written.model:
        return f"{day}: {written.text} (Written by a model.)"
    return f"{who(written.by)}, {day}: “{written.text}”"
