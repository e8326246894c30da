"""Takes out of a visitor's words whatever could say who they are."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from firmware_app.language.en.text import everyday_words, key_words, plain

STEM_LETTERS = 5
BLANK = "[…]"
_DIGIT = r"(?:\d|\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double)\b)"
_EMAIL = re.compile(
    r"\S+ ?@ ?\S*\w|\b[\w.]+(?: (?:dot|underscore) \w+)* at \w+(?:(?: dot |\.)[a-z]+)+\b", re.I
)
# Five digits are more than any year, price or time needs.
_LONG_NUMBER = re.compile(
    rf"[+(]*(?:\b[a-z]+(?=\d))?{_DIGIT}(?:[\s().,/-]*{_DIGIT}){{4,}}\w*", re.I
)
_POSTCODE = re.compile(r"\b[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}\b(?<![ap]m)", re.I)
_ADDRESS = re.compile(r"(?<=\blive )(?:at|on|in) [^,.?!]+|(?<=\baddress is )[^,.?!]+", re.I)
_NEXT = r"(?!(?:and|but|i|is|are|was|can|could|do|does|how|wh\w+|from|here|at|in|to|has|needs?)\b)"
_ANY_CASE = rf"{_NEXT}[^\W\d][\w'’-]*(?: {_NEXT}[^\W\d][\w'’-]*){{0,2}}"
_CAPITALS = r"(?-i:(?!I\b)[A-ZÀ-Þ][\w'’-]*(?: (?!I\b)[A-ZÀ-Þ][\w'’-]*)*)"
_RELATIVE = (
    r"(?:son|daughter|wife|husband|partner|friend|mum|mom|mother|dad|father|brother|sister|child"
    r"|grand\w+|aunt|uncle|cousin|niece|nephew|colleague|boss)"
)
_WORD = re.compile(r"(?<![\w\['’])(?:[OD]['’])?[^\W\d_]{2,}")
_NO_NAME_AFTER = re.compile(r"(?:^|[.?!:\"“]|\b(?:an?|the|any))$", re.I)
_NAMES = [
    re.compile(rf"(\b(?:{lead}) ){name}", re.I)
    for lead, name in (
        (r"(?:sur)?name(?: is|['’]s| of)|call me(?! an?\b)|i['’]m called|i am called", _ANY_CASE),
        (r"mr\.?|mrs\.?|ms\.?|dr\.?", _ANY_CASE),
        (
            rf"i['’]m|i am|this is|named|called|miss|doctor|patient|(?:my|our) {_RELATIVE},?"
            r"|(?:booking|reservation|booked|appointment|message|parcel) (?:is )?(?:for|under|with)"
            r"|meeting|visiting|here to (?:see|meet|visit)",
            _CAPITALS,
        ),
    )
]


def with_details_as_in(source: str, text: str) -> str:
    """Rewording loses the capitals and the @ by which details are found, so this puts them back."""
    for pattern in (_EMAIL, *_NAMES):
        for found in pattern.finditer(source):
            parts = re.split(rf"\b{re.escape(plain(found[0]))}\b", text, flags=re.I)
            text = found[0].join(parts) if plain(found[0]) else text
    return text


def without_echoes(text: str, sources: Iterable[str]) -> str:
    """Blank each word that says what one of the sources is about, in any of its forms."""
    stems = {word[:STEM_LETTERS] for source in sources for word in key_words(source)}

    def blanked(found: re.Match[str]) -> str:
        forms = (form for word in key_words(found[0]) for form in _forms(word))
        return BLANK if any(form[:STEM_LETTERS] in stems for form in forms) else found[0]

    return strip_personal(re.sub(r"[^\W_]+(?:['’][^\W_]+)?", blanked, text))


def _forms(word: str) -> list[str]:
    return [word, f"{word}s", *(word.removesuffix(end) for end in ("s", "es", "ed", "ing"))]


def has_contact_details(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_EMAIL, _LONG_NUMBER, _POSTCODE))


def without_names(text: str, venues: frozenset[str]) -> str:
    """Blank each word that may be a person's name, though nothing in the sentence marks it as one.

    `venues` are the words of the venue's own documents, which are public."""
    last_end = -1

    def blanked(found: re.Match[str]) -> str:
        nonlocal last_end
        word, before = found[0].lower(), text[: found.start()].rstrip(" ")
        if word in venues and len(before) != last_end:
            return found[0]
        is_unusual = word not in everyday_words()
        # A sentence's first word has its capital anyway, and "a Tesla" is a thing.
        is_capital = (
            found[0][0].isupper() and found[0][1:].islower() and not _NO_NAME_AFTER.search(before)
        )
        is_proper = is_capital and found[0] not in everyday_words()
        is_surname = len(before) == last_end and (is_unusual or is_proper)
        if not (_unaccented(word) in _personal_names() or is_proper or is_surname):
            return found[0]
        last_end = found.end()
        return "[name]"

    return re.sub(r"(?:\[name\] )+(?=\[name\])", "", _WORD.sub(blanked, text))


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()


@cache
def _personal_names() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("personal_names.txt").read_text("utf-8").split())


def strip_personal(text: str) -> str:
    text = _EMAIL.sub("[email]", text)
    text = _ADDRESS.sub("[address]", _POSTCODE.sub("[address]", text))
    text = _LONG_NUMBER.sub("[number]", text)
    for name in _NAMES:
        text = name.sub(r"\1[name]", text)
    return text
