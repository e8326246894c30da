"""The lines that are written for a character, in each of the manners in lines/manners."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from firmware_app.contracts.settings import Example, Persona
from firmware_app.language.en import first_person
from firmware_app.language.en.fixed import LINES
from firmware_app.language.en.stemming import stem
from firmware_app.language.en.text import key_words
from firmware_app.language.templates import languages_named

_FOLDER = Path(__file__).with_name("lines") / "manners"
_USUAL = "warm"
_PLACEHOLDER = re.compile(r"\{(name|role|staff)\}")


def manner_of(persona: Persona) -> str:
    return persona.manner or _nearest_manner(persona.tone)


def written(manner: str, kind: str) -> tuple[str, ...]:
    return _in_order(manner, kind, lively=True)


def lines(persona: Persona, kind: str, lively: bool | None = None) -> list[str]:
    """Only the three placeholders are filled in, so an operator's other braces stay text."""
    values = {"name": persona.name, "role": persona.role.rstrip("."), "staff": persona.staff}
    shipped = _in_order(manner_of(persona), kind, lively is not False)
    own, usual = (
        [line for line in each if persona.staff or "{staff}" not in line]
        for each in (persona.lines.get(kind, ()), shipped)
    )
    return [
        " ".join(_PLACEHOLDER.sub(lambda found: values[found[1]], line).split())
        for line in own or usual
    ]


def examples(persona: Persona) -> Sequence[Example]:
    return persona.examples or [Example(**e) for e in _manners()[manner_of(persona)]["examples"]]


def own_facts(persona: Persona) -> Sequence[str]:
    return first_person.facts(persona.backstory, persona.name)


def speaks(others: Sequence[str]) -> str:
    if not others:
        return LINES.line("character.languages")
    return LINES.line("character.speaks", languages=languages_named(["en", *others], "en"))


def without_staff(text: str) -> str:
    pairs = LINES.lines("character.without_staff")
    for key, reworded in zip(pairs[::2], pairs[1::2], strict=True):
        text = text.replace(LINES.line(key), reworded)
    return text


@cache
def _manners() -> dict[str, dict[str, Any]]:
    files = sorted(_FOLDER.glob("*.toml"), key=lambda file: (file.stem != _USUAL, file.stem))
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}


def _in_order(manner: str, kind: str, lively: bool) -> tuple[str, ...]:
    entry = _manners()[manner][kind]
    if isinstance(entry, list):
        return tuple(entry)
    return (*entry["bright"], *entry["quiet"]) if lively else (*entry["quiet"], *entry["bright"])


def _nearest_manner(tone: str) -> str:
    """A word counts for less if it describes several manners, or if it comes late in the tone."""
    described = {
        manner: {stem(word) for each in entry["tones"] for word in key_words(each)}
        for manner, entry in _manners().items()
    }
    weights = dict.fromkeys(described, 0.0)
    for place, word in enumerate(map(stem, key_words(tone))):
        fitting = [manner for manner, words in described.items() if word in words]
        for manner in fitting:
            weights[manner] += 1 / len(fitting) / (place + 4)
    return max(weights, key=weights.__getitem__)
