"""Applies the rules in order. The first to claim a stretch of text says it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from firmware_app.language.en.spoken import (
    abbreviations,
    addresses,
    codes,
    figures,
    measures,
    money,
    names,
    numbers,
    times,
)
from firmware_app.language.en.spoken.lexicon import Lexicon

# To add a rule, write it in the file for its kind and list it here.
_RULES = (
    times.numeric_date,
    addresses.postcode,
    codes.code,
    *addresses.RULES,
    figures.idiom,
    figures.verse,
    figures.ratio,
    *money.RULES,
    *times.CLOCK_RULES,
    *times.CALENDAR_RULES,
    names.floor,
    names.age_group,
    names.label,
    money.small_change,
    figures.ordinal,
    *measures.RULES,
    times.plural,
    *abbreviations.RULES,
    times.year,
    names.world_war,
    names.compass_point,
    names.roman_numeral,
    names.letter_a,
    names.mixed_code,
    figures.fraction,
    figures.dotted,
    figures.plain,
    *figures.SIGN_RULES,
)


class Pronouncer:
    """Turns a caption into the text that the voice is given."""

    def __init__(self, pronunciations: Mapping[str, str]) -> None:
        self._lexicon = Lexicon(
            {_plain(written): _sayable(said) for written, said in pronunciations.items()}
        )

    def spoken(self, text: str) -> str:
        """The result holds no digit and no currency sign."""
        text = _plain(text)
        return _rewrite(text, self._lexicon.find(text))


def _sayable(said: str) -> str:
    """An operator's spelling stands as it is, unless it has figures of its own."""
    has_figures = any(char.isnumeric() or unicodedata.category(char) == "Sc" for char in said)
    return _rewrite(_plain(said), ()) if has_figures else said


def _plain(text: str) -> str:
    """One form for each kind of digit, fraction, hyphen and space."""
    # Composed a stretch at a time, because a long run of accents takes quadratic time.
    text = re.sub(r".?[^\x00-\x7f]{1,30}", lambda run: unicodedata.normalize("NFC", run[0]), text)
    text = re.sub(r"[^\x00-\x7f]", _plain_character, text)
    return " ".join(text.split())


def _plain_character(match: re.Match[str]) -> str:
    char = match[0]
    if char.isdecimal():
        return str(int(char))
    kind = unicodedata.decomposition(char)
    if kind.startswith(("<fraction>", "<wide>")) or unicodedata.category(char) == "Nl":
        gap = " " if match.string[match.start() - 1 : match.start()].isdecimal() else ""
        gap = gap if kind.startswith("<fraction>") else ""
        return gap + unicodedata.normalize("NFKC", char).replace("⁄", "/")
    return {"‐": "-", "‑": "-", "‒": "–", "⁄": "/"}.get(char, char)


def _rewrite(text: str, fixed: Iterable[tuple[int, int, str]]) -> str:
    claims: dict[int, tuple[int, str]] = {}
    taken = bytearray(len(text))

    def claim(start: int, end: int, said: str) -> None:
        claims[start] = end, said
        taken[start:end] = b"\1" * (end - start)

    for entry in fixed:
        claim(*entry)
    for rule in _RULES:
        position = 0
        while match := rule.pattern.search(text, position):
            start, end = match.span()
            said = None if any(taken[start:end]) else rule.say(match)
            if said is not None:
                claim(start, end, said)
            position = start + 1 if said is None else end

    parts, position = [], 0
    for start, (end, said) in sorted(claims.items()):
        parts += [text[position:start], said]
        position = end
    return _join([*parts, text[position:]])


def _join(parts: list[str]) -> str:
    joined = [""]
    for part in filter(None, parts):
        touches = re.match(r"[\w.%]", joined[-1][-1:]) and part[0].isalnum()
        joined.append(" " + part if touches else part)
    said = re.sub(r"\d+|[^\x00-\x7f]|\$", _leftover, "".join(joined))
    return re.sub(r" (?=[.,;:!?](?: |$))", "", " ".join(said.split()))


def _leftover(match: re.Match[str]) -> str:
    """Whatever figure or currency sign no rule could place."""
    text = match[0]
    if text.isdecimal():
        return f" {numbers.cardinal(text)} "
    if unicodedata.category(text) == "Sc":
        name = unicodedata.name(text, "").lower().removesuffix(" sign")
        return f" {money.currency_name(text) or name} "
    if text.isnumeric() and not text.isalpha():
        return f" {numbers.number(f'{abs(unicodedata.numeric(text)):.3f}'.removesuffix('.000'))} "
    return text
