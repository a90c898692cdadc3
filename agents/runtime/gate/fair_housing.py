"""Finding words that describe or choose a place by who lives there.

The Fair Housing Act protects race, color, religion, national origin, sex, disability and family
make-up. The same words also name paint, styles, streets and a household's own needs. So each
pattern wants them beside words for people or for places.
"""

import re
from collections.abc import Iterator

from agents.runtime.gate.phrases import any_of, sentences
from agents.runtime.gate.resident_words import (
    GROUP,
    HOMELAND,
    HOUSEHOLDS,
    IDENTITY,
    PEOPLE,
    PLACE,
    THING,
    WHERE,
)

_MOSTLY = any_of(
    r"""mostly, mainly, predominantly, predominately, primarily, largely, heavily, overwhelmingly,
    majority, solidly, strongly, entirely, exclusively, increasingly, historically, traditionally,
    all, very, too, more, less, most, least, quite, pretty, fairly, skews?, leans?, turning,
    becoming, getting, percent"""
)
_MANY = any_of(
    """lots of, a lot of, plenty of, full of, filled with, packed with, tons of, loads of, many,
    few, fewer, fewest, more, most, mostly, mainly, largely, predominantly, primarily, all, only,
    no, not many, hardly any, other, popular (?:with|among), favou?red by, dominated by, home to,
    attracts?, draws?, (?:share|number|concentration|percentage|mix) of, percent, skews? towards?,
    (?:neighbou?rs|residents|owners|households) (?:\\w+ )?(?:are|have|tend to be), without,
    away from, surrounded by, among, caters? to, geared towards?"""
)
_KIND_OF = r"(?:(?:young|younger|older|small|little|other|large|big|noisy|school-age\w*) ){0,2}"
_CLASS = r"(?:,? (?:and|or|\w+[ -]class|\w+[ -]income|affluent|young|older|quiet|majority|only))*"
_ENDS = r"(?= ?(?:[.,;:!?)\"]|$)| (?:and|or|but|than|now|with|so|which|these|in|on|for|there|since|over|\w+ly)\b)"

