"""Reading the figures in a text, however they are written: $450k, "three bedrooms", June 20."""

import re
from dataclasses import dataclass, replace

MONEY = "$"
PERCENT = "%"
DATE = "date"  # its value is the month times 100, plus the day
HOUR = "hour of the day"
HOUSE_NUMBER = "house number"
MEASURES = {
    "bedroom": r"bed(?:room)?s?|bdr?m?s?|brs?",
    "bathroom": r"(?:full |half )?bath(?:room)?s?|ba",
    "sq ft": r"sq\.? ?f(?:ee|oo)?t|square[ -]f(?:ee|oo)t|sf",
    "acre": r"acres?|ac(?! (?:unit|zone|system|compressor|condenser))",
    "foot": r"feet|foot|ft",
    "mile": r"miles?|mi",
    "block": r"blocks?",
    "story": r"stor(?:e?ys?|ies)|floors?|levels?",
    "car": r"cars?|garages?",
    "offer": r"(?:other |competing |cash )?(?:offers?|bids?)",
    "rating": r"(?:out of |/)(?:10|ten)(?!\d| (?:\w+ )?(?:homes|sales|comps|listings))|stars?|rating",
    "minute": r"minutes?|mins?",
    "hour": r"hours?|hrs?",
    "day": r"days?",
    "week": r"weeks?",
    "month": r"months?",
    "year": r"years?|yrs?",
}
_UNITS = MEASURES | {
    MONEY: r"dollars|bucks|usd",
    PERCENT: r"percentage points?",
    HOUR: r"[ap]\.?m",
}
_SCALES = {
    "k": 1e3,
    "thousand": 1e3,
    "grand": 1e3,
    "m": 1e6,
    "mm": 1e6,
    "mil": 1e6,
    "million": 1e6,
    "billion": 1e9,
}
_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_BELOW_TWENTY.split())}
_WORDS |= {word: value * 10 for value, word in enumerate(_TENS.split(), 2)}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_FRACTIONS = {"half": 0.5, "1/2": 0.5, "½": 0.5, "quarter": 0.25, "1/4": 0.25, "¼": 0.25}
_FRACTIONS |= {"third": 1 / 3, "1/3": 1 / 3, "3/4": 0.75, "¾": 0.75, "a": 1, "an": 1}
_FRACTIONS |= {"three quarters": 0.75, "three-quarters": 0.75}
_FIGURE = re.compile(
    rf"""(?P<iso>\b\d{{4}}-\d\d-\d\d)T?
    | \b(?P<slashed>\d\d?/\d\d?/(?:\d{{4}}|\d\d))\b
    | \b(?P<month>{_MONTH})\.?\ (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![.,]\d|%|\ (?:homes|sales))
    | (?P<hour>\d\d?):\d\d(?::\d\d)?
    | (?<![\w'])['\u2019](?P<short_year>\d\d)(?![\d'\u2019])
    | (?P<dollar>\$\ ?)?
      (?: (?<![\w/])(?P<fraction>{"|".join(map(re.escape, _FRACTIONS))})(?:\ of)?(?:[ -]an?)?
              (?=[ -](?:acre|million|mile)\b)
        | (?:(?<![a-z\d.])|(?<=\dx))(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)
        | \b(?P<words>(?:a\ (?=hundred|thousand|dozen)|{_WORD})
              (?:(?:[ -]?(?:hundred|dozen)|[ -]?thousand(?=\ {_WORD}))(?:\ and(?=\ {_WORD}))?
                |(?<=ty|ed|nd)[ -]{_WORD})*) )
      (?P<and_a_half>[ -]and[ -]a[ -]half|\ ?½|\ 1/2)?
      (?:[ -]?(?P<scale>{"|".join(_SCALES)})\b | (?P<percent>\ ?%|\ per\ ?cent\b))?""",
    re.I | re.X,
)
_UNIT = re.compile(
    r"\+?[ -]?(?:(?:more|fewer|extra)\ )?(?:"
    + "|".join(f"({pattern})" for pattern in _UNITS.values())
    + r")(?![a-z])",
    re.I,
)
_STREET = re.compile(r" (?:[NSEW]\.? )?(?:[A-Z][A-Za-z]|\d+(?:st|nd|rd|th)\b)")
_RANGE = re.compile(r" ?[-\u2013\u2014] ?| to | or ")
_NAMED_MONTH = re.compile(rf"\b(?=(?-i:[A-Z]))(?:{_MONTH})\b", re.I)
_NUMBERING = re.compile(r"^\s*\d\d?[.)] ", re.M)
_STEP_BEFORE = re.compile(r"\b(?:by|another|extra|additional|add|up|down|stretch) (?:\w+ )?$")
_STEP_AFTER = re.compile(r" ?(?:more|less|higher|lower|extra|over|further|off)\b")
_CONTEXT_CHARS = 40


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    unit: str | None
    step: float  # what its last written digit counts: 100,000 in "$1.2M", and 1 in "$1,200,000"
    text: str
    before: str  # the words on each side, in lower case
    after: str
    at: int  # where it starts in its text
    is_in_range: bool = False

    @property
    def with_unit(self) -> str:
        unit = _UNIT.match(self.after) if self.unit in MEASURES else None
        return self.text + (unit[0] if unit else "")

    @property
    def is_year(self) -> bool:
        return self.unit is None and 1800 <= self.value <= 2100 and "," not in self.text

    @property
    def is_step(self) -> bool:
        """Say whether this is an amount to move by, as in "another 50k"."""
        if self.before.endswith(" to "):
            return False
        return bool(_STEP_BEFORE.search(self.before) or _STEP_AFTER.match(self.after))


