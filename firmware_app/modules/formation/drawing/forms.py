"""Where things go on an upright picture of any size, with touch controls or without.

The boxes of a Staging or a Layout are in whole pixels, and all others are in units.
A screen is at least 480 units each way, and a unit is never under a pixel on one of 480 pixels.
"""

from dataclasses import dataclass

from firmware_app.modules.formation.drawing.layer import Box

SIDE_BY_SIDE_FROM = 1.3  # width over height
CHARACTER_WIDTH = 480
ABOVE_HEAD = 232  # character units from the head's centre to the top of the lantern's glow
BELOW_HEAD = 248  # to the lowest point of the coat that may be shown
BELOW_HEAD_CROPPED = 196  # to just under the bow tie
TALK_BAR_FROM = 260  # units of height; shallower captions have the button beside them

CHARACTER_HEIGHT = ABOVE_HEAD + BELOW_HEAD_CROPPED
MARGIN = 10
DOCK = 70  # the strip along the bottom, whose buttons are always there
HEADROOM = 30  # on a narrow screen, so that the lantern cannot swing over the AI notice
WIDEST = 1000
TALL_FROM = 760
SIGNS = 84  # the height of their row
SIGNS_FROM = 220  # units of width; on a narrower stage they would hide the face
MASTHEAD_FROM = 130  # units of width
THREE_ROWS_FROM = 700  # units of width; a narrower keyboard has four rows


@dataclass(frozen=True)
class Staging:
    """Where the character stands, and what is always around it."""

    size: tuple[int, int]
    stacked: bool  # captions are on a desk below the character, rather than beside it
    unit: float  # pixels per unit of text and spacing
    scale: float  # pixels per unit of the character
    head: tuple[int, int]
    stage: Box
    status: Box
    notice: Box
    desk: bool  # the character stands behind one, which fills the picture below the stage
    signs: Box | None  # along the foot of the stage, for the name and the logo, if there is room
    masthead: Box | None  # a better place for a wide logo, if there is one


@dataclass(frozen=True)
class Layout(Staging):
    """The screen without touch controls."""

    captions: Box
    mute: Box
    talk: Box  # the large button, which takes a part of `captions` while it is shown
    captions_by_talk: Box  # the part that it leaves


def _box(x: float, y: float, width: float, height: float) -> Box:
    return Box(round(x), round(y), round(width), round(height))


def _foot(stage: Box, unit: float) -> Box | None:
    if stage.width < SIGNS_FROM * unit:
        return None
    height = min(SIGNS * unit, 0.2 * stage.width)
    return stage.inset(MARGIN * unit, 8 * unit).cut_bottom(height)[1].in_pixels()


def _share(captions: Box, unit: float) -> tuple[Box, Box]:
    """The large button's place, and what is left for the captions."""
    x, y, width, height = captions
    gap = round(12 * unit)
    if height >= TALK_BAR_FROM * unit:
        bar = round(min(128 * unit, max(88 * unit, 0.26 * height)))
        return Box(x, y + height - bar, width, bar), Box(x, y, width, height - bar - gap)
    key = round(160 * unit)
    return Box(x + width - key, y, key, height), Box(x, y, width - key - gap, height)


def lay_out(width: int, height: int) -> Layout:
    return _beside(width, height) if width >= SIDE_BY_SIDE_FROM * height else _stack(width, height)


def _beside(width: int, height: int) -> Layout:
    unit = min(width / 800, height / 480)
    scale = min(0.58 * width / CHARACTER_WIDTH, height / (ABOVE_HEAD + BELOW_HEAD))
    stage_width = CHARACTER_WIDTH * scale
    gap = 18 * unit
    column = min(width - stage_width - gap, 560 * unit)
    left = (width - stage_width - column - gap) / 2
    x = round(left) + round(stage_width)
    head_y = height - BELOW_HEAD * scale
    captions = _box(x, 84 * unit, column, height - 138 * unit)
    talk, captions_by_talk = _share(captions, unit)
    stage = _box(left, 0, stage_width, height)
    tail = round(12 * unit)  # the button lines up with the bubbles, not with their tails
    return Layout(
        size=(width, height),
        stacked=False,
        unit=unit,
        scale=scale,
        head=(round(left + stage_width / 2), round(head_y)),
        stage=stage,
        status=_box(x + 12 * unit, gap, 204 * unit, 54 * unit),
        notice=_box(x + 12 * unit, height - 44 * unit, column - 12 * unit, 32 * unit),
        desk=False,
        signs=_foot(stage, unit),
        masthead=None,
        captions=captions,
        mute=_box(captions.right - 66 * unit, gap, 66 * unit, 54 * unit),
        talk=talk._replace(x=talk.x + tail, width=talk.width - tail),
        captions_by_talk=captions_by_talk,
    )


