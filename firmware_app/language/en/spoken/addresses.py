"""Email and web addresses, phone numbers, postcodes and other codes."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.rule import Match, after, before, rule, table

_MARKS = table(".=dot, @=at, /=slash, -=dash, _=underscore, +=plus, #=hash, ~=tilde")
_SPELLED = re.compile(r"[a-z]|[^aeiouy]{2,4}|uk|us|eu|ac|io|ai|ie|au|ca|de|edu|faq", re.IGNORECASE)
_DIAL = r"(?i)\b(?:call(?:ing)?|dial|ring|(?:tele)?phone|tel|fax|text|mobile|h(?:ot|elp)line|NHS)\b"
_DIALLED = re.compile(rf"{_DIAL}(?:[.:]?|[a-z ]* on| \d+ or) $|(?:emergency|phone) number is $")
_NEAR_DIALLING = re.compile(rf"{_DIAL}[a-z .:'’]*$")
_CODE_CUE = re.compile(
    r"""\b(?:ext|extension|postcode|zip|ref|reference|isbn
    |(?:booking|order|account|serial|confirmation|phone)[ ]number)[.:]?(?:[ ]is)?[ ]\#?$
    |,[ ](?-i:[A-Z]{2})[ ]$""",
    re.VERBOSE | re.IGNORECASE,
)


def _part(text: str) -> str:
    if text.isdecimal():
        return numbers.digits(text)
    return numbers.letters(text) if _SPELLED.fullmatch(text) else _MARKS.get(text, text)


@rule(r"""(?<![\w.@+-])(?:
    [\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}
    | (?: (?:https?://|www\.)[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}
        | (?:[\w-]{1,63}\.){1,5}(?:com|org|net|gov|edu|info|io|ai|uk|eu|ie|ca|au|nz|de|fr)\b )
      (?:/(?:[\w./#~-]{0,200}\w)?)? )""")
def address(match: Match) -> str:
    bare = re.sub(r"^https?://", "", match[0]).rstrip("/")
    return " ".join(map(_part, re.findall(r"\d+|[^\W\d_]+|.", bare)))


@rule(r"""(?<![\w.,:/+-])(?:\+\d{1,3}[ .-]?|1[ -])?(?:\(\d{1,5}\)[ ]?)?
    \d{1,12}(?:[ .-]\d{2,8}){0,5}(?![\w%]|[.,:]\d)""")
def phone(match: Match) -> str | None:
    text = match[0]
    groups = re.findall(r"\d+", text.replace("(0)", " "))
    count = sum(map(len, groups))
    certain = count >= 7 and re.fullmatch(
        r"[+(].*|0\d[\d ]*|0\d{2}[\d .-]*|(1[ -])?\d{3}[ .-]\d{3}[ .-]\d{4}|\d{3}-\d{3}[1-9]", text
    )
    if re.fullmatch(r"0\d[0-5][05]-[012]\d[0-5][05]", text):
        return None  # opening hours
    if not certain:
        direct = _DIALLED.search(before(match))
        cue = direct or _NEAR_DIALLING.search(before(match))
        counted = re.match(r" (?!is\b|as\b)[a-z]+s\b", after(match))
        years = re.fullmatch(r"(1\d|20)\d\d(-\d+)?|\d\d?\.\d\d.*", text)
        if not cue or counted or years or count < (3 if direct else 7):
            return None
    if len(groups[0]) == 11:
        groups[:1] = groups[0][:5], groups[0][5:8], groups[0][8:]
    said = ", ".join(map(numbers.digits, groups))
    return f"plus {said}" if text[0] == "+" else said


@rule(r"\b(?:[A-Z]{1,2}\d[A-Z\d]?[ ]\d(?!AM|PM)[A-Z]{2}|[A-Z]\d[A-Z][ ]\d[A-Z]\d)\b")
def postcode(match: Match) -> str:
    return ", ".join(numbers.code(half, by_digit=True) for half in match[0].split())


@rule(r"\b[A-Z]{0,4}\d[A-Z\d]{2,15}(?:-[A-Z\d]{1,8}){0,4}\b(?![.,:]\d)")
def reference(match: Match) -> str | None:
    if not _CODE_CUE.search(before(match)):
        return None
    return ", ".join(numbers.code(group, by_digit=True) for group in match[0].split("-"))


RULES = (address, reference, phone)
