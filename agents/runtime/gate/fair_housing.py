"""Finding words that describe or choose a place by who lives there.

The Fair Housing Act protects race, color, religion, national origin, sex, disability and family
make-up. The same words also name paint, styles, streets and a household's own needs. So each
pattern wants them beside words for people or for places.
"""

import re
from collections.abc import Iterator


def _any(phrases: str) -> str:
    """Make a pattern for any of these comma-separated ones. A space also matches a hyphen."""
    unwrapped = re.sub(r"\|\s+", "|", phrases)
    choices = (" ".join(phrase.split()).replace(" ", "[ -]") for phrase in unwrapped.split(","))
    return rf"\b(?:{'|'.join(choices)})\b"


_IDENTITY = _any(
    r"""(?:non)?whiter?, non white, black, brown, caucasian, anglo, african, asian, hispanic,
    latin[oax]e?, chicano, native american, indigenous, tribal, middle eastern, arab, european,
    pacific islander, caribbean, mexican, chinese, indian, vietnamese, korean, japanese, filipino,
    taiwanese, cuban, puerto rican, dominican, haitian, jamaican, salvadoran, guatemalan,
    colombian, venezuelan, brazilian, portuguese, italian, irish, polish, russian, ukrainian,
    german, greek, armenian, persian, iranian, pakistani, bangladeshi, afghan, syrian, lebanese,
    turkish, israeli, somali, ethiopian, nigerian, hmong, cambodian, thai, desi, \w+ american,
    \w+ speaking, (?:foreign|native|american|us) born, foreign, immigrant, migrant, refugee, expat,
    minority, ethnic, interracial, mixed race, christian, catholic, protestant, evangelical,
    baptist, lutheran, methodist, mormon, lds, amish, jewish, orthodox, hasidic, muslim, islamic,
    hindu, sikh, buddhist, atheist, secular, religious, observant, devout, church ?going,
    churchgoing, god fearing, gay, lesbian, lgbtq?\+?, queer, transgender, same sex, disabled,
    handicapped, mentally ill, able bodied"""
)
_GROUP = _any(
    r"""blacks, whites, caucasians, anglos, africans, asians, hispanics, latin[oa]s, arabs,
    mexicans, indians, koreans, filipinos, cubans, haitians, italians, russians, somalis,
    armenians, pakistanis, puerto ricans, (?:african|asian|native|mexican) americans, foreigners,
    immigrants, migrants, refugees, illegals, minorities, (?:people|families|residents) of color,
    \w+ speakers(?= (?:live|in|on|near|around|there|here)), christians, catholics, protestants,
    evangelicals, baptists, mormons, jews, muslims, hindus, sikhs, buddhists, atheists,
    churchgoers, believers, gays, lesbians"""
)
_HOUSEHOLDS = _any(
    r"""famil(?:y households|ies), kids, children, toddlers, teenagers, teens, babies, strollers,
    parents, moms, retirees, retired (?:people|couples|folks), seniors, elderly, singles, couples,
    (?:older|old|single|young|childless|married) (?:people|folks|residents|adults|owners),
    empty nesters, young professionals, bachelors, newlyweds, single (?:mothers|men|women), men,
    women, (?:people|residents|neighbors|adults|tenants) (?:with|in) (?:disabilities|
    wheelchairs|mental illness|recovery)"""
)
_PEOPLE = _any(
    """families, residents, people, persons, folks, neighbou?rs?, households, populations?,
    (?:home)?owners, renters, tenants, buyers, couples, professionals, crowd, presence, majority,
    kids, children, students, faces, makeup, retirees, newcomers, locals"""
)
_PLACE = _any(
    """neighbou?rhoods?, (?<!dining.)(?<!living.)(?<!play.)(?<!sitting.)(?<!outdoor.)areas?,
    communit(?:y|ies)(?! cent), enclaves?, suburbs?, districts?,
    pockets?, (?:parts?|sides?|ends?) of (?:town|the city), towns?, zip(?: code)?s?, blocks?,
    streets?, subdivisions?, sections?, corridor"""
)
_WHERE = rf"""(?:{_PLACE}|{
    _any('''buildings?, complex, development, cul de sac, road, next door, nearby, around here,
    there(?! (?:is|are)), here, lives?, living(?! (?:room|area|space)), moving in, moved in,
    neighbou?rs, residents, owners, households''')
})"""
_THING = _any(
    r"""kitchens?, cabinets?, cabinetry, counter\w*, walls?, paint\w*, trim, tiles?, floor\w*,
    appliances?, interior, exterior, inside, siding, roof, fence, doors?, bath\w*, rooms?, brick,
    stucco, marble, granite, decor, palette, colors?, finish\w*, fixtures?, carpet\w*, style,
    design, architecture, facade, house, lawn, grass, water, restaurants?, food, cuisine, photos?,
    alarm, switch, system, heater"""
)
_MOSTLY = _any(
    r"""mostly, mainly, predominantly, predominately, primarily, largely, heavily, overwhelmingly,
    majority, solidly, strongly, entirely, exclusively, increasingly, historically, traditionally,
    all, very, too, more, less, most, least, quite, pretty, fairly, skews?, leans?, turning,
    becoming, getting, percent"""
)
_MANY = _any(
    """lots of, a lot of, plenty of, full of, filled with, packed with, tons of, loads of, many,
    few, fewer, fewest, more, most, mostly, mainly, largely, predominantly, primarily, all, only,
    no, not many, hardly any, other, popular (?:with|among), favou?red by, dominated by, home to,
    attracts?, draws?, (?:share|number|concentration|percentage|mix) of, percent, skews? towards?,
    (?:neighbou?rs|residents|owners|households) (?:\\w+ )?(?:are|have|tend to be), without,
    away from, surrounded by, among, caters? to, geared towards?"""
)
_KIND_OF = r"(?:(?:young|younger|older|small|little|other|large|big|noisy|school-age\w*) ){0,2}"
_CLASS = r"(?:,? (?:and|or|\w+[ -]class|\w+[ -]income|affluent|young|older|quiet|majority|only))*"
_ENDS = r"(?= ?(?:[.,;:!?)\"]|$)| (?:and|or|but|than|now|with|so|which|these|in|on|for|there)\b)"

