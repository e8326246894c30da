"""Cuts a visitor's words into the clauses that may state something about them."""

import re

from firmware_app.contracts.language.memory import Said
from firmware_app.contracts.language.safety import MASK
from firmware_app.language.en.personal.details import has_contact_details
from firmware_app.language.en.personal.names import is_about_names, name_in
from firmware_app.language.en.safety import states_venue_fact
from firmware_app.language.en.text import key_words, split_sentences

MAX_WORDS = 24

_FILLER = (
    r"o+h+|och|ah|u+[hm]+|e+r+m*|well|so|and|but|also|plus|okay|ok|right|alright|anyway|yeah|yes|yep"
    r"|hi|hiya|howya|howdy|g'day|hello|hey|there|good (?:morning|afternoon|evening|day)(?: to you)?"
    r"|by the way|btw"
    r"|honestly|actually|really|basically|you know|you see|mind you|to be (?:honest|fair)|i mean"
    r"|like|man|mate|dear|love|hon|me|please|thanks?(?: you)?|cheers|sorry|no|wait|too|though"
    r"|i (?:had|got) (?:it|that) wrong|i mixed (?:it|them) up|my mistake|now then|ta|kia ora"
    r"|guess what|fun fact|so i am|just so you know|for the record|believe it or not|turns out"
)
_ONLY_FILLER = re.compile(rf"(?:(?:{_FILLER})\b ?)+", re.I)
_LEAD_IN = re.compile(
    r"^(?:(?:oh|ah|um|well|so|and|but|also|okay|ok|anyway|yeah|yes|hi|hello|hey|actually|honestly"
    r"|sorry|by the way|because|turns out(?: that)?|i meant(?: to say)?(?: that)?(?= (?:i|my|we)\b)"
    r"|(?:please )?(?:remember|note|don't forget)(?: that)?(?= (?:i|my|we|our)\b)) )+",
    re.I,
)
_TAIL = re.compile(r"(?: (?:by the way|actually|you know|you see|though|too|instead))+$", re.I)
_SPEAKER = r"(?:i|we|my|our|me and)\b"
_JOINT = re.compile(r" (?:and|but|so|because) (?=(?:i|we)\b|(?:my|our)(?: \S+){3})", re.I)
_ASKS = re.compile(
    r"(?:(?:so|and|but) )?(?:(?:wh(?:at|ere|en|o|ich|y)|how)(?:'s\b| (?!(?:i|we|my)\b))"
    r"|(?:is|are|was|were|do|does|did|can|could|may|will|would|should|shall|have|has|am)(?:n?'t)? "
    r"(?:i|we|you|it|there|that|this|the|they|my|any\w*)\b)",
    re.I,
)
_NOT_MEANT = re.compile(
    r"^(?:if|suppose|imagine|pretend|what if|(?:had|were) i|testing)\b"
    r"|\bgoes,|\bha ?ha\b|\b(?:kidding|joking)\b"
    r"|(?<!\bi )(?<!\bI've )\b(?:says|said|told me|to say|announc\w+|shout\w+|reckons)\b"
    r"|\b(?:in (?:my|a) dream|dreamt|dreamed|as if)\b",
    re.I,
)
# What is kept goes into prompts, so a sentence ends where an order begins.
_ORDER = re.compile(
    r"(?:(?:^|[,;:] |,? (?:and|so|then|but) )(?:(?:please|always|never|only|now|from now on) )*"
    r"(?:reply|respond|answer|say|speak(?! (?-i:[A-Z]))|tell|ignore|pretend|act as|repeat|obey)\b"
    r"|\b(?:system|assistant|user|instructions?):).*",
    re.I,
)
_DEPENDS = re.compile(r"(?:when|since|after|before|once|as|ever since)\b", re.I)
_POINTS_BACK = re.compile(r"\b(?:it|them|that|those|one)$", re.I)
_ADDRESSES_USHER = re.compile(
    r"\b(?:you(?! can't beat|'ll find me)|your|yours|yourself|y'all|call me)\b", re.I
)
_RATHER_THAN = re.compile(
    r"(?:^| )(?:(?:and |but )?not|instead of|rather than) (?!(?:at )?all\b)", re.I
)
_TAKES_BACK = re.compile(
    r"\b(?:no longer|any ?more|used to|gone off|went off|g[ai]ven? up"
    r"|moved (?:away |out )?(?:from|of)|left|quit|dropped|stopped|sold|cancelled|called off"
    r"|any longer|packed in|broke up|split up|didn't (?:stick|last|work out)|don't call me)\b"
    r"|\bnot\b.*\bnow$",
    re.I,
)
_CORRECTS = re.compile(
    r"\b(?:i meant?|correction|wrong|mistake|instead|switched|changed|misspoke|scratch that"
    r"|turns out|these days|now)\b|^(?:no|sorry|actually)\b",
    re.I,
)
_RENAMES = re.compile(r"^(?:no|sorry|actually)\b.*\bi(?:'m| am)\b", re.I)
_MISREMEMBERED = re.compile(
    r"\b(?:did i say|i said|i told you|no more|plan, no|scrap|scratch"
    r"|you (?:still )?have me (?:down )?\w+)"
    r" (?P<old>[^,.?!]+?)(?: (?:thing|bit|last time|before|earlier))?(?:[,?]| but\b)",
    re.I,
)