def _stack(width: int, height: int) -> Layout:
    unit = min(width / 520, height / 560)
    gap = 12 * unit
    stage_height = round(min(0.655 * height, max(1.1 * width, 0.55 * height)))
    scale = min(width / CHARACTER_WIDTH, stage_height / (ABOVE_HEAD + BELOW_HEAD_CROPPED))
    spare = stage_height / scale - ABOVE_HEAD - BELOW_HEAD_CROPPED
    below = min(BELOW_HEAD, BELOW_HEAD_CROPPED + spare / 2)
    captions = _box(gap, stage_height + gap, width - 2 * gap, height - stage_height - 2 * gap)
    talk, captions_by_talk = _share(captions, unit)
    return Layout(
        size=(width, height),
        stacked=True,
        unit=unit,
        scale=scale,
        head=(width // 2, round(stage_height - below * scale)),
        stage=_box(0, 0, width, stage_height),
        status=_box(gap, gap, 180 * unit, 47 * unit),
        notice=_box(width - gap - 148 * unit, gap, 148 * unit, 47 * unit),
        desk=True,
        signs=_foot(_box(0, 0, width - gap - 66 * unit, stage_height), unit),  # beside `mute`
        masthead=None,
        captions=captions,
        mute=_box(width - gap - 66 * unit, stage_height - gap - 54 * unit, 66 * unit, 54 * unit),
        talk=talk,
        captions_by_talk=captions_by_talk,
    )


@dataclass(frozen=True)
class Form:
    staging: Staging
    room: Box  # controls fill it from the bottom, and the captions take what they leave
    captions: Box | None = None  # unless they have a place of their own


class Forms:
    """`face` is the usual one. In `sheet` and `typing` the character steps back to make room."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        wide = size[0] >= SIDE_BY_SIDE_FROM * size[1]
        self.unit = max(min(max(size) / 800, min(size) / 480), min(1.0, min(size) / 480))
        width, height = size[0] / self.unit, size[1] / self.unit
        used = min(width, WIDEST)
        self._above_dock = Box((width - used) / 2, 0, used, height - DOCK)
        self.dock = Box(self._above_dock.x + MARGIN, height - DOCK + 9, used - 2 * MARGIN, 56)
        self.tall = not wide and height >= TALL_FROM
        self.three_rows = wide and used >= THREE_ROWS_FROM
        floor = height - DOCK
        if wide:
            self.face = self._beside(min(0.56 * used / CHARACTER_WIDTH, floor / CHARACTER_HEIGHT))
            self.sheet = self._beside(0.36 * min(used, 860) / CHARACTER_WIDTH, stepped_back=True)
            self.typing = self._banner(
                min(0.45 * height, floor - (236 if self.three_rows else 256))
            )
        else:
            self.face = self._above(min(0.5 * height, floor - 215))
            self.sheet = self.typing = (
                self._above(0.29 * height) if self.tall else self._banner(min(200, floor - 280))
            )

    def _beside(self, scale: float, stepped_back: bool = False) -> Form:
        area = self._above_dock
        stage, column = area.cut_right(area.width - CHARACTER_WIDTH * scale)
        column = Box(column.x, MARGIN, column.width - MARGIN, column.height - MARGIN - 8)
        masthead = None
        if stepped_back:
            notice = Box(stage.x + MARGIN + 4, MARGIN + 54, stage.width - 2 * MARGIN, 40)
            status = Box(stage.x + MARGIN, MARGIN, 180, 46)
            stage = stage.cut_bottom(min(stage.height - 108, 500 * scale))[1]
        else:
            notice = Box(stage.x + MARGIN + 4, MARGIN, 140, 46)
            status = Box(column.x + 12, MARGIN, 180, 46)
            if (spare := column.right - status.right) >= MASTHEAD_FROM:
                masthead = Box(status.right, MARGIN - 2, spare, 50)
            column = column.cut_bottom(column.height - 54)[1]
        return Form(self._staging(False, scale, stage, status, notice, masthead), column)

    def _above(self, height: float) -> Form:
        area = self._above_dock
        headroom = HEADROOM if height > 0.6 * area.width else 0
        scale = min(area.width / CHARACTER_WIDTH, (height - headroom) / CHARACTER_HEIGHT)
        status = Box(area.x + MARGIN, 8, 150, 40)
        notice = Box(area.right - MARGIN - 130, 8, 130, 40)
        stage = area._replace(height=height)
        return Form(self._staging(True, scale, stage, status, notice), self._below(height))

    def _banner(self, height: float) -> Form:
        area, scale = self._above_dock, height / CHARACTER_HEIGHT
        stage, column = area._replace(height=height).cut_right(area.width - CHARACTER_WIDTH * scale)
        status = Box(column.x + 12, 6, min(150, column.width - 156), 38)
        notice_width = 240 if column.width > 420 else 130
        notice = Box(column.right - MARGIN - notice_width, 6, notice_width, 38)
        captions = Box(column.x, 50, column.width - MARGIN, height - 55)
        return Form(
            self._staging(False, scale, stage, status, notice), self._below(height), captions
        )

    def _below(self, height: float) -> Box:
        area = self._above_dock
        return Box(area.x + MARGIN, height + 11, area.width - 2 * MARGIN, area.height - height - 10)

    def _staging(
        self,
        stacked: bool,
        scale: float,
        stage: Box,
        status: Box,
        notice: Box,
        masthead: Box | None = None,
    ) -> Staging:
        unit = self.unit
        spare = max(0, (stage.height - HEADROOM * stacked) / scale - CHARACTER_HEIGHT)
        below = min(BELOW_HEAD, BELOW_HEAD_CROPPED + spare / 2)
        head = round(unit * stage.centre[0]), round(unit * (stage.bottom - below * scale))
        stage, status, notice = (box.in_pixels(unit) for box in (stage, status, notice))
        return Staging(
            size=self._size,
            stacked=stacked,
            unit=unit,
            scale=unit * scale,
            head=head,
            stage=stage,
            status=status,
            notice=notice,
            desk=True,
            signs=_foot(stage, unit),
            masthead=masthead.in_pixels(unit) if masthead else None,
        )