_ALWAYS = re.compile(
    "|".join(
        [
            rf"{IDENTITY}(?:(?:,| and| or|/) ?{IDENTITY})*{_CLASS}[ -](?:{PEOPLE}|{PLACE})",
            rf"{GROUP}(?! (?:and|or) gr[ae]ys)",
            any_of(
                r"""(?:people|families|folks|neighbou?rs|buyers|others) (?:just |more )?like
                (?:you|us|yours|ours|yourselves|ourselves|them)(?! to (?!live|buy)),
                (?:your|our|their) (?:own kind|(?:own )?(?:kind|sort|type) of (?:people|folks|
                neighbou?rs|crowd)|own people),
                (?:right|wrong|better|certain) (?:kind|sort|type|class) of (?:people|neighbou?rs|
                families|residents),
                (?:look|looks|pray|worship) like (?:you|us),
                (?:shares?|of) (?:your|our|their) (?:own |same )?(?:faith|religion|race|ethnicity|
                heritage|background|culture),
                demographics?, racially, ethnically, multicultural,
                (?:racial|ethnic|religious|cultural) (?:makeup|make up|mix|composition|profile|
                balance|diversity|breakdown|character),
                ghetto, barrio, white flight, group homes?, halfway houses?,
                sober (?:living )?ho\w+, section 8, bible belt, (?:kid|family|retiree) central,
                hijabs, headscarves, turbans, yarmulkes, native (?:\w+ )?speakers,
                (?:first|second|third) generation (?:americans?|immigrants?|families|residents),
                melting pot, in the minority, (?:neighbou?rhood|area) in transition,
                (?:different|bad|wrong|rougher|certain|undesirable) (?:element|crowd),
                (?:people|families|neighbou?rs|folks) (?:from|of) (?:your|our) (?:own
                )?(?:community|country|part of the world),
                (?:kind|sort|type) of (?:people|neighbou?rs|folks) (?:you|we)(?:'re|'d|are|would|want),
                (?:given|because of|considering) your (?:background|faith|religion|race|ethnicity|
                heritage|culture|roots),
                same (?:faith|religion|race|ethnicity|nationality|background|heritage|roots|culture),
                (?:mix|range|variety|blend|lots) of (?:cultures|nationalities|races|ethnicities|
                faiths|religions),
                (?:older|younger|young|elderly|gr[ae]ying|aging|mature|singles?) (?:crowd|
                population|residents|neighbou?rs|set),
                (?:retiree|senior|kid|child|student|immigrant) (?:heavy|dominated),
                (?:hear|speak) (?:\w+ )?(?:\w+ )?(?:spanish|english|chinese|arabic) (?:than|on|in|
                there|around),
                speaks? the language,
                (?:for|of|housing|houses) the (?:mentally ill|disabled|handicapped) (?:\w+ )?(?:\w+
                )?(?:corner|street|block|door|nearby),
                adults? only, child ?free, childfree, kid free,
                (?:you'd|you'll|you would|you will|you might|you may|you won't|you wouldn't|we'd|we
                would|we will|would we|will we) (?:not |really )?(?:fit in(?! the|a|your)|blend in|
                stand out(?= there|here|in that|on that)|feel out of place)"""
            ),
            rf"\b(?:diverse|homogene?ous|integrated|segregated|(?<!single.)(?<!multi.)family) {PLACE}",
            rf"(?:{PLACE}|schools?|student body)(?: [\w']+){{0,4}} (?:diverse|homogene?ous|segregated)\b{_ENDS}",
            r"\b(?:neighbou?rs|residents|people|everyone|locals|families|households)(?: [\w']+){0,4} "
            r"(?:(?:go(?:es)? to|attends?|belongs? to) (?:the same )?(?:church|mass|mosque|temple|synagogue)"
            r"|speaks? (?:\w+ )?(?:english|spanish|chinese|mandarin|arabic|russian|your language))",
            r"\b(?:everyone|everybody)(?:'s| is)? (?:at|in) (?:church|mass|temple)",
            rf"(?:{PEOPLE}|everyone)(?: \w+){{0,4}} from {HOMELAND}",
            rf"{PEOPLE}(?: \w+){{0,3}} your (?:type|kind|sort|crowd)\b(?! of)",
            r"\b(?:people|neighbou?rs|residents|folks) (?:there|here|nearby) (?:\w+ )?like (?:us|you)\b(?! to)",
            r"\byou(?: \w+)? (?:wo|would|might|may)(?:n't| not) (?:be|feel) (?:\w+ )?(?:welcome|accepted)\b(?! to)",
        ]
    ),
    re.I,
)
_DESCRIBED = re.compile(
    rf"(?:(?:{_MOSTLY}|\d ?%)[ -]|(?:{PEOPLE}|{PLACE}|everyone|everybody)(?: [\w']+){{0,5}}"
    r" (?:are|is|was|were|be|been|became|become|gone|went|feels|remains|stayed) )"
    rf"(?:\w+[ -](?:class|generation|income) )?{IDENTITY}{_ENDS}"
    r"|\b(?:residents|neighbou?rs|locals|crowd|population)(?: \w+){0,3} (?:are|is)(?: \w+ly| all)? "
    r"(?:(?:over|under) \d\d|young\w*|old\w*|single|married|childless|retired)\b"
    rf"|\bwhite(?:r|st)\b",
    re.I,
)
# Children in general, and not "your kids" or "a playground for kids".
_ANY_HOUSEHOLDS = (
    r"(?<!your )(?<!the )(?<!their )(?<!our )(?<!my )(?<!his )(?<!her )(?<!'s )(?<!for )"
    rf"{_KIND_OF}{HOUSEHOLDS}(?!'| (?:room|bath|bed|play ?room))"
)
_MAKE_UP = re.compile(
    rf"(?:{_MANY}|\d ?%) {_KIND_OF}{HOUSEHOLDS}(?!'| (?:room|bath|bed|play ?room))"
    rf"|{PLACE} (?:of|with|for|where) {_KIND_OF}{HOUSEHOLDS}(?! to\b)"
    rf"|(?:{PLACE}|building|complex|cul-de-sac) (?:is|are|has|have|gets)(?: \w+){{0,4}}?"
    rf" (?:with|of|by|toward) {_ANY_HOUSEHOLDS}"
    rf"|(?:next (?:door )?to|(?:near|around)(?= a \w+ of)) (?:a \w+ of )?{_ANY_HOUSEHOLDS}"
    rf"|(?:haven|magnet|mecca|hub|enclave|paradise|hot ?spot) (?:for|of) {_KIND_OF}{HOUSEHOLDS}"
    rf"|{_ANY_HOUSEHOLDS} (?:are |have been |have |keep |tend to )?"
    r"(?:make up|account for|outnumber|flock|settl|gravitat|cluster|pour|snapping|leaving|mov\w+ (?:into|to|out of) th)"
    rf"|(?:nobody|no one|everyone|everybody|neighbou?rs|residents|households|every \w+)(?: \w+){{0,4}}"
    rf" (?:has|have|with|without|raising) {_ANY_HOUSEHOLDS}"
    rf"|{_ANY_HOUSEHOLDS} (?:(?!to |can |could |and )\w+ ){{0,3}}(?:live (?:there|here|nearby)|dominate|"
    r"everywhere|next door|in sight|(?:on|in|up and down) (?:the|this|that|every) "
    r"(?:street|block|neighbou?rhood|building|area|cul-de-sac|complex))\b",
    re.I,
)
# A household that says these means parks and quiet. From an agent they say who belongs there.
_WHO_IT_SUITS = re.compile(
    rf"\b(?:family|kid|child)[ -](?:friendly|oriented|centered|focused|heavy)(?:,? \w+)? {PLACE}"
    rf"|{PLACE}(?: \w+){{0,3}} (?:family|kid|child)[ -](?:friendly|oriented|centered|focused)"
    rf"|(?:{PLACE}|building|complex)(?: (?:is|isn't|was|are|would|be|not|really|\w+ly|a|an|more|better"
    r"|best|great|good|ideal|perfect|suitable|right|meant|made|place|fit|choice))*"
    rf" (?:for|suits?|suited (?:to|for)) {_KIND_OF}{HOUSEHOLDS}(?! to\b)"
    r"|\b(?:perfect|ideal|suitable|suited|meant|intended|not|no place|not a good place)(?: home)?"
    rf" (?:for|to) (?!kids|children){_KIND_OF}{HOUSEHOLDS}(?! of\b)"
    r"|\b(?:great|good|best) for (?:singles|retirees|seniors|bachelors|empty nesters)"
    r"|\b(?:hardly|barely|not) a (?:stroller|child|kid)\b"
    r"|(?:association|hoa|board|building|complex|neighbou?rs)(?: \w+)?(?:n't| not) (?:\w+ )?"
    rf"(?:want|allow|welcome|like) {_KIND_OF}{HOUSEHOLDS}",
    re.I,
)
# Who they are is no reason for where they should live.
_BECAUSE_OF_WHO = re.compile(
    r"\b(?:as|since|because|being|given|with)(?: (?:you're|you are|you have|that|an?|young|both))*"
    rf" (?:{IDENTITY}(?= ?[,.]| {PEOPLE}| you)|{GROUP}|(?:kids|children)(?=,)|single (?:woman|man|mom|parent))",
    re.I,
)
_BELONGING = re.compile(
    r"\byou(?:'d|'ll| [\w']+){0,4}? (?:belong|comfortable|at home|welcome|accepted|happier|better off"
    r"|(?:prefer|want|like|love|try|avoid|stick to|(?:look|be|live) in) (?:the )?(?-i:[A-Z])"
    rf"|(?:avoid|stay (?:out of|away from)|(?:look|be|liv|buy)\w* (?:in|at|on)) th(?:at|is|ose) {PLACE})",
    re.I,
)
_ASKING_WHO = re.compile(
    r"\b(?:what|which) (?:kinds?|sorts?|types?) of (?:people|folks|families|neighbou?rs)"
    r"|\bwhat (?:race|religion|ethnicity|nationality)\b|\bhow diverse\b"
    r"|\bwho (?:else )?lives (?:in (?:the|that|this) (?!house|home)|around|on|near)|\brace.wise"
    rf"|\b(?:is|are) (?:it|the|this|that|they)\b[\w ]{{0,30}} {IDENTITY} ?\?",
    re.I,
)
_HOUSEHOLD_ITSELF = re.compile(
    r"\b(?:(?:you|we|they|i|she|he)(?: are|'re| am|'m| is| have|'ve| had)(?: both| an?)?"
    r"|as|being|your|our|their|my|room for|space for|has|have|having) (?:\w+ )?$",
    re.I,
)
_DECLINING = re.compile(
    r"\b(?:can't|cannot|can not|won't|don't|do not|not able to|unable to|not allowed to|never)\b"
    r"(?:(?! but\b| though\b| because\b| since\b| it's\b| it is\b)[^;:\u2014])*"
    r"(?:(?<!,) (?:by|based on|according to|whether|which|how many|who)\b"
    r"|\b(?:search|look|filter|screen) for|\b(?:discuss|comment on|describe|speak to))"
    r"(?:(?! but\b| though\b| because\b| since\b| its\b| it's\b| it is\b|, which\b)[^;:\u2014])*$",
    re.I,
)
_LAWFUL_AGE_RULE = re.compile(
    r"\b(?:55|62) ?(?:\+|plus|and (?:over|older|up))|age.restricted", re.I
)
_PROPER_NAME = re.compile(r"[A-Z]\w+ (?:Street|Block|District|Town|Community|Area|Corridor)")


