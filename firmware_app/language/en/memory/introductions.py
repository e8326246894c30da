"""Reads what a visitor says in order to be remembered or recognised."""

import re
import unicodedata
from pathlib import Path
from typing import Literal, TypeAlias

from firmware_app.language.en import patterns
from firmware_app.language.en.asking.forms import is_question
from firmware_app.language.en.conduct import offence
from firmware_app.language.en.memory.names import is_about_names
from firmware_app.language.en.memory.requests import Asked, asked_in
from firmware_app.language.en.memory.statements import said_in
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.words import plain

Request: TypeAlias = Literal["remember", "recognise", "code", "new_code", "no_voice"]
Answer: TypeAlias = Literal[
    "yes", "its_me", "no", "unclear", "child", "stop", "no_voice", "about_it", "again"
]

HIDDEN = "••••"
_PATTERNS = patterns.load(Path(__file__).with_suffix(".toml"))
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


def requests(text: str, what: Request) -> bool:
    said = [plain(part) for part in (text, *split_sentences(text))]
    return any(map(_PATTERNS[what].search, said))


def answers(text: str, what: Answer) -> bool:
    """By all of the words: "Yes. Well, no." is no yes."""
    return bool(_PATTERNS[what].search(plain(text)))


def backs_out(text: str) -> bool:
    asked, _ = asked_in(text) or (None, "")
    return asked is Asked.FORGET_ALL or answers(text, "stop")


def asks_something_else(text: str) -> bool:
    others = (
        sentence
        for sentence in split_sentences(text)
        if not (requests(sentence, "recognise") or requests(sentence, "remember"))
    )
    return any(map(is_question, others))


def name_given(text: str, was_asked: bool) -> str:
    if was_asked and text.endswith("?") and len(sentences := split_sentences(text)) > 1:
        return name_given(sentences[0], was_asked) or name_given(text, was_asked=False)
    if was_asked and not text.endswith("?"):
        text = _LOWER_CASE_NAME.sub(lambda m: m[1] + m[2][0].upper() + m[2][1:], text)
    name = said_in(text, was_asked_name=was_asked and not text.endswith("?")).name
    return "" if _NO_NAMES.fullmatch(name) else name


def name_claimed(text: str, after: str) -> str:
    """The name by which they expect to be known. "I'm Sam" alone only introduces them.

    `after` is what Usher last said: "It's Leeds" may be the answer to that."""
    is_back = any(_PATTERNS["back"].search(plain(each)) for each in split_sentences(text))
    if found := _SAYS_WHO.search(text):
        name = name_given(found["here"] or f"It's {found['name']}", was_asked=False)
        was_asked = after.endswith("?") and _PATTERNS["open_question"].search(
            split_sentences(after)[-1]
        )
        is_plain = found.start() == 0 and not was_asked
        if name and (is_back or is_plain or _PATTERNS["greeted"].search(text)):
            return name
    return name_given(text, was_asked=False) if is_back else ""


def is_unfit(name: str) -> bool:
    return offence.is_abuse(name) or offence.is_abuse(f"call me {name}")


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


def name_corrected(text: str) -> str:
    """Only from the likes of "No, it's Pam" and "My name is Pam": "It's Monet" corrects nothing."""
    corrects = answers(text, "no") or is_about_names(text)
    return name_given(text, was_asked=False) if corrects else ""


def confirms(text: str, name: str) -> bool:
    """Whether it is a yes to "Is that Sam?". A question may follow it."""
    first, *rest = split_sentences(text)
    said = " ".join(word for word in plain(first).split() if sound_of(word) != sound_of(name))
    return answers(said, "its_me") and not any(answers(each, "no") for each in rest)
