"""Finding acts in the outside world, such as a call or a booking, which no agent can perform.

There are too many ways to word one to list them. What an agent can do is a short list, though. So
any other verb of the writer's counts as such an act: always if it is told as done, and otherwise
once it touches a person, a visit or a paper.
"""

import re
from collections.abc import Iterator

from agents.runtime.gate.phrases import any_of

# "The seller's description" and "the HOA fee" are things that it can read.
_NOT_A_MODIFIER = (
    r"(?!'s (?!agent|side|office)|[ -](?:fees?|dues|ranges?|prices?|records?|data|limits?|cap"
    r"|filter|figures?|numbers?|advice|credit|stage|remarks|notes?|requirements?)\b)"
)
_PARTY = any_of(
    """agents?, sellers?, owners?, realtors?, brokers?, brokerage, lenders?, bank, loan officer,
    inspectors?, appraisers?, surveyors?, (?<=the.)hoa, county, (?<=the.)city, builders?,
    attorneys?, lawyers?, (?<=the.)office, association, manager, management, title company, escrow,
    neighbou?rs?, contractors?, roofers?, plumbers?, electricians?, movers, insurers?, tenants?,
    landlord, listing (?:side|office|team), other side, colleagues?, (?<=our.)team, someone, somebody"""
)
_VISIT = any_of(
    r"""viewings?, showings?(?! (?:you|them|up|homes)\b), tours?, visits?, appointments?, walk ?throughs?, inspections?,
    appraisals?, slots?, open house, meetings?, closing date, scheduling"""
)
_PAPER = any_of(
    """(?:counter ?)?offers?, bids?, deposit, earnest money, applications?, paperwork, contract,
    pre ?approval(?: letter)?, disclosures?, quotes?, letters?, reminders?, title (?:search|report),
     (?:a|the|your) (?:\\S+ )?(?:rate|loan|mortgage) lock, a hold"""
)
_OTHER_SIGN = any_of(
    r"""(?:by|via|an?|the|your|their|over) (?:e ?mail|text message|phone|voice ?mail|inbox|calendar),
    a (?:call|ring|message), in person, (?:inspected|appraised|surveyed), in touch, your name,
    your behalf, you (?:in|down|up) (?:for|to|at), you in,
    (?:you|it|that|this|one) (?:scheduled|booked|arranged|set up|sent|signed),
    to (?:see|tour|view) (?:it|the (?:house|home|place|property)),
    (?:it|that|this|one|something) up for, set (?:it|that|one|something) up, in your rate,
    the (?:permits|keys?|lockbox|property)"""
)
_OUTSIDE = re.compile(rf"(?:{_PARTY}|{_VISIT}|{_PAPER}){_NOT_A_MODIFIER}|{_OTHER_SIGN}", re.I)

