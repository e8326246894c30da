"""Each page of the touch controls, laid out in units from the bottom of its room."""

import math
from dataclasses import replace

from firmware_app.contracts.panel import Page, PanelView, Preferences
from firmware_app.language import language
from firmware_app.modules.formation.drawing import cards, keys
from firmware_app.modules.formation.drawing.forms import Form, Forms
from firmware_app.modules.formation.drawing.layer import Box
from firmware_app.modules.formation.drawing.parts import Meter, Part
from firmware_app.modules.formation.drawing.targets import GAP, Button, across, button, rows

LOW_ROW = 48
LOW_KEY = 44
MOST_IN_A_ROW = 3  # of languages


def form_for(forms: Forms, view: PanelView) -> Form:
    match view.page:
        case Page.KEYBOARD:
            return forms.typing
        case Page.CODE | Page.NOTICE | Page.KEYPAD:
            return forms.sheet
        case Page.PLACE if view.card.picture or view.card.qr_code:
            return forms.sheet
    return forms.face


def caption_height(view: PanelView) -> float:
    """The least that is left for the captions: three lines, or two large ones by a notice."""
    return 126 if view.preferences.large and view.page is not Page.NOTICE else 98


def fill_from_bottom(
    room: Box, kept: float, forms: Forms, view: PanelView, captioned: bool
) -> tuple[Box, list[Part]]:
    """The room that is left, of which `kept` is wanted, and the page's parts."""
    low = view.preferences.low
    spare = room.height - kept - (8 if kept else 0)
    row = LOW_ROW if low or spare < 190 else 68 if forms.tall else 56
    match view.page:
        case Page.KEYBOARD:
            height: float = LOW_KEY if low else row
            return keys.keyboard(room, view.draft, forms.three_rows, height, view.language)
        case Page.KEYPAD:
            squat = low or spare < keys.FIELD + 4 * (LOW_ROW + GAP)
            height = min(row, (spare - keys.FIELD - 4) / (3 if squat else 4) - keys.KEY_GAP)
            return keys.keypad(room, view.digits, squat, max(LOW_ROW, height))
        case Page.OPTIONS:
            return _options(room, view.preferences, max(row, 52))
        case Page.LANGUAGES:
            return _languages(room, view, max(row, 52))
    left, named = _way_to_languages(room, view)
    parts: list[Part] = []
    if view.yes_or_no or view.page in (Page.CODE, Page.NOTICE):
        left, parts = _answers(left, view.yes_or_no, row)
    spare -= room.height - left.height
    card = view.card
    has_art, has_sign = card.picture or card.qr_code, card.name or card.degrees is not None
    if card.to_copy:
        for_the_place = spare / 2 if has_art else (cards.SIGN + 3 * cards.PAD) * bool(has_sign)
        above, copied = cards.to_copy(left, card.to_copy, max(LOW_ROW, spare - for_the_place))
        left, parts, spare = above, parts + copied, spare - (left.height - above.height)
    match view.page:
        case Page.CODE:
            left, box = left.cut_bottom(min(spare, 320 if view.notice else 170), 8)
            parts += cards.code(box, view.code, view.notice)
        case Page.NOTICE:
            left, box = left.cut_bottom(min(spare, 130 + len(view.notice)), 8)
            parts += cards.notice(box, view.notice, 30 if view.preferences.large else 25)
        case Page.PLACE if has_art:
            left, box = left.cut_bottom(min(spare, 640 if view.card.picture else 360), 8)
            parts += cards.place(box, view.card)
        case Page.PLACE if has_sign:
            left, box = left.cut_bottom(cards.SIGN + 2 * cards.PAD, 8)
            parts += cards.sign(box, view.card)
        case Page.HOME if view.suggestions:
            height = min(row, 56)
            most = min(2 if low or captioned else 3, int((spare + GAP) / (height + GAP)))
            left, parts = _suggestions(left, view, max(1, most), height)
    return left, parts + named


def _way_to_languages(room: Box, view: PanelView) -> tuple[Box, list[Part]]:
    """The others, each by its own name, so that whoever needs one can read it."""
    others = {code or language.code: name for code, name in view.languages if code != view.language}
    if not others:
        return room, []
    left, (row,) = rows(room, 1, LOW_KEY)
    if len(others) > MOST_IN_A_ROW:
        return left, [Button(row, "languages", " · ".join(others.values()), largest=17)]
    cells = zip(others.items(), across(row, [1] * len(others)), strict=True)
    return left, [Button(box, f"language {code}", name, largest=19) for (code, name), box in cells]


def _languages(room: Box, view: PanelView, height: float) -> tuple[Box, list[Part]]:
    left, lines = rows(room, math.ceil(len(view.languages) / MOST_IN_A_ROW), height)
    boxes = (box for line in lines for box in across(line, [1] * MOST_IN_A_ROW))
    return left, [
        Button(
            box, f"language {code or language.code}", name, lit=code == view.language, largest=19
        )
        for (code, name), box in zip(view.languages, boxes, strict=False)
    ]


def _answers(room: Box, yes_or_no: bool, height: float) -> tuple[Box, list[Part]]:
    """Yes and no look alike, so that neither is the one to press."""
    names = ["yes", "no"] if yes_or_no else ["close"]
    left, (row,) = rows(room, 1, height)
    cells = zip(names, across(row, [1] * len(names), 12), strict=True)
    return left, [
        Button(box, name, language.line(f"screen.labels.{name}"), largest=27, outlined=True)
        for name, box in cells
    ]


def _suggestions(room: Box, view: PanelView, most: int, height: float) -> tuple[Box, list[Part]]:
    everything = view.suggestions
    count = min(most, len(everything))
    shares_a_row = most > 1 and len(everything) == most + 1  # so that three offers all show
    first = 0 if shares_a_row else view.turn % math.ceil(len(everything) / most) * most
    left, boxes = rows(room, count, height)
    parts: list[Part] = []
    if shares_a_row:
        boxes[-1:] = across(boxes[-1], [1, 1])
    elif len(everything) > count:
        boxes[-1], more = boxes[-1].cut_right(56, GAP)
        parts.append(button(more, "more"))
    largest = 25 if view.preferences.large else 19
    for number, box in enumerate(boxes):
        question = everything[(first + number) % len(everything)]
        parts.append(
            Button(box, f"suggestion {number + 1}", question, largest=largest, outlined=True)
        )
    return left, parts


def _options(room: Box, chosen: Preferences, height: float) -> tuple[Box, list[Part]]:
    left, (upper, lower) = rows(room, 2, height)
    quieter, meter, louder = across(upper, [1, 1, 1])
    parts = [button(quieter, "quieter"), Meter(meter, chosen.volume), button(louder, "louder")]
    switches = {"large": chosen.large, "contrast": chosen.contrast, "slow": chosen.slow}
    for (name, on), box in zip(switches.items(), across(lower, [1, 1, 1]), strict=True):
        switch = button(box, name, lit=on)
        parts.append(replace(switch, icon="tick") if on else switch)  # not by colour alone
    return left, parts
