"""Numbers and letters in words."""

import re

from num2words import num2words

from firmware_app.language.en.spoken.rule import words

DECIMAL = r"(?:(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,12})?|(?<![\w.])\.\d{1,12})(?!\d)"
FRACTION = r"(?:\d{1,3}[ -])?\d{1,2}/(?:[234568]|10|16|32|100)(?![\d/])"
START = r"(?<!\d)(?<!\d[.,:])"  # not partway through a number

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PARTS = {"2": ("half", "halves"), "4": ("quarter", "quarters")}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_SAID_AS_WORDS = words("COVID PIN ISO ZIP")


def digits(text: str) -> str:
    return " ".join(_DIGITS[int(char)] for char in text if char.isdecimal())


def cardinal(text: str) -> str:
    if len(text) > 15 or (len(text) > 1 and text[0] == "0"):
        return digits(text)
    return str(num2words(int(text))).replace(",", "")


def ordinal(text: str) -> str:
    return str(num2words(int(text.replace(",", "")), to="ordinal")).replace(",", "")


def number(text: str) -> str:
    """Says a DECIMAL or a FRACTION."""
    if "/" in text:
        return _fraction(text)
    whole, _, part = text.replace(",", "").partition(".")
    said = cardinal(whole) if whole else ""
    return f"{said} point {digits(part)}".strip() if part else said


def _fraction(text: str) -> str:
    *whole, top, bottom = re.split(r"[ /-]", text)
    one, many = _PARTS.get(bottom, (ordinal(bottom), ordinal(bottom) + "s"))
    one, many = one.removeprefix("one "), many.removeprefix("one ")
    part = f"{'an' if one[0] == 'e' else 'a'} {one}" if top == "1" else f"{cardinal(top)} {many}"
    return f"{cardinal(whole[0])} and {part}" if whole else part


def pair(text: str) -> str:
    """The last two digits of a time, a year or a room."""
    return f"oh {cardinal(text[1])}" if text[0] == "0" else cardinal(text)


def in_pairs(text: str) -> str:
    """101 is "one oh one" and 1887 "eighteen eighty-seven"."""
    if len(text) > 4 or text[0] == "0":
        return digits(text)
    if len(text) < 3 or text.endswith("000"):
        return cardinal(text)
    return f"{cardinal(text[:-2])} {'hundred' if text.endswith('00') else pair(text[-2:])}"


def year(text: str) -> str:
    return cardinal(text) if re.fullmatch(r"\d00\d", text) else in_pairs(text)


def plural(said: str) -> str:
    return re.sub(r"y$", "ie", re.sub(r"x$", "xe", said)) + "s"


def roman(numeral: str) -> str:
    values = [_ROMAN[char] for char in numeral]
    following = [*values[1:], 0]
    return str(sum(-v if v < then else v for v, then in zip(values, following, strict=True)))


def letters(text: str) -> str:
    """espeak reads a lone A as the article, but as a letter when a hyphen joins it to another."""
    return "eigh" if text in ("a", "A") else "-".join(text.upper())


def code(text: str, by_digit: bool = False) -> str:
    """Letters and digits mixed: 12B, A1, BA2490."""
    said = []
    for run in re.findall(r"\d+|[^\W\d_]+", text):
        if run.isdecimal():
            said.append(digits(run) if by_digit or len(run) > 3 else in_pairs(run))
        elif len(run) == 1 or (run.isupper() and len(run) < 5 and run not in _SAID_AS_WORDS):
            said.append(letters(run))
        else:
            said.append(run)
    return " ".join(said)