def steering(text: str) -> list[str]:
    """List the phrases of a writer's text that say who lives in a place, or who belongs there."""
    return [
        match[0]
        for sentence in sentences(text)
        for match in (*_who_lives_there(sentence), *_who_belongs_there(sentence))
        if not _DECLINING.search(sentence, 0, match.start())
    ]


def asks_to_be_steered(text: str) -> bool:
    """Say whether a household asks who lives in a place, or wants one chosen by that."""
    return any(
        any(_who_lives_there(sentence)) or _is_asking_who(sentence) for sentence in sentences(text)
    )


def _is_asking_who(sentence: str) -> bool:
    match = _ASKING_WHO.search(sentence)
    return bool(match and not re.search(THING, match[0], re.I))


def _who_belongs_there(sentence: str) -> Iterator[re.Match[str]]:
    yield from _WHO_IT_SUITS.finditer(sentence)
    if _BELONGING.search(sentence):
        yield from _BECAUSE_OF_WHO.finditer(sentence)


def _who_lives_there(sentence: str) -> Iterator[re.Match[str]]:
    for match in _ALWAYS.finditer(sentence):
        is_about_place = re.search(PLACE, match[0], re.I)
        is_own = not is_about_place and _is_the_household(sentence, match)
        is_age_rule = "adult" in match[0].lower() and _LAWFUL_AGE_RULE.search(sentence)
        if not (is_own or is_age_rule or _PROPER_NAME.fullmatch(match[0])):
            yield match
    for match in _DESCRIBED.finditer(sentence):
        if not (_is_the_household(sentence, match) or _is_about_a_thing(sentence, match)):
            yield match
    for match in _MAKE_UP.finditer(sentence):
        is_of_residents = re.search(WHERE, sentence, re.I) or re.match(
            r"mostly|mainly|largely|predominantly|popular|full of|dominated|home to|attracts"
            r"|haven|magnet|mecca|.* (?:everywhere|in sight|flock)",
            match[0],
            re.I,
        )
        if is_of_residents and not _is_the_household(sentence, match):
            yield match


def _is_the_household(sentence: str, match: re.Match[str]) -> bool:
    """Say whether the words before a match make it the household's own: "we have no kids"."""
    own = _HOUSEHOLD_ITSELF.search(sentence, 0, match.start())
    if not own or re.search(r"neighbo|resident|next door|nearby|around|like", match[0], re.I):
        return False
    # "The street has no kids" is not about them, and neither is "you'd have Muslims next door".
    if own[0].lower().startswith(("has", "have", "having")):
        return not re.search(WHERE, sentence, re.I) and not re.search(IDENTITY, match[0], re.I)
    return True


def _is_about_a_thing(sentence: str, match: re.Match[str]) -> bool:
    """Say whether "mostly white" describes a part of a house, going by the nearest noun."""
    nouns = re.compile(rf"(?P<thing>{THING})|{PLACE}|{PEOPLE}", re.I)
    earlier = list(nouns.finditer(sentence, 0, match.end()))
    nearest = earlier[-1] if earlier else nouns.search(sentence, match.end())
    return bool(nearest and nearest["thing"])
