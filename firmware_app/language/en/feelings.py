"""Reads a feeling from a visitor's words."""

import re

from firmware_app.contracts.state import Feeling, UserState
from firmware_app.language.en.words import words

_SIGNS = {
    Feeling.WORRIED: r"worried|scared|afraid|anxious|nervous|frightened|lost|panic\w*|urgent\w*"
    r"|can't find|help me|in a hurry",
    Feeling.ANNOYED: r"annoy\w+|angry|furious|useless|stupid|ridiculous|rubbish|rude|fed up|hate"
    r"|complain\w*|frustrat\w+|shut up",
    Feeling.UNHAPPY: r"sad|unhappy|upset|miserable|lonely|tired|exhausted|disappoint\w+|awful"
    r"|terrible|bad day|bored|passed away|unwell",
    Feeling.CONFUSED: r"confus\w+|don't understand|don't get it|what do you mean|makes no sense",
    Feeling.EXCITED: r"excit\w+|amazing|awesome|fantastic|brilliant|incredible|can't wait|wow"
    r"|yay|my birthday",
    Feeling.PLEASED: r"thanks?|lovely|great|nice|happy|glad|wonderful|perfect|love[ds]?|enjoy\w*",
}
_NEGATED = r"(?P<negated>\b(?:not|never|\w+n't)(?: \w+)? )?"
_PATTERNS = {
    feeling: re.compile(rf"{_NEGATED}\b(?:{signs})\b") for feeling, signs in _SIGNS.items()
}


def read_feeling(text: str) -> UserState:
    """The feeling with the most signs. On a tie, trouble outranks pleasure."""
    plain = " ".join(words(text))
    signs = dict.fromkeys(_SIGNS, 0)
    for feeling, pattern in _PATTERNS.items():
        for sign in pattern.finditer(plain):
            if not sign["negated"]:
                signs[feeling] += 1
            elif feeling in (Feeling.PLEASED, Feeling.EXCITED):
                signs[Feeling.UNHAPPY] += 1
    strongest = max(signs, key=lambda feeling: signs[feeling])
    if not signs[strongest]:
        return UserState()
    return UserState(strongest, min(0.9, 0.4 + 0.2 * signs[strongest]))
