"""Tells calling to Usher from talking about it."""

import re

from firmware_app.language.en.words import plain, words

_HAIL = (
    r"(?:hey|hi|hiya|hello|hallo|yo|excuse me|pardon me|sorry|good (?:morning|afternoon|evening))"
)
_HAILS = re.compile(rf"(?:(?:oh|um|uh) )?{_HAIL}\b")
_LEADS_IN = re.compile(rf"(?:(?:{_HAIL}|there|ok|okay|oh|um|uh|so|well|and|but|now|right|dear) ?)*")
_ANY_MACHINE = re.compile(rf"{_HAIL}(?: there)? (?:robot|computer|avatar|kiosk)\b")
_TITLES = frozenset({"the", "mr", "mrs", "ms", "miss", "dr", "doctor", "professor", "captain"})
# After its name, these make it the subject: "Cora said so", but not "Cora is it far".
_ABOUT_IT = re.compile(
    r"(?:said|says|told|tells|thinks|knows|looks|seems|sounds|just|and|or"
    r"|(?:is|was|has|had|does|did|can|could|will|would|might|should|won't|can't)(?:n't)?"
    r"(?! (?:i|you|we|it|he|she|they|there|this|that|the|my|our|your|any\w*)\b))\b"
)
# A recogniser often leaves out the comma before a name. After these, it can only be a call.
_ENDS_A_REQUEST = re.compile(
    r"\b(?:please|thanks|thank you|bye|goodbye|are you|you think|help me|yes|no)$"
)
# So it is at the end of a question, unless the word before makes it what is asked about.
_QUESTION = re.compile(r"(?:where|when|what|how|which|can|could)(?:'s)?(?: \S+){2,}")
_TAKES_AN_OBJECT = re.compile(
    r"\b(?:an?|the|this|that|some|any|my|y?our|to|of|for|from|with|about|at|on|by|like|and|or"
    r"|is|was|it|ask|tell|call|find|see|use|try|mean|\w+ed|\w+ing)$"
)
_SAME_SOUNDS = (
    (r"ph", "f"),
    (r"ck|c(?![eihy])|q", "k"),
    (r"c(?!h)|z", "s"),
    (r"dg", "j"),
    (r"(?<=[aeiou])[hr]$|(?<=[^aeiou])e$", ""),
    (r"(?:ie|e?y|ee|i)$", "I"),
    (r"[aeiouy]+", "a"),
    (r"(.)\1", r"\1"),
)


def is_hail(text: str) -> bool:
    """Whether it begins as someone does who wants attention."""
    return bool(_HAILS.match(plain(text)))


def calls_by_name(text: str, name: str) -> bool:
    """ "Usher, where is it?" and "Thanks, Usher" do. "Ask the usher" and "Usher said so" do not."""
    untitled = [word for word in words(name) if word not in _TITLES]
    names = [each for each in (words(name), untitled) if each]
    phrases = [words(phrase) for phrase in re.split(r"[,;:!?…—]|(?<!\bMr)(?<!\bDr)\.", text)]
    return bool(_ANY_MACHINE.match(plain(text))) or any(
        _is_call(" ".join(phrase[:at]), " ".join(phrase[at + len(called) :]))
        for phrase in phrases
        for called in names
        for at in range(len(phrase) - len(called) + 1)
        if _sounds_like("".join(phrase[at : at + len(called)]), "".join(called))
    )


def _is_call(before: str, after: str) -> bool:
    if _LEADS_IN.fullmatch(before):
        return not _ABOUT_IT.match(after)
    is_asked = _QUESTION.fullmatch(before) and not _TAKES_AN_OBJECT.search(before)
    return not after and bool(is_asked or _ENDS_A_REQUEST.search(before))


def _sounds_like(heard: str, name: str) -> bool:
    """A recogniser spells a name as it pleases. Too many words sound like one of one syllable."""
    return heard == name or (
        len(re.findall("[aeiouy]+", name)) > 1 and _sound(heard) == _sound(name)
    )


def _sound(word: str) -> str:
    for spelling, sound in _SAME_SOUNDS:
        word = re.sub(spelling, sound, word)
    return word