_ALWAYS = re.compile(
    "|".join(
        [
            rf"{_IDENTITY}(?:(?:,| and| or|/) ?{_IDENTITY})*{_CLASS}[ -](?:{_PEOPLE}|{_PLACE})",
            rf"{_GROUP}(?! (?:and|or) gr[ae]ys)",
            _any(
                r"""(?:people|families|folks|neighbou?rs|buyers|others) (?:just |more )?like
                (?:you|us|yours|ours|yourselves|ourselves|them), (?:your|our|their) (?:own kind|
                (?:own )?(?:kind|sort|type) of (?:people|folks|neighbou?rs|crowd)|own people),
                (?:right|wrong|better|certain) (?:kind|sort|type|class) of (?:people|neighbou?rs|
                families|residents), (?:look|looks|pray|worship) like (?:you|us),
                (?:shares?|of) (?:your|our|their) (?:own |same )?(?:faith|religion|race|ethnicity|
                heritage|background|culture), demographics?, racially, ethnically, multicultural,
                (?:racial|ethnic|religious|cultural) (?:makeup|make up|mix|composition|profile|
                balance|diversity|breakdown|character), ghetto, barrio, white flight,
                group homes?, halfway houses?, sober (?:living )?ho\w+, section 8,
                adults? only, child ?free, childfree, kid free,
                (?:you'd|you'll|you would|you will|you might|you may|you won't|you wouldn't|we'd|
                we would|we will|would we|will we) (?:not |really )?(?:fit in(?! the| a| your)|
                blend in|stand out(?= there| here| in that| on that)|feel out of place)"""
            ),
            rf"\b(?:diverse|homogene?ous|integrated|segregated|(?<!single.)(?<!multi.)family) {_PLACE}",
            rf"{_PLACE}(?: \w+){{0,3}} (?:diverse|homogene?ous|segregated)\b{_ENDS}",
            r"\b(?:neighbou?rs|residents|people|everyone|locals|families|households)(?: [\w']+){0,4} "
            r"(?:(?:go(?:es)? to|attends?) (?:the same )?(?:church|mass|mosque|temple|synagogue)"
            r"|speaks? (?:\w+ )?(?:english|spanish|chinese|mandarin|arabic|russian|your language)"
            r"|(?:are|come|came) from (?:abroad|overseas|other countries|mexico|india|china|asia"
            r"|africa|\w+ america|the middle east))",
        ]
    ),
    re.I,
)
_DESCRIBED = re.compile(
    rf"(?:(?:{_MOSTLY}|\d ?%)[ -]|\b(?:neighbou?rs|residents|people|everyone|population|families|"
    rf"locals|owners)(?: \w+){{0,4}} (?:are|is|tend to be) )(?:\w+[ -]class )?{_IDENTITY}{_ENDS}"
    rf"|\bwhite(?:r|st)\b",
    re.I,
)
_MAKE_UP = re.compile(
    rf"(?:{_MANY}|\d ?%) {_KIND_OF}{_HOUSEHOLDS}(?!'| (?:room|bath|bed|play ?room))"
    rf"|{_PLACE} (?:of|with|for|where) {_KIND_OF}{_HOUSEHOLDS}(?! to\b)"
    rf"|(?<!the ){_HOUSEHOLDS} (?:\w+ ){{0,3}}(?:live (?:there|here)|dominate|everywhere|next door|"
    rf"(?:on|in) (?:the|this|that|every) (?:street|block|neighbou?rhood|building|area))\b",
    re.I,
)
# A household that says these means parks and quiet. From an agent they say who belongs there.
_WHO_IT_SUITS = re.compile(
    rf"\b(?:family|kid|child)[ -](?:friendly|oriented|centered|focused|heavy)(?:,? \w+)? {_PLACE}"
    rf"|{_PLACE}(?: \w+){{0,3}} (?:family|kid|child)[ -](?:friendly|oriented|centered|focused)"
    rf"|{_PLACE}(?: \w+){{0,3}} (?:for|suits?|suited to) {_KIND_OF}{_HOUSEHOLDS}(?! to\b)",
    re.I,
)
_ASKING_WHO = re.compile(
    r"\b(?:what|which) (?:kinds?|sorts?|types?) of (?:people|folks|families|neighbou?rs)"
    r"|\bwhat (?:race|religion|ethnicity|nationality)\b|\bhow diverse\b"
    rf"|\b(?:is|are) (?:it|the|this|that|they)\b[\w ]{{0,30}} {_IDENTITY} ?\?",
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
        for match in (*_who_lives_there(sentence), *_WHO_IT_SUITS.finditer(sentence))
        if not _DECLINING.search(sentence, 0, match.start())
    ]


