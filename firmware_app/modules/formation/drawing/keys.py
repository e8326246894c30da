"""The keyboard and the keypad. Each function returns the room it leaves, and its parts."""

from dataclasses import replace

from firmware_app.contracts.panel import CODE_DIGITS, Draft
from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box
from firmware_app.modules.formation.drawing.parts import Masked, Part, Typed
from firmware_app.modules.formation.drawing.targets import Button, across, button, rows
from firmware_app.modules.formation.drawing.text import worded

KEY_GAP = 4
FIELD = 46
NARROWEST = 476  # ten keys of 44, and their gaps
_Row = list[tuple[str, float]]  # names and widths


def _characters(characters: str) -> _Row:
    return [(f"key {character}", 1) for character in characters]


def keyboard(
    room: Box, draft: Draft, three_rows: bool, height: float, code: str
) -> tuple[Box, list[Part]]:
    keys = (
        language.lines("screen.symbol_keys")
        if draft.symbols
        else language.lines("screen.letter_keys")
    )
    top, middle, bottom = (_characters(worded(row, code)) for row in keys)
    stop, query = _characters(language.line("screen.sentence_keys"))
    bottom = bottom if draft.symbols else [("shift", 1), *bottom]
    if three_rows:
        plan = [
            [*top, query, ("backspace", 2)],
            [*middle, stop, ("send", 2)],
            [*bottom, ("space", 3), ("symbols", 2)],
        ]
    else:
        last: _Row = [("symbols", 2), stop, ("space", 4), query, ("send", 2)]
        plan = [top, middle, [*bottom, ("backspace", 2)], last]
    left, field, buttons = _keys(room, plan, height, min(0, room.width - NARROWEST) / 2)
    return left, [Typed(field, draft.text), *(_dressed(key, draft) for key in buttons)]


def _dressed(key: Button, draft: Draft) -> Button:
    match key.name:
        case "shift":
            return replace(key, lit=draft.shifted)
        case "send":
            return replace(key, lit=bool(draft.text))
        case "symbols" if draft.symbols:
            return replace(key, label=language.line("screen.letters_label"))
        case name if draft.shifted and name.startswith("key "):
            return replace(key, label=key.label.upper())
    return key


def keypad(room: Box, digits: int, squat: bool, height: float) -> tuple[Box, list[Part]]:
    plan: list[_Row]
    if squat:
        plan = [
            *map(_characters, ("12345", "67890")),
            [("close", 1), ("backspace", 1), ("send", 3)],
        ]
    else:
        last: _Row = [("close", 0.5), ("backspace", 0.5), *_characters("0"), ("send", 1)]
        plan = [*map(_characters, ("123", "456", "789")), last]
    left, field, buttons = _keys(room, plan, height)
    whole = digits == CODE_DIGITS
    lit = (replace(key, lit=whole and key.name == "send") for key in buttons)
    return left, [Masked(field, digits), *lit]


def _keys(
    room: Box, plan: list[_Row], height: float, inset: float = 0
) -> tuple[Box, Box, list[Button]]:
    height = min(height, (room.height - FIELD - 4) / len(plan) - KEY_GAP)
    left, boxes = rows(room, len(plan), height, KEY_GAP)
    buttons = []
    for row, box in zip(plan, boxes, strict=True):
        names, widths = zip(*row, strict=True)
        for name, cell in zip(names, across(box.inset(inset, 0), widths, KEY_GAP), strict=True):
            character = name.partition(" ")[2]
            key = Button(cell, name, character, largest=27) if character else button(cell, name)
            buttons.append(key)
    left, field = left.cut_bottom(FIELD, 8)
    return left, field, buttons