def figures(text: str) -> list[Figure]:
    """Read each figure, in order. A date gives two: its day of the year, and its year."""
    found: list[Figure] = []
    end = 0
    for match in _FIGURE.finditer(text):
        new = _read(match)
        if found and _RANGE.fullmatch(text, end, match.start()):
            found[-1:] = _as_range(found[-1], new.pop(0))
        found += new
        end = match.end()
    return found


def stated(text: str) -> list[Figure]:
    """Read the figures that a writer vouches for: not the pronoun "one", nor a list's numbering."""
    found = figures(_NUMBERING.sub(lambda number: " " * len(number[0]), text))
    return [figure for figure in found if figure.text.lower() not in ("one", "a", "an", "zero")]


def months(text: str) -> set[int]:
    """Read the months that a text names or dates anything in, with January as 1."""
    named = {_month(name) for name in _NAMED_MONTH.findall(text)}
    return named | {int(one.value) // 100 for one in figures(text) if one.unit == DATE}


def _month(name: str) -> int:
    return _MONTHS.split().index(name[:3].casefold()) + 1


def _read(match: re.Match[str]) -> list[Figure]:
    text = match.string
    before = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()].lower()
    after = text[match.end() : match.end() + _CONTEXT_CHARS].lower()

    def figure(value: float, unit: str | None, step: float = 1) -> Figure:
        return Figure(value, unit, step, match[0], before, after, match.start())

    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return [figure(month * 100 + day, DATE), figure(year, None)]
    if match["slashed"]:
        month, day, year = map(int, match["slashed"].split("/"))
        return [figure(month * 100 + day, DATE), figure(_full_year(year), None)]
    if match["month"]:
        return [figure(_month(match["month"]) * 100 + int(match["day"]), DATE)]
    if match["hour"]:
        return [figure(int(match["hour"]) % 12, HOUR)]
    if match["short_year"]:
        return [figure(_full_year(int(match["short_year"])), None)]
    value, step = _amount(match)
    unit = _unit(match)
    return [figure(value % 12 if unit == HOUR else value, unit, step)]


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if year < 40 else 1900)


def _amount(match: re.Match[str]) -> tuple[float, float]:
    """Give a number's value, and what its last written digit counts."""
    if match["fraction"]:
        value = float(_FRACTIONS[match["fraction"].casefold()])
        step = 0.1
    elif match["digits"]:
        value = float(match["digits"].replace(",", "")[:30])
        step = 0.1 ** len(match["digits"].partition(".")[2])
    else:
        value = _spelled(match["words"].casefold())
        step = 1
    if match["and_a_half"]:
        value += 0.5
        step = 0.1
    scale = _SCALES[match["scale"].casefold()] if match["scale"] else 1
    return round(value * scale, 6), step * scale


def _spelled(words: str) -> float:
    thousands = 0
    rest = 0
    for word in re.findall(r"hundred|thousand|dozen|[a-z]+", words):
        if word == "thousand":
            thousands = (rest or 1) * 1000
            rest = 0
        elif word in ("hundred", "dozen"):
            rest = (rest or 1) * (100 if word == "hundred" else 12)
        else:
            rest += _WORDS.get(word, 0)
    return thousands + rest


def _unit(match: re.Match[str]) -> str | None:
    if match["dollar"]:
        return MONEY
    if match["percent"]:
        return PERCENT
    if (unit := _UNIT.match(match.string, match.end())) and unit.lastindex:
        return list(_UNITS)[unit.lastindex - 1]
    if match["scale"]:
        return MONEY
    is_plain = match["digits"] and match["digits"].isdecimal()
    return HOUSE_NUMBER if is_plain and _STREET.match(match.string, match.end()) else None


def _as_range(low: Figure, high: Figure) -> list[Figure]:
    """Share what a range writes once: "$850-900k", "3 or 4 bedrooms"."""
    if low.is_year or DATE in (low.unit, high.unit):
        return [low, high]
    scale = 1e6 if high.value >= 1e6 and low.value < 100 else 1e3
    if high.text[-1].isalpha() and high.value / 3 <= low.value * scale <= high.value:
        low = replace(low, value=low.value * scale, step=low.step * scale)
    if high.unit is None and low.unit == MONEY:
        high = replace(high, unit=MONEY)
    if low.before.endswith(("from ", "by ")):  # "cut from $725,000 to $695,000" is no range
        return [replace(low, unit=low.unit or high.unit), high]
    # The words around a range speak of both its ends: "about $350 to $400 more".
    low = replace(low, unit=low.unit or high.unit, after=high.after, is_in_range=True)
    return [low, replace(high, before=low.before, is_in_range=True)]
