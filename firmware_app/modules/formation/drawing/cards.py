"""What is shown on paper: a place, something to copy, a code to keep, or a notice."""

from firmware_app.contracts.panel import Card
from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box
from firmware_app.modules.formation.drawing.parts import Arrow, Image, Paper, Part, Text, Verbatim
from firmware_app.modules.formation.drawing.targets import button

PAD = 8
SIGN = 56  # the height of a place's name and arrow
LARGEST_QR = 260
COPIED_LINE = 46
MOST_COPIED = 3  # the captions have any others


def way_to(degrees: float) -> str:
    return language.lines("screen.ways")[round(degrees / 45) % 8]


def sign(box: Box, card: Card) -> list[Part]:
    """For a place with nothing to look at."""
    return [Paper(box), *_name_and_way(box.inset(PAD, PAD), card)]


def place(box: Box, card: Card) -> list[Part]:
    parts: list[Part] = [Paper(box)]
    art, foot = box.inset(PAD, PAD).cut_bottom(SIGN, PAD)
    art = art.inset(4, 2)
    foot, close = foot.cut_right(66, PAD)
    if card.qr_code:
        code = art
        if card.picture and art.height > 1.2 * art.width:
            art, code = art.cut_bottom(min(LARGEST_QR, 0.4 * art.height), PAD)
        elif card.picture:
            art, code = art.cut_right(min(LARGEST_QR, 0.42 * art.width, art.height), PAD)
        side = min(code.width, code.height - 20, LARGEST_QR)
        code, hint = code.inset(0, (code.height - side - 20) / 2).cut_bottom(20)
        parts += [
            Image(code, card.qr_code, crisp=True),
            Text(hint, language.line("screen.qr_hint"), 15, True),
        ]
    if card.picture:
        parts.append(Image(art, card.picture))
    return [*parts, *_name_and_way(foot, card), button(close, "close")]


def _name_and_way(box: Box, card: Card) -> list[Part]:
    if card.degrees is None:
        return [Text(box.inset(PAD, 0), card.name, 27)]
    arrow, words = box.cut_right(box.width - box.height - 12, 12)
    name, way = words.cut_bottom(22 if card.name else words.height)
    parts = [Arrow(arrow, card.degrees), Text(way, way_to(card.degrees), 17)]
    return [*parts, Text(name, card.name, 25)] if card.name else parts


def to_copy(room: Box, texts: tuple[str, ...], spare: float) -> tuple[Box, list[Part]]:
    """Takes what it needs from the bottom of the room, and gives back the rest."""
    texts = texts[:MOST_COPIED]
    left, box = room.cut_bottom(min(spare, COPIED_LINE * len(texts) + 2 * PAD), PAD)
    inner = box.inset(2 * PAD, PAD)
    height = inner.height / len(texts)
    lines = (inner._replace(y=inner.y + n * height, height=height) for n in range(len(texts)))
    return left, [Paper(box), *map(Verbatim, lines, texts)]


def code(box: Box, digits: str, notice: str) -> list[Part]:
    inner = box.inset(2 * PAD, PAD)
    figures, words = inner.cut_bottom(
        inner.height - min(96, (0.4 if notice else 0.62) * inner.height)
    )
    half = len(digits) // 2
    return [
        Paper(box),
        Text(figures, f"{digits[:half]} {digits[half:]}", 64, centred=True),
        Text(words, notice or language.line("screen.code_hint"), 22, centred=True),
    ]


def notice(box: Box, text: str, largest: int) -> list[Part]:
    return [Paper(box), Text(box.inset(2 * PAD, PAD), text, largest)]