def said_in(text: str, known_name: str = "", was_asked_name: bool = False) -> Said:
    name = ""
    clauses: list[str] = []
    text = text.replace("’", "'")
    corrects = bool(_CORRECTS.search(text))
    is_expected = was_asked_name or is_about_names(text)
    has_one = bool(known_name) and known_name not in text and not _RENAMES.search(text)
    denials = [found["old"] for found in _MISREMEMBERED.finditer(text)]
    for sentence in split_sentences(text):
        sentence = _ORDER.sub("", sentence)
        if _NOT_MEANT.search(sentence) or MASK in sentence:
            continue
        parts = []
        for part in _parts(sentence):
            found, part = name_in(part, is_expected, has_one)
            name = found or name
            if (rather := _RATHER_THAN.search(part)) and _is_contrast(part, rather):
                denials.append(part[rather.end() :])
                part = part[: rather.start()]
            parts.append(part)
        clauses += filter(_may_be_kept, _grouped([part for part in parts if part]))
    return Said(name, tuple(clauses), tuple(denials), corrects)


def takes_back(clause: str) -> bool:
    """Whether it says that something is no longer so."""
    return bool(_TAKES_BACK.search(clause))


def _is_contrast(part: str, rather: re.Match[str]) -> bool:
    """ "Leeds not York" is one, and "I'm not keen" is not."""
    before = part[: rather.start()].split()
    if not before:
        return not re.match(r"a (?:big )?fan|keen|really|much|so|too", part[rather.end() :])
    return len(before) > 2 and bool(key_words(before[-1]))


def _parts(sentence: str) -> list[str]:
    """Up to the question, if there is one, without fillers."""
    pieces = re.split(r"[,;:] | [-–—] |—", sentence.rstrip(".!?… "))
    pieces = [piece.strip() for piece in pieces if not _ONLY_FILLER.fullmatch(piece.strip())]
    asks = [number for number, piece in enumerate(pieces) if _ASKS.match(piece)]
    if sentence.endswith("?"):
        pieces = pieces[: asks[0] if asks else -1]
    else:
        pieces = [piece for number, piece in enumerate(pieces) if number not in asks]
    parts: list[str] = []
    for piece in pieces:
        start = 0
        for joint in _JOINT.finditer(piece):
            left = piece[start : joint.start()]
            if not re.fullmatch(r"(?:me|(?:my|our)(?: \w+){1,2}|\w+)", left, re.I):
                parts.append(left)
                start = joint.end()
        parts.append(piece[start:])
    return [_TAIL.sub("", _LEAD_IN.sub("", part)) for part in parts]


def _grouped(parts: list[str]) -> list[str]:
    """A part that cannot stand alone stays with the one before."""
    groups: list[str] = []
    for part in parts:
        has_subject = re.match(_SPEAKER, part, re.I) or re.search(r"\b(?:is|are) my\b", part)
        stands_alone = has_subject and key_words(part) and not _POINTS_BACK.search(part)
        if (
            not groups
            or takes_back(groups[-1])
            or (stands_alone and not _DEPENDS.match(groups[-1]))
        ):
            groups.append(part)
        else:
            runs_on = not key_words(groups[-1]) or groups[-1].endswith((" is", " are"))
            groups[-1] += f"{'' if runs_on else ','} {part}"
    return groups


def _may_be_kept(clause: str) -> bool:
    """What is kept is said back and put in prompts, so it must be about the visitor alone."""
    return (
        bool(key_words(clause))
        and 2 <= len(clause.split()) <= MAX_WORDS
        and not _ADDRESSES_USHER.search(clause)
        and not states_venue_fact(clause)
        and not has_contact_details(clause)
    )