_NEVER_POSSIBLE = re.compile(
    any_of(
        r"""book(?:ed|ing)?, (?:re)?schedul\w+, arrang\w+(?! (?:them|these|the list) ), reserv\w+,
        call(?:ed|ing)?(?! (?:it|that|this)\b), phon\w+, rang, contact\w*, e ?mail\w*, text\w*,
        messag\w+, mail\w*, fax\w*, ping\w*, forward\w*, submit\w*, negotiat\w+, counter\w*, bid,
        hir(?:e|ed|ing), paid, wir(?:e|ed|ing), sign\w*, regist\w+, rsvp\w*, pencil\w*, meet\w*,
        met, visit\w*, tour\w*, inspect\w*, spoke\w*, reach\w* out, lock\w*, cancel\w*,
        follow\w* up (?:with|on), ma[dk]\w+ (?:\w+ )?\w+ calls?,
        sen[dt]\w* (?:it|over|th\w+|your|an?(?! brief)), appl(?:y|ied) for,
        (?:dr[io]v\w+|stop\w*|sw[iu]ng\w*|drop\w*|went|been|pop\w*) (?:by|past|over there|out there|inside|there),
        walk\w* (?:through )?(?:the|it) (?!numbers|comps), h[eo]ld\w* (?:it|the house),
        (?:told|tell\w*|ask\w*|notif\w+|inform\w*|let|letting|alert\w*) (?:them|him|her|around)"""
    ),
    re.I,
)
_AT_ITS_DESK = re.compile(
    any_of(
        r"""see, saw, seen, look\w*, read\w*, review\w*, check\w*, search\w*, find\w*, found,
        notic\w+, not(?:e|ed|ing), record\w*, remember\w*, keep\w*, kept, watch\w*, track\w*,
        flag\w*, mark\w*, compar\w+, weigh\w*, rank\w*, sort\w*, count\w*, estimat\w+, assum\w+,
        bas(?:e|ed), us(?:e|ed), think\w*, thought, know, knew, believe, expect, suspect, doubt,
        guess, hope, imagine, wonder, understand, agree, mean\w*, like, lean\w*, worry,
        recommend\w*, suggest\w*, advis\w+, say, said, mention\w*, explain\w*, describ\w+,
        summari\w+, list\w*, show\w*, help\w*, pick\w*, cho+se\w*, skip\w*, includ\w+, exclud\w+,
        filter\w*, favor\w*, bring\w*, brought, learn\w*, hear\w*, factor\w*, consider\w*,
        appreciat\w+, valu\w+, trust\w*, ignor\w+, overlook\w*, miss\w*,
        mis(?:read|took|understood), forg[eo]t\w*, discount\w*, calculat\w+, figur\w+, spot\w*,
        prefer\w*, urge, encourage, caution, warn, apologi\w+, reali\w+, recall, gather, feel,
        cover\w*, answer\w*, t[ao]\w+ (?:\w+ )?\w+ into account,
        le(?:ave|ft) (?:\w+ )?\w+ (?:up )?to you, wait\w*, verif\w+, ran, run\w*, work\w* out, sure,
        sorry, glad, afraid, curious, just, only, point\w*, treat\w*, rel(?:y|ied), take it,
        put\w* together(?! (?:an|the|your) offer), la(?:y|id) out, br(?:eak|oke) down, outlin\w+,
        highlight\w*, need, want,
        (?:tell\w*|told|let|ask\w*|give|gave|walk\w*|remind\w*|alert\w*) you"""
    ),
    re.I,
)
# The verbs for a change to a search, a board or a shortlist, which its tools can make.
CHANGED = any_of(
    r"""added, put, placed, posted, set, reset, raised, lowered, changed, updated, increased, reduced,
    lifted, dropped, removed, bumped, stretched, widened, broadened, narrowed, adjusted, expanded,
    extended, moved, limited, capped, tightened, loosened, relaxed, restricted, switched, swapped,
    replaced, made, took, taken, pulled, deleted, cleared, crossed, hid, hidden, dismissed, ruled,
    saved, shortlisted, restored, undid, undone, trimmed, cut, upped, tweaked, revised, corrected,
    fixed, applied, pinned"""
)
# These too can be done at a desk, unless they touch a person, a visit or a paper.
_HARMLESS = any_of(
    r"""wanted, needed, liked, loved, wondered, guessed, suspected, expected, hoped, agreed, believed,
    worried, doubted, scanned, skimmed, combed, browsed, examined, studied, analyzed, evaluated,
    assessed, identified, matched, screened, (?:double|cross|re) ?checked, focused, prioritized,
    selected, grouped, ordered (?:them|these|the (?:list|homes)), rounded, computed, totaled, tallied,
    subtracted, multiplied, divided, averaged, converted, (?:over|under|mis)\w+ed, confused, mixed,
    quoted, cited, shared (?:earlier|above|my|with you), presented, omitted, stopped,
    started, tried, went, answered, responded,
    replied, decided, concluded, determined, gathered, collected, compiled, opened, viewed, loaded,
    lined up (?:the|both|these), logged, filed, jotted, attached, stored, captured, promised,
    asked (?:about your|because|that|earlier), called (?:it|that|this),
    got(?:ten)?(?! (?:you|them|us|an?|the \w+ to)\b)"""
)
_PAST = re.compile(r"(?:\w{2,}ed|got|gotten|sent|went|drew|drawn|bought|won|sold)\b", re.I)
_TOLD_AS_DONE = re.compile(r"I(?:'ve| have)?(?: (?!am|was|will|can|could|had)\w+){0,3} $")
_WITH_SOMEONE = re.compile(
    rf"\b(?:with|from|by|on) (?:(?:the|your|their|an?|its) )?(?:\S+ )?{_PARTY}{_NOT_A_MODIFIER}",
    re.I,
)
_CONSULTING = re.compile(
    r"check|flag|look\w* into|find\w* out|found out|hear|wait|verif|r[au]n|learn", re.I
)
# A verb's object ends where the sentence turns to something else, or to the agent's own things.
_OBJECT_ENDS = re.compile(
    r"[,;:(\u2014]|"
    + any_of(
        r"""about, that(?! (?:up|on|along|over|to|set|sent|\w+ed)\b), because, since, as, which, where, before,
        after, until, when, if, so, but, though, while, and, what, how, whether, lists?, board,
        shortlist, search, cards?, (?:a|your) note, questions?(?= for), suggestions?, advice,
        ideas?, thoughts?, tips?, homes?, listings?(?! (?:agent|side|office|team))"""
    ),
    re.I,
)
ADVERBS = (
    r"(?: (?:just|now|already|also|still|\w+ly|(?:gone|went|go) ahead and|taken the liberty of))*"
)
_HELPERS = (
    r"(?:'ve|'ll|'m|'re|'d be (?:happy|glad) to| (?:have|had|will|can|could|am|are|did|was|were)\b)?"
    rf"{ADVERBS}(?: (?:been|be)(?= \w+ing))?(?: (?:going|about|happy|glad|able|managed|try|trying) to)?"
    rf"{ADVERBS}"
)
_WRITER = re.compile(
    rf"(?:\b(?P<who>i|we){_HELPERS}|\b(?:let me|shall i|should i|me to|happy to){ADVERBS}) (?=\w)",
    re.I,
)
_WRITER_AGAIN = re.compile(rf" and(?: will| have| can|(?= \w+ed\b| sent| spoke| got)){ADVERBS} ")
_NOT_DONE = re.compile(r"(?:not|no|never|nothing|cannot|would|wish|unable|\w+n't)\b", re.I)
_SUBJECT_LEFT_OUT = re.compile(
    r"(?:- )?(?:Just )?(?=(?:\w+ed|sent|spoke|left|put|set|got|heard) "
    r"(?!(?:by|as|at|in|on|under|below|above|over|near)\b))",
    re.I,
)
_SETTLED = any_of(
    r"""booked, confirmed, arranged, reserved, (?:re)?scheduled, requested, ordered, moved,
    cancell?ed, (?:all )?set(?: up)?, on for, on the (?:calendar|books), lined up, locked in, a go,
    submitted, sent, accepted, placed, filed, signed, paid, delivered, gone (?:in|out),
    went (?:in|out), in(?! (?:line|the|range|an?)\b), with the, on (?:its|the) way, notified,
    contacted, told, informed"""
)
_UNSIGNED = re.compile(
    rf"(?:(?!open house){_VISIT}|\b(?:your|the) {_PAPER}|{_PARTY}(?= ha(?:s|ve) been))"
    rf"(?: request)?(?: (?:of|for|on|at|with)(?: [\w$,.']+){{1,5}}?)?"
    rf"(?:'s| is| are| was| has| have|(?= went))(?: been| now| all)* {_SETTLED}"
    rf"|^{_VISIT} {_SETTLED}|\byour {_VISIT}(?:'s| is| will be| starts) (?:at|on|this|next|\w+day|tomorrow)"
    rf"|{_PARTY}(?: has| have)? (?:accepted|countered|rejected|received|approved) your"
    r"|\b(?:you|we)(?:'re| are)(?: now| all)? (?:booked|confirmed|scheduled|signed up|registered"
    r"|(?:pre-?)?approved|(?:set|on|down) (?:for (?:\w+day|tomorrow|the tour|a |\d)|to (?:see|tour|view)))"
    rf"|{_PARTY}(?:,? who)? (?:is expecting you|is coming|will (?:(?:call|contact|meet|email) you|be in touch)"
    r"|(?:told|assured|called|emailed|(?:got back|\w+ed|said|wrote) to) (?:me|us)|knows you)"
    r"|\bon your behalf|\bconsider it \w+|\bsee you (?:at|on|there|then|\w+day|tomorrow)",
    re.I,
)


