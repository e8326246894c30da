"""Turns the line breaks and gaps that markup leaves behind into spaces and full stops."""

from collections.abc import Iterable, Iterator

from firmware_app.language.en.spoken.lookahead import Lookahead
from firmware_app.language.en.spoken.vocabulary import STARTERS

# All three count as white space.
LINE = "\n"
ITEM = "\f"  # a list item or a block begins
ASIDE = "\v"  # an emoji or a stage direction stood here

_MARKS = ".,;:!?…"
_CLOSERS = "\"'”’)"


def punctuated(pieces: Iterable[str]) -> Iterator[str]:
    """Single-spaced text in which every line and list item is a sentence."""
    source = Lookahead(pieces)
    last = mark = gap = ""  # `mark` is `last`, looking through closing quotes
    for char in source:
        if char.isspace():
            gap += char if char not in gap else ""
            if last and last != " " and mark in _MARKS:
                last = " "
                yield last  # at once, because it settles the mark before it
            continue
        decimal = char == "." and (gap or not last) and source.peek().isdecimal()
        is_mark = char in _MARKS and not decimal
        if is_mark and last in ("", " ", "!", "?", ",", ";", ":"):
            continue  # it has nothing to punctuate, or only repeats the last mark
        if gap and last and not is_mark and char != ")" and last != "(":
            if mark not in _MARKS and _starts_sentence(char, gap, source):
                mark = "."
                yield mark
            if last != " ":
                yield " "
        elif char == "—" and last.isalpha():
            gap = " "
            last = mark = char
            yield " —"
            continue
        if ITEM in gap and mark not in (",", ";"):
            word = source.run(str.isalpha, limit=1)
            char = char.upper() if not word.isupper() else char  # not "IPhone"
        yield char
        last, gap = char, ""
        mark = mark if char in _CLOSERS and mark else char


def _starts_sentence(char: str, gap: str, source: Lookahead) -> bool:
    if ITEM in gap or (LINE in gap and not char.islower()):
        return True
    return ASIDE in gap and char.isupper() and char + source.run(str.isalpha) in STARTERS
