"""Claims: lines of prose that cite events, and the quotes and numbers in them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from brain.wiki.links import without_code
from brain.wiki.text import escape, plain

CITATION = re.compile(r"(?<!\\)\[\^(\d{1,15})\](?!:)")
_QUOTE = re.compile(r'"([^"]+)"|(?<!\w)\'((?:[^\']|(?<=\w)\'(?=\w))+)\'(?!\w)')
_NUMBER = re.compile(
    r"\d{4}-\d\d-\d\d|(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:(?P<short>[km])\b|\s?(?P<long>thousand|grand|million)\b)?"
)
_SCALES = {"k": 1000, "thousand": 1000, "grand": 1000, "m": 10**6, "million": 10**6, None: 1}
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_SPELLED = {word: n for n, word in enumerate(_COUNTING.split(), 1)} | {"twice": 2, "dozen": 12}
_SPELLED |= {word: n * 10 for n, word in enumerate(_TENS.split(), 3)}
_IMPLIED = {
    "0.25": r"\bquarter\b|\b1/4\b|¼",
    "0.5": r"\bhalf\b|\b1/2\b|½",
    "1": r"(?<!half )(?<!of )\ban acre\b",
    "500000": r"\bhalf a million\b",
    "1000000": r"(?<!half )(?<!of )\ba million\b",
}
_STRAIGHT = str.maketrans("“”„«»‘’", '"""""\'\'')
_COMMON = (
    "a about an and any are as at be been but by can could did do does for from had has have here how i if in is it "
    "its me my no not of on or our should so than that the their them there these they this to was we were what when "
    "where which who why will with would you your"
)
STOPWORDS = frozenset(_COMMON.split())


def claim(text: str, events: Iterable[int], day: str | None = None) -> str:
    """A claim made of any text."""
    return f"- {day + ': ' if day else ''}{escape(text)} {cite(events)}"


def cite(events: Iterable[int]) -> str:
    return "".join(f"[^{event}]" for event in events)


def citations(markdown: str) -> list[int]:
    if "[^" not in markdown:
        return []
    return list(dict.fromkeys(int(event) for event in CITATION.findall(without_code(markdown))))


def claims_in(prose: str) -> list[str]:
    if "[^" not in prose:
        return []
    return [line.strip() for line in prose.split("\n") if citations(line)]


def comparable(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).casefold().split())


def quotes(text: str) -> set[str]:
    """Each quoted run of words. An ellipsis splits one in two."""
    quoted = (double or single for double, single in _QUOTE.findall(comparable(text)))
    return {part.strip(" .,;:!?") for quote in quoted for part in re.split(r"…|\.\.\.", quote)} - {
        ""
    }


def numbers(text: str) -> set[str]:
    """Each number and ISO date, spelled one way: `$450k` and `450,000` agree, and so do `three` and `3`."""
    text = comparable(text)
    found = {str(_SPELLED[word]) for word in re.findall(r"[a-z]+", text) if word in _SPELLED}
    for match in _NUMBER.finditer(text):
        if match["digits"]:
            value = (
                Decimal(match["digits"].replace(",", "")) * _SCALES[match["short"] or match["long"]]
            )
            found.add(f"{value.normalize():f}")
        else:
            found.add(match[0])
    return found


def implied_numbers(text: str) -> set[str]:
    """As `numbers`, and those that a reader would take from it: "half an acre" is 0.5, and a date has its year."""
    found = numbers(text)
    said = comparable(text)
    found |= {number[:4] for number in found if "-" in number}
    return found | {number for number, phrase in _IMPLIED.items() if re.search(phrase, said)}


def stated_numbers(text: str) -> set[str]:
    """As `numbers`, but "one" is taken for the pronoun that it usually is."""
    return numbers(re.sub(r"\bone\b", "", text, flags=re.I))


def words(markdown: str) -> set[str]:
    """The words that carry meaning, cut short so that their endings do not matter."""
    found = re.findall(r"[^\W_]+", plain(markdown).casefold())
    return {
        word if word.isdigit() else word.rstrip("s")[:6] for word in found if word not in STOPWORDS
    }


def alike(first: str, second: str) -> bool:
    ours = words(first)
    theirs = words(second)
    return len(ours & theirs) >= 0.8 * len(ours | theirs)
