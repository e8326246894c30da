"""Passwords and codes, which are spelled because a listener has to type them exactly."""

import re
import unicodedata

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.measures import UNIT, counts_things
from firmware_app.language.en.spoken.rule import Match, after, rule, table, words
from firmware_app.language.en.spoken.vocabulary import FUNCTION_WORDS

_SIGNS = table("""@=at, .=dot, -=dash, _=underscore, /=slash, #=hash, !=exclamation mark, *=star,
    +=plus, $=dollar sign, £=pound sign, %=percent sign, &=ampersand, ^=caret, '=apostrophe,
    (=open bracket, )=close bracket, \\=backslash""") | {"=": "equals", " ": "space"}
_CUE = re.compile(
    r"""\b(?:(?P<password>pass[ ]?(?:word|phrase)|(?:network|wi-?fi|security)[ ]key)
    |(?<!dress[ ])(?:pass)?code|pin(?:[ ]number)?)
    (?P<says>(?:[ ](?:for|to|on|at)(?:[ ][\w'’-]{1,20}){1,5})?
        (?:[ ]is(?:[ ](?:now|just|simply))?:?|:))?[ ]$""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE_REACH = 120  # characters
_UNLIKE_A_WORD = re.compile(r"[^\w'’.-]|[\d_]|[a-z][A-Z]")
# With no word before it to say that it is a password, only its shape can.
_ONLY_A_PASSWORD = re.compile(
    r"(?=.*[a-z])(?=.*\d)(?=.*[A-Za-z]{3})(?:.*[^\W_][_#!$*^][^\W_]|.*[a-z]\d+[a-z]+.*[a-z][A-Z]"
    r"|.*[a-z][A-Z].*[a-z]\d+[a-z])"
)
_WHOLE_ANSWER = re.compile(r"[A-Za-z][a-z]{3,}[A-Za-z]*\d\S*")
_DESCRIBES = re.compile(r".*(?:ed|able|sensitive)")
_NOT_A_PASSWORD = FUNCTION_WORDS | words("""free below above inside outside upstairs downstairs
    blank empty none optional necessary private secret confidential different unique personal
    yours online wrong incorrect invalid unknown shown given sent written not no n/a""")


def spelled(text: str, names_capitals: bool) -> list[str]:
    """Each character as it is written down for a reader: "capital T", "4", "underscore"."""
    return [
        f"{'capital ' * (names_capitals and each.isupper())}{each.upper()}"
        if each.isalnum()
        else _SIGNS.get(each) or unicodedata.name(each, "sign").lower()
        for each in text
    ]


def code_in(match: Match) -> str:
    """The password or code that a match of `code` is, without the punctuation after it."""
    cue = _CUE.search(match.string, max(0, match.start() - _CUE_REACH), match.start())
    if match["quoted"]:
        return match["quoted"] if cue else ""
    # Many passwords end in an exclamation mark, and few sentences about one do.
    text = match[0] if not cue or cue["password"] else match[0].rstrip("!")
    if not cue:
        is_alone = match.string.rstrip(".") == text and _WHOLE_ANSWER.fullmatch(text)
        is_address = re.search(r"[/@]|\.[a-z]{2}", text)
        return text if not is_address and (is_alone or _ONLY_A_PASSWORD.match(text)) else ""
    rest, bare = after(match), text.rstrip("!")
    is_amount = re.match(r"[£$€]?[\d.,–-]+$", text) and (
        text[0] in "£$€" or counts_things(rest) or re.match(rf" {UNIT}", rest)
    )
    if is_amount or bare.lower() in _NOT_A_PASSWORD:
        return ""
    if _UNLIKE_A_WORD.search(bare):
        return text
    if bare.isupper():
        return "" if cue[0].isupper() or re.match(r" [A-Z]{2}", rest) else text
    stands_alone = cue["password"] and cue["says"] and re.match(r"$|[.,;)]| \(", rest)
    return text if stands_alone and not _DESCRIBES.fullmatch(bare) else ""


@rule(r"""(?<!\S)(?:["“‘'](?P<quoted>[^"“”‘’']{3,63})["”’']
    |[^\s("“‘']\S{1,61}[^\s.,;:?)"”’'](?=[.,;:?)"”’']{0,3}(?!\S)))""")
def code(match: Match) -> str | None:
    if not (text := code_in(match)):
        return None
    if re.fullmatch(r"[\d -]+", text):
        return ", ".join(map(numbers.digits, re.findall(r"\d+", text)))
    is_shouted = text.isupper() and sum(map(str.isalpha, text)) > 2
    said = ", ".join(map(_aloud, spelled(text, names_capitals=not is_shouted)))
    if is_shouted:
        return f"{said}, all in capitals"
    return f"{said}, all in small letters" if text.islower() else said


def _aloud(character: str) -> str:
    if character.isdecimal():
        return numbers.digits(character)
    return re.sub(r"\bA$", numbers.letters("A"), character)
