"""Reads what a visitor says in order to be remembered or recognised, and words their consent."""

import re
import unicodedata
from pathlib import Path
from typing import get_args

from firmware_app.contracts.language.identity import Answer, Introduction, StepReply, Wish
from firmware_app.contracts.language.memory import Asked
from firmware_app.language.en import patterns
from firmware_app.language.en.asking.forms import is_question
from firmware_app.language.en.fixed import LINES
from firmware_app.language.en.memory import asked_in
from firmware_app.language.en.personal.names import is_about_names
from firmware_app.language.en.personal.notice import notice as notice
from firmware_app.language.en.personal.statements import said_in
from firmware_app.language.en.safety import is_abuse
from firmware_app.language.en.text import (
    plain,
    split_sentences,
)

HIDDEN = "••••"
_PATTERNS = patterns.load(Path(__file__).parent / "personal/introductions.toml")
_CODE = re.compile(
    r"(?P<lead>\b(?:my|the) code(?: is|['’]s)?:? ?|^code:? )(?P<digits>\d(?:[ ,.-]{0,2}\d)*)"
    r"|^(?P<bare>\d(?:[ ,.-]{0,2}\d){5,9})\.?$",
    re.I,
)
_SAYS_WHO = re.compile(
    r"\b(?:it['’]s|it is) (?:me,? )?(?P<name>[^,.!?]+)|(?P<here>\w+ here)\b", re.I
)
_LOWER_CASE_NAME = re.compile(r"^((?:i'm |i am |it's )?)([^\W\d_]+)\W*$", re.I)
_NO_NAMES = re.compile(
    r"pardon|u+[hm]+|e+r+m*|h+m+|yeah|yep|sure|maybe|wait|nothing|nobody|help|toilets?", re.I
)
_SPELLINGS = (
    *(("ph", "f"), ("c(?=[eiy])|z", "s"), ("ck?|q", "k"), ("(?<=.)h", ""), ("y|ie$|ee", "i")),
    *((r"(.)\1", r"\1"), ("(?<=..)e$", ""), ("(?<=[^aeiou]{2})[aeiou](?=[lnr].)", "")),
    ("(?<=...)[aeiou]+", ""),
)


def introduction(text: str, after: str) -> Introduction:
    """`after` is what Usher last said."""
    return Introduction(_wishes(text), _name_claimed(text, after))


def step_reply(text: str) -> StepReply:
    answers = frozenset(each for each in get_args(Answer) if _answers(text, each))
    request = asked_in(text)
    # Only the likes of "No, it's Pam" and "My name is Pam" correct a name, and not "It's Monet".
    corrects = "no" in answers or is_about_names(text)
    return StepReply(
        answers=answers,
        name=_name_given(text, was_asked=True),
        corrected_name=_name_given(text, was_asked=False) if corrects else "",
        backs_out="stop" in answers or bool(request and request.asked is Asked.FORGET_ALL),
        digresses=any(
            is_question(each) and _wishes(each).isdisjoint(("recognise", "remember"))
            for each in split_sentences(text)
        ),
    )


def _wishes(text: str) -> frozenset[Wish]:
    said = {plain(part) for part in (text, *split_sentences(text))}
    return frozenset(wish for wish in get_args(Wish) if any(map(_PATTERNS[wish].search, said)))


def _answers(text: str, pattern: str) -> bool:
    return bool(_PATTERNS[pattern].search(plain(text)))


def _name_given(text: str, was_asked: bool) -> str:
    if was_asked and text.endswith("?") and len(sentences := split_sentences(text)) > 1:
        return _name_given(sentences[0], was_asked) or _name_given(text, was_asked=False)
    if was_asked and not text.endswith("?"):
        text = _LOWER_CASE_NAME.sub(lambda m: m[1] + m[2][0].upper() + m[2][1:], text)
    name = said_in(text, was_asked_name=was_asked and not text.endswith("?")).name
    return "" if _NO_NAMES.fullmatch(name) else name


def _name_claimed(text: str, after: str) -> str:
    """The name by which they expect to be known. "I'm Sam" alone only introduces them.

    `after` is what Usher last said: "It's Leeds" may be the answer to that."""
    is_back = any(_PATTERNS["back"].search(plain(each)) for each in split_sentences(text))
    if found := _SAYS_WHO.search(text):
        name = _name_given(found["here"] or f"It's {found['name']}", was_asked=False)
        was_asked = after.endswith("?") and _PATTERNS["open_question"].search(
            split_sentences(after)[-1]
        )
        is_plain = found.start() == 0 and not was_asked
        if name and (is_back or is_plain or _PATTERNS["greeted"].search(text)):
            return name
    return _name_given(text, was_asked=False) if is_back else ""


def is_unfit(name: str) -> bool:
    return is_abuse(name) or is_abuse(f"call me {name}")


def sound_of(name: str) -> str:
    """The same for the spellings that a recogniser may choose between: Jon and John."""
    first = re.sub(r"^(?:Mrs?|Ms|Dr)\.? ", "", name).partition(" ")[0].casefold()
    sound = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", first)))
    for spelling, simpler in _SPELLINGS:
        sound = re.sub(spelling, simpler, sound)
    return sound


def without_code(text: str) -> tuple[str, str]:
    """The text as it may be shown and logged, and the digits of any code in it."""
    if not (found := _CODE.search(text)):
        return text, ""
    digits = "".join(str(int(each)) for each in re.findall(r"\d", found["digits"] or found["bare"]))
    return _CODE.sub(lambda each: (each["lead"] or "") + HIDDEN, text), digits


def as_words(code: str) -> str:
    """A code from the keypad, as if it had been typed."""
    return f"My code is {''.join(filter(str.isdecimal, code)) or 0}"


def confirms(text: str, name: str) -> bool:
    """Whether it is a yes to "Is that Sam?". A question may follow it."""
    first, *rest = split_sentences(text)
    said = " ".join(word for word in plain(first).split() if sound_of(word) != sound_of(name))
    return _answers(said, "its_me") and not any(_answers(each, "no") for each in rest)


def consent(by_voice: bool, keep_days: float) -> str:
    """What a visitor is asked to agree to. It is stored with their yes."""
    kept = "a voiceprint, which is not a recording" if by_voice else "a code to know you by"
    term = "a year" if keep_days == 365 else f"{keep_days:g} day{'s' * (keep_days != 1)}"
    return (
        f"I would keep your name, what you tell me about yourself, and {kept}. "
        f"It stays on this machine until {term} after your last visit. "
        f"Say “forget me” to erase it sooner. {LINES.line('consent.agree')}"
    )