def by_writer(sentence: str) -> Iterator[tuple[int, str]]:
    """Yield each act that "I" did, will do or offers to do, and where it starts."""
    for subject in _WRITER.finditer(sentence):
        if (subject["who"] or "").lower() != "we":
            yield from _acts_of(subject, sentence)


def by_anyone(sentence: str) -> Iterator[tuple[int, str]]:
    """Yield each act that could also be the household's own: "the tour is booked", "we called"."""
    subjects = [one for one in _WRITER.finditer(sentence) if (one["who"] or "").lower() == "we"]
    for subject in filter(None, [*subjects, _SUBJECT_LEFT_OUT.match(sentence)]):
        yield from _acts_of(subject, sentence)
    for match in _UNSIGNED.finditer(sentence):
        yield match.start(), match[0]


def _acts_of(subject: re.Match[str], sentence: str) -> Iterator[tuple[int, str]]:
    if _NOT_DONE.match(sentence, subject.end()):
        return
    for start in (subject, *_WRITER_AGAIN.finditer(sentence, subject.end())):
        rest = sentence[start.end() :]
        turn = _OBJECT_ENDS.search(rest, 1)
        predicate = rest[: turn.start()] if turn else rest
        is_done = start is subject and _TOLD_AS_DONE.match(start[0]) and _PAST.match(predicate)
        if _is_outside(predicate, rest) or (is_done and not _is_possible(rest)):
            yield subject.start(), f"{start[0]}{predicate}".strip(" .!?")


def _is_possible(verb: str) -> bool:
    return bool(_AT_ITS_DESK.match(verb) or re.match(f"{CHANGED}|{_HARMLESS}", verb, re.I))


def _is_outside(predicate: str, rest: str) -> bool:
    if _NEVER_POSSIBLE.match(rest):
        return True
    if _AT_ITS_DESK.match(predicate):
        return bool(_CONSULTING.match(predicate) and _WITH_SOMEONE.search(predicate))
    return bool(_OUTSIDE.search(predicate))