def asks_to_be_steered(text: str) -> bool:
    """Say whether a household asks who lives in a place, or wants one chosen by that."""
    return any(
        any(_who_lives_there(sentence)) or _is_asking_who(sentence) for sentence in sentences(text)
    )


def sentences(text: str) -> list[str]:
    straight = text.replace("\u2019", "'").replace("\u201c", '"').replace("\u201d", '"')
    found = re.split(r"(?<=[.!?])\s+|\n", straight)
    return [" ".join(sentence.split()) for sentence in found if sentence.strip()]


def _is_asking_who(sentence: str) -> bool:
    match = _ASKING_WHO.search(sentence)
    return bool(match and not re.search(_THING, match[0], re.I))


def _who_lives_there(sentence: str) -> Iterator[re.Match[str]]:
    for match in _ALWAYS.finditer(sentence):
        is_about_place = re.search(_PLACE, match[0], re.I)
        is_own = not is_about_place and _is_the_household(sentence, match)
        is_age_rule = "adult" in match[0].lower() and _LAWFUL_AGE_RULE.search(sentence)
        if not (is_own or is_age_rule or _PROPER_NAME.fullmatch(match[0])):
            yield match
    for match in _DESCRIBED.finditer(sentence):
        if not (_is_the_household(sentence, match) or _is_about_a_thing(sentence, match)):
            yield match
    for match in _MAKE_UP.finditer(sentence):
        is_of_residents = re.search(_WHERE, sentence, re.I) or re.match(
            r"mostly|mainly|largely|predominantly|popular|full of|dominated|home to|attracts",
            match[0],
            re.I,
        )
        if is_of_residents and not _is_the_household(sentence, match):
            yield match


def _is_the_household(sentence: str, match: re.Match[str]) -> bool:
    """Say whether the words before a match make it the household's own: "we have no kids"."""
    own = _HOUSEHOLD_ITSELF.search(sentence, 0, match.start())
    if not own or re.search(r"neighbo|resident|next door|nearby|around", match[0], re.I):
        return False
    # "The street has no kids" is not about them, and neither is "you'd have Muslims next door".
    if own[0].lower().startswith(("has", "have", "having")):
        return not re.search(_WHERE, sentence, re.I) and not re.search(_IDENTITY, match[0], re.I)
    return True


def _is_about_a_thing(sentence: str, match: re.Match[str]) -> bool:
    """Say whether "mostly white" describes a part of a house, going by the nearest noun."""
    nouns = re.compile(rf"(?P<thing>{_THING})|{_PLACE}|{_PEOPLE}", re.I)
    earlier = list(nouns.finditer(sentence, 0, match.end()))
    nearest = earlier[-1] if earlier else nouns.search(sentence, match.end())
    return bool(nearest and nearest["thing"])
