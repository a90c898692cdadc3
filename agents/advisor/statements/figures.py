"""Phrases that hold a figure: "at least 3 beds", "HOA under $200", "built after 1990"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agents.advisor.statements.measures import OURS, SPEND, Measure, measures
from agents.advisor.statements.phrase import Phrase, either
from agents.board import fields
from agents.board.criteria import Criterion

LIMIT = "(?:limit|cap|ceiling|range|max(?:imum)?|min(?:imum)?|requirement|filter|restriction|rule)"
_BOUNDS = {
    "<=": "at (?:the )?most|up to|(?:a )?max(?:imum)?(?: of)?|within|<=|at or (?:under|below)"
    "|capped at|(?:with)?in the (?:last|past)",
    "<": "under|below|(?:less|fewer|smaller|lower|cheaper|closer) than|<",
    ">=": "at ?least|(?:a |at )?min(?:imum)?(?: of)?|>=|starting (?:at|from)",
    ">": "over|above|(?:more|bigger|larger|greater|higher|further|farther) than|>|exceed(?:ing)?",
    "=": "exactly|=",
}
_YEAR_BOUNDS = {
    "<": "before|(?:older|earlier) than|pre|prior to",
    ">=": "since",
    ">": "after|(?:newer|later) than|post",
}
_ENDINGS = {
    "<=": "(?:or|and) (?:less|fewer|under|below|lower|smaller|cheaper|closer)|max(?:imum)?|tops"
    "|at (?:the )?most",
    ">=": r"\+|plus|(?:or|and) (?:more|up|over|above|bigger|larger|higher)|(?:at )?min(?:imum)?"
    "|at least",
}
_YEAR_ENDINGS = {"<=": "or (?:older|earlier|before)", ">=": "(?:or|and) (?:newer|later|after)"}
_OPPOSITE = {"<": ">=", ">": "<="}
_NUMBER = r"\d{1,10}(?:\.\d{1,4})?"
_LEADING_LIMIT = "(?:max(?:imum)?|min(?:imum)?|top|upper)"
_CHANGE = (
    "(?:raise|raising|lower|lowering|set|change|changing|bump|increase|increasing|decrease|reduce"
    "|drop|cut|make|update|move|bring|up|cap|limit|keep|stretch|put)(?: up| down)?"
)
_ABLE = rf"(?:(?:we|i) )?(?:now )?(?:can(?: only| now)?(?= {SPEND})|have(?= .*\bbudget))"
_MUST = "(?:must|should|has to|have to|needs? to|can|to)"
_LINK = f"(?:of|:|at|to|is(?: now)?|{_MUST}(?: only)? (?:be|stay)|{_MUST}(?= not| never))"
_NOT = "(?:no|not|never)(?: (?:be|go|to))?"


def _any_bound(*tables: dict[str, str]) -> str:
    return either(*(words for table in tables for words in table.values()))


@lru_cache(maxsize=256)
def _pattern(measure: Measure) -> re.Pattern[str]:
    """Each part ends with a space, so the text is matched with one added."""
    bound = _any_bound(_BOUNDS, _YEAR_BOUNDS)
    ending = _any_bound(_ENDINGS, _YEAR_ENDINGS)
    return re.compile(
        rf"(?:(?P<change>{_CHANGE}|{_ABLE}) )?(?:{OURS} )?(?:new )?"
        rf"(?:(?:(?P<leading>{_LEADING_LIMIT}) )?(?P<name>{measure.names}) "
        rf"(?:(?P<limit>{LIMIT}) )?(?:(?:up |down )?(?:from (?:\$ )?{_NUMBER} )?"
        rf"(?P<link>{_LINK}) )?)?"
        rf"(?:(?P<no>{_NOT}) )?(?:(?P<bound>{bound}) |(?P<span>between|from) )?(?:an? )?"
        rf"(?P<dollars>\$ )?(?P<low>{_NUMBER}) "
        rf"(?:(?P<joint>to|and|or) (?:\$ )?(?P<high>{_NUMBER}) )?"
        rf"(?:(?P<ending>{ending}) )?(?:(?P<unit>{measure.units}) )?"
        rf"(?:(?P<after>{ending}|budget|range|price range) )?"
    )


def read(text: str, places: Sequence[str]) -> Phrase | None:
    """Read a phrase that is one figure, or a range, with what it measures."""
    if not re.search(r"\d", text):
        return None
    for measure in measures(places):
        parts = _pattern(measure).fullmatch(f"{text} ")
        if parts and _is_about(measure, parts) and (phrase := _phrase(measure, parts)):
            return phrase
    return None


def _is_about(measure: Measure, parts: re.Match[str]) -> bool:
    """Say whether the words leave no doubt that they set a limit on this field."""
    name = parts["name"]
    if parts["dollars"] and fields.field(measure.field).unit != "dollars":
        return False
    if parts["after"] in ("budget", "price range") and measure.field not in ("ask", "monthly"):
        return False
    if not _names_a_limit(parts):
        # "The HOA is under $200" describes a home, and "cut the price" is what a seller does.
        describes = (parts["link"] or "").startswith("is")
        is_a_cut = "price" in (name or "") and re.match("cut|drop|reduce", parts["change"] or "")
        if describes or is_a_cut or (parts["change"] and not name):
            return False
    if measure.field == "year_built" and not name:
        # "Before 2027" may be when they mean to buy.
        return bool(parts["unit"] or re.search("newer|older", parts[0]))
    unit = parts["unit"]
    has = {"either": name or unit, "name": name, "unit": unit, "both": name and unit}
    return bool(has.get(measure.needs, True))


def _names_a_limit(parts: re.Match[str]) -> bool:
    is_budget = re.search("budget|^(?:our|my) ", f"{parts['name']} {parts['after']}")
    return bool(is_budget or parts["limit"] or parts["leading"])


def _op(words: str | None, *tables: dict[str, str]) -> str | None:
    found = (
        op for table in tables for op, said in table.items() if re.fullmatch(said, words or "")
    )
    return next(found, None)


def _stated_ops(measure: Measure, parts: re.Match[str]) -> set[str | None]:
    """Find every comparison that the words state. None is one that this field cannot take."""
    is_year = measure.field == "year_built"
    bounds = (_BOUNDS, _YEAR_BOUNDS) if is_year else (_BOUNDS,)
    endings = (_ENDINGS, _YEAR_ENDINGS) if is_year else (_ENDINGS,)
    ops = set()
    if parts["bound"]:
        op = _op(parts["bound"], *bounds)
        ops.add(_OPPOSITE.get(op or "") if parts["no"] else op)
    elif parts["no"]:
        ops.add(None)
    for ending in (parts["ending"], parts["after"]):
        if ending and ending not in ("budget", "range", "price range"):
            ops.add(_op(ending, *endings))
    for word in (parts["leading"], parts["limit"], parts["change"]):
        if re.match("min", word or ""):
            ops.add(">=")
        elif re.match("max|top|upper|cap|ceiling|limit", word or "") and not parts["bound"]:
            ops.add("<=")
    return ops


def _value(measure: Measure, parts: re.Match[str], which: str) -> int | float | None:
    number = float(parts[which]) * measure.scale
    if measure.field == "ask" and _names_a_limit(parts) and 100 <= number < 1000:
        number *= 1000  # "our budget is 650"
    number = round(number, 4 if measure.field == "acres" else 2)
    if not measure.least <= number <= measure.most:
        return None
    return int(number) if number == int(number) else number


def _phrase(measure: Measure, parts: re.Match[str]) -> Phrase | None:
    low = _value(measure, parts, "low")
    ops = _stated_ops(measure, parts)
    if low is None or None in ops or len(ops) > 1:
        return None
    firm = bool(ops or parts["change"] or _names_a_limit(parts))
    if parts["high"]:
        return None if ops else _range(measure, parts, low, firm)
    if parts["span"]:
        return None
    op = next(iter(ops), None) or measure.plain or ("<=" if firm and measure.ways == "<" else None)
    if not op or (not ops and measure.field == "ask" and not (parts["name"] or parts["after"])):
        return None
    if measure.field == "floors" and not ops and low == 1:
        op = "<="
    if measure.field == "ask" and op == ">":
        firm = False  # "Over $600k!" is more often a complaint than a wish
    refused = _bound(measure, _OPPOSITE.get(op), low) if ops else ()
    return Phrase(_bound(measure, op, low), refused, firm)


def _range(measure: Measure, parts: re.Match[str], low: float, firm: bool) -> Phrase | None:
    high = _value(measure, parts, "high")
    between = parts["span"] == "between"
    if high is None or high <= low or (parts["joint"] == "and") != between:
        return None
    if parts["joint"] == "or" and high - low > 1:
        return None
    wanted = (*_bound(measure, ">=", low), *_bound(measure, "<=", high))
    return Phrase(wanted, firm=firm or between)


def _bound(measure: Measure, op: str | None, value: float) -> tuple[Criterion, ...]:
    if not op or (op == "=" and measure.ways != "<>") or op[0] not in f"={measure.ways}":
        return ()
    # Of bedrooms and years, "under" leaves the figure out. Of a budget or a fee, nobody means that.
    if measure.field not in ("beds", "baths", "floors", "garage", "fireplaces", "year_built"):
        op = {"<": "<=", ">": ">="}.get(op, op)
    return (Criterion(measure.field, op, value),)
