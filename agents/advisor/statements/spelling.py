"""Splitting a message into sentences, and spelling each in the one way that the grammar reads."""

import re
import unicodedata

_ABBREVIATION = r"\b(?:sq|approx|st|mt|mr|mrs|dr|vs|e\.g|i\.e|[a-z])\.$"
# These may end a sentence too, which the capital of the next word shows.
_UNIT = r"\b(?:ft|min|max|mo|mi|yrs?|br|ba|ac|ave|rd|blvd)\.$"
_BULLET = r"^\s*(?:[-*•]|\d{1,2}[.)])\s+"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(f"{_SMALL} {_TEENS}".split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_SCALES = {"k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "mil": 1e6, "million": 1e6}

# Applied in order, to lowercase text.
_WORDS = (
    (r"[’‘`]", "'"),
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|is|are|must|should|would)n'?t\b", r"\1 not"),
    (r"\blet'?s\b", "let us"),
    (r"\bi'?m\b", "i am"),
    (r"'re\b", " are"),
    (r"'d\b", " would"),
    (r"'ll\b", " will"),
    (r"'ve\b", " have"),
    (r"\b(it|that|budget)'s\b", r"\1 is"),
    (r"'", ""),
    (r"\b(?:bedr?o+ms?|berooms?|bedrms?|bderooms?)\b", "bedrooms"),
    (r"\b(?:bathr?o+ms?|bathrms?|bahtrooms?|batrooms?)\b", "bathrooms"),
    (r"\b(?:budjet|buget|budegt|bugdet)\b", "budget"),
    (r"\bw/o\b", "without"),
    (r"\bw/", "with "),
    (r"&", " and "),
    (r"\bh\.o\.a\b", "hoa"),
    (r"\b(?:sq\.? ?(?:ft|feet|foot)|square[ -](?:feet|foot|ft))\b|(?<![a-z])(?:sf|ft2)\b", " sqft"),
    (r"(?<=\d)sq\.? ?ft\b", " sqft"),
    (r"\b\d{1,3}(?:,\d{3})+(?![\d,]*\d)", lambda found: found[0].replace(",", "")),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<!\d)\.|\.(?!\d)|[!()]", " "),
    (r"(?<=[\dkm]) ?[-–] ?(?=\$?\d)", " to "),
    (r" [-–]+ |—|;", ","),
    (r"(?<=[a-z\d])-(?=[a-z])|(?<=[a-z])-(?=\d)", " "),
    (r"⁄", "/"),
    (r"≤", "<="),
    (r"≥", ">="),
    (r"(?<=\d)(?=[a-z])", " "),
    (r"([,:+$/]|[<>]=?|=)", r" \1 "),
    (r"\s+", " "),
)
_FIGURES = (
    (rf"\b({'|'.join(_NUMBERS)})\b", lambda found: str(_NUMBERS[found[1]])),
    (r"\b(?:a|1) hundred\b", "100"),
    (r"\b(\d\d?) hundred\b", r"\g<1>00"),
    (r"\b(\d+) (?:and a half|1 / 2)\b", r"\1.5"),
    (r"\b(?:a |1 )?(?:half|1 / 2)(?: of)?(?: an?)? (?=acre|mile|mil)", "0.5 "),
    (r"\b(?:a |1 )?(?:quarter|1 / 4)(?: of)?(?: an?)? (?=acre|mile|mil)", "0.25 "),
    (r"\b(?:a |1 )?(?:third|1 / 3)(?: of)?(?: an)? (?=acre)", "0.33 "),
    (r"\b(?:3 quarters|3 / 4)(?: of)?(?: an?)? (?=acre|mile|mil)", "0.75 "),
    (r"\ban? (?=(?:acre|mile|million|thousand)\b)", "1 "),
    (r"\b(\d{1,3}) (to|and) (\$ )?(\d{1,3}) k\b", r"\1 k \2 \4 k"),
    (r"\b(\d(?:\.\d+)?) (to|and) (\$ )?(\d(?:\.\d+)?) (m|mil|million)\b", r"\1 m \2 \4 m"),
    (
        rf"\b(\d{{1,9}}(?:\.\d+)?) ({'|'.join(_SCALES)})\b",
        lambda found: f"{float(found[1]) * _SCALES[found[2]]:.0f}",
    ),
)


def sentences(message: str) -> list[str]:
    """Split a message into its sentences, as they were written. A line ends one too."""
    found = []
    for line in message.splitlines():
        sentence = ""
        for word in re.sub(_BULLET, "", line).split():
            if _is_over(sentence, word):
                found.append(sentence)
                sentence = ""
            sentence = f"{sentence} {word}".lstrip()
        if sentence:
            found.append(sentence)
    return found


def _is_over(sentence: str, next_word: str) -> bool:
    last_word = sentence.rpartition(" ")[2].lower()
    if re.search(_ABBREVIATION, last_word):
        return False
    if re.search(_UNIT, last_word):
        return next_word[0].isupper()
    return last_word.endswith((".", "!", "?"))


def respell(sentence: str) -> str:
    """Put a sentence in lowercase, with contractions written out and every number in digits."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[½¼¾])", " ", sentence)).lower()
    for pattern, replacement in (*_WORDS, *_FIGURES):
        text = re.sub(pattern, replacement, text)
    return text.strip(" ,")
