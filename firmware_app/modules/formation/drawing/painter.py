"""Paints a Frame for a panel, redrawing only what can have changed."""

import math
from functools import partial

import cairo

from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import Card, Page, PanelView, Picture
from firmware_app.contracts.screen import Touch
from firmware_app.contracts.settings import Look
from firmware_app.modules.formation.drawing import arrangement
from firmware_app.modules.formation.drawing.arrangement import Content
from firmware_app.modules.formation.drawing.characters import Character, character_for
from firmware_app.modules.formation.drawing.forms import Forms, Staging, lay_out
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen
from firmware_app.modules.formation.drawing.palette import (
    HIGH_CONTRAST,
    WHITE,
    Palette,
    Theme,
    blend,
    contrast,
    ink_on,
    legible,
    lightness,
    relit,
    theme_of,
)
from firmware_app.modules.formation.drawing.parts import Image, Part
from firmware_app.modules.formation.drawing.signs import signs
from firmware_app.modules.formation.drawing.status import draw_status_icon, icon_box
from firmware_app.modules.formation.drawing.targets import Target
from firmware_app.modules.formation.drawing.text import Fonts

CURVE_TOLERANCE_PX = 0.2
TOUCH_MARGIN = 10  # units around a button that count as a touch on it

HALO = Box(-430, -400, 860, 860)


class Painter:
    """`size` is the panel as it is wired; the picture is turned `rotation` degrees clockwise.

    `touch` gets ready for frames with touch controls, the first of which would otherwise be late.
    """

    def __init__(
        self, size: tuple[int, int], rotation: int, look: Look, touch: bool = False
    ) -> None:
        self._size = size
        upright = (size[1], size[0]) if rotation % 180 else size
        self._to_panel = _turn(upright, size, rotation)
        self._layout, self._forms = lay_out(*upright), Forms(upright)
        self._look, self._palette = look, Palette(look)
        self._theme = self._usual_theme = theme_of(self._palette)
        self._figures: dict[Staging, tuple[Character, Layer | None]] = {}
        self._fonts: dict[float, Fonts] = {}
        forms = (self._forms.face, self._forms.sheet, self._forms.typing)
        stagings = [form.staging for form in forms] if touch else [self._layout]
        for staging in stagings:
            self._prepare(staging)
        self._staging = stagings[0]

        # Each is the one before plus what changes more often: the parts, then whatever moves.
        self._backdrop, self._lettered, self._picture = (_surface(upright) for _ in range(3))
        self._panel = _surface(size) if rotation else self._picture
        self._content: Content | None = None
        self._parts: list[Part] = []
        self._in_front: list[Layer] = []
        # The first painting has to fetch all this memory, which would make a frame late.
        self.paint(Frame(0, Pose(), Activity.THINKING, panel=PanelView() if touch else None))

    @property
    def face_centre(self) -> tuple[float, float]:
        (x, y), (width, height) = self._staging.head, self._staging.size
        return x / width, y / height

    @property
    def picture_room(self) -> tuple[int, int]:
        """The most pixels that a place's picture is given."""
        view = PanelView(Page.PLACE, card=Card(picture=Picture(1, 1, bytearray(4))))
        content = arrangement.content_of(Frame(0, Pose(), Activity.IDLE))
        _, parts = arrangement.with_panel(self._forms, content, view)
        box = next(part.box for part in parts if isinstance(part, Image))
        return round(box.width), round(box.height)

    @property
    def targets(self) -> list[Target]:
        """Those of the last picture painted, which is what the visitor aims at."""
        return [part for part in self._parts if isinstance(part, Target)]

    def to_picture(self, touch: Touch) -> tuple[float, float]:
        to_upright = cairo.Matrix() * self._to_panel
        to_upright.invert()
        x, y = to_upright.transform_point(touch.x * self._size[0], touch.y * self._size[1])
        return x / self._layout.size[0], y / self._layout.size[1]

    def touch_on(self, target: Target) -> Touch:
        x, y = self._to_panel.transform_point(*target.box.centre)
        return Touch(x / self._size[0], y / self._size[1])

    def target_at(self, touch: Touch) -> Target | None:
        """A touch that just misses goes to the nearest."""
        x, y = self.to_picture(touch)
        x, y = x * self._layout.size[0], y * self._layout.size[1]

        def distance(target: Target) -> float:
            box = target.box
            return math.hypot(max(box.x - x, 0, x - box.right), max(box.y - y, 0, y - box.bottom))

        margin = TOUCH_MARGIN * self._staging.unit
        near = [target for target in self.targets if target.box.holds(x, y, margin)]
        return min(near, key=distance, default=None)

    def paint(self, frame: Frame) -> memoryview:
        """The panel's pixels as BGRA, in a buffer that the next call overwrites."""
        content = arrangement.content_of(frame)
        changed = self._letter(content) if content != self._content else []
        staging = self._staging
        changed += [staging.stage, icon_box(staging.status)]
        _copy(self._lettered, self._picture, changed)

        pen = Pen(self._picture)
        pen.set_tolerance(CURVE_TOLERANCE_PX)
        if not frame.is_asleep:
            draw_status_icon(pen, staging.status, content.status, frame.time_s)
        _clip(pen, staging.stage)
        pen.translate(*staging.head)
        pen.scale(staging.scale, staging.scale)
        self._figures[staging][0].draw(pen, frame.pose)
        pen.identity_matrix()
        for sign in self._in_front:
            sign.stamp(pen)

        if self._panel is not self._picture:
            _copy(self._picture, self._panel, changed, self._to_panel)
        self._panel.flush()
        return self._panel.get_data()

    def _prepare(self, staging: Staging) -> None:
        if staging not in self._figures:
            character = character_for(self._look, staging.scale)
            halo = halo_for(self._palette, staging) if character.halo else None
            self._figures[staging] = character, halo
        if staging.unit not in self._fonts:
            self._fonts[staging.unit] = Fonts(staging.unit)

    def _letter(self, content: Content) -> list[Box]:
        """Bring the words and buttons up to date, and return where they changed."""
        if view := content.panel:
            staging, parts = arrangement.with_panel(self._forms, content, view)
        else:
            staging, parts = arrangement.without_panel(self._layout, content)
        code, was = (
            each.language if each else "" for each in (view, self._content and self._content.panel)
        )
        theme = HIGH_CONTRAST if view and view.preferences.contrast else self._usual_theme
        self._prepare(staging)
        fonts = self._fonts[staging.unit]
        fonts.language = code
        branding, before = content.branding, self._content and self._content.branding
        if (staging, theme, branding, code) == (self._staging, self._theme, before, was):
            changed = list({part.box for part in set(parts) ^ set(self._parts)})
        else:
            halo = None if theme is HIGH_CONTRAST else self._figures[staging][1]
            draw_backdrop(Pen(self._backdrop), staging, halo, theme, fonts)
            on_wall, self._in_front = signs(staging, branding.name, branding.logo, theme, fonts)
            for sign in on_wall:
                sign.stamp(Pen(self._backdrop))
            changed = [Box(0, 0, *staging.size)]
        for part in parts:  # paper comes before what is on it, and is redrawn whole
            if any(part.box.meets(box) for box in changed):
                changed.append(part.box)
        changed = [box for box in set(changed) if not _inside_another(box, changed)]
        _copy(self._backdrop, self._lettered, changed)
        for part in parts:
            if any(part.box.meets(box) for box in changed):
                pen = Pen(self._lettered)
                _clip(pen, part.box)
                part.draw(pen, theme, fonts)
        self._content, self._parts, self._staging, self._theme = content, parts, staging, theme
        return changed


def _inside_another(box: Box, others: list[Box]) -> bool:
    return any(
        other != box and other.holds(box.x, box.y) and other.holds(box.right - 1, box.bottom - 1)
        for other in others
    )


def _surface(size: tuple[int, int]) -> cairo.ImageSurface:
    return cairo.ImageSurface(cairo.FORMAT_ARGB32, *size)


def _clip(pen: Pen, box: Box) -> None:
    pen.rectangle(*box)
    pen.clip()


def _turn(upright: tuple[int, int], panel: tuple[int, int], rotation: int) -> cairo.Matrix:
    """In exact whole numbers, or cairo would resample the picture instead of copying it."""
    cos, sin = round(math.cos(math.radians(rotation))), round(math.sin(math.radians(rotation)))
    turn = cairo.Matrix(cos, sin, -sin, cos, panel[0] / 2, panel[1] / 2)
    turn.translate(-upright[0] / 2, -upright[1] / 2)
    return turn


def _copy(
    source: cairo.ImageSurface,
    target: cairo.ImageSurface,
    boxes: list[Box],
    turn: cairo.Matrix | None = None,
) -> None:
    pen = Pen(target)
    if turn:
        pen.set_matrix(turn)
    pen.set_operator(cairo.OPERATOR_SOURCE)
    pen.set_source_surface(source)
    pen.get_source().set_filter(cairo.FILTER_NEAREST)
    for box in boxes:
        pen.rectangle(*box)
        pen.fill()


def halo_for(palette: Palette, staging: Staging) -> Layer:
    """Only the part that shows, as it is the largest layer."""
    (x, y), scale = staging.head, staging.scale
    left, top = max(HALO.x, -x / scale), max(HALO.y, -y / scale)
    right = min(HALO.right, (staging.size[0] - x) / scale + 2)
    bottom = min(HALO.bottom, (staging.stage.bottom - y) / scale + 2)
    return Layer(Box(left, top, right - left, bottom - top), scale, partial(_halo, palette=palette))


def draw_backdrop(
    pen: Pen, staging: Staging, halo: Layer | None, theme: Theme, fonts: Fonts
) -> None:
    """What is behind everything else: the halo, the desk, and the notice that this is an AI."""
    width, height = staging.size
    pen.set_source_rgb(*theme.wall)
    pen.paint()
    if halo:
        halo.stamp(pen, *staging.head)
    if staging.desk:
        pen.rectangle(0, staging.stage.bottom, width, height)
        pen.fill_in(theme.desk)
        pen.rectangle(0, staging.stage.bottom, width, round(3 * staging.unit))
        pen.fill_in(theme.accent)
    _notice(pen, staging.notice, theme, fonts)


def _halo(pen: Pen, palette: Palette) -> None:
    """A pool of light, which lifts the silhouette off any background."""
    light = blend(palette.background, palette.iris, 0.2)
    light = relit(light, min(0.97, lightness(palette.background) + 0.19))
    pen.haze(HALO, light, 0.8)
    for radius, alpha in ((218, 0.045), (284, 0.025), (360, 0.015)):
        pen.oval(0, 10, radius, radius)
        pen.fill_in(WHITE, alpha)


def _notice(pen: Pen, box: Box, theme: Theme, fonts: Fonts) -> None:
    unit, ink = fonts.unit, ink_on(theme.wall)
    if contrast(theme.wall, ink) < 7:  # the halo would take it below what can be read
        pen.rounded(box.inset(-4 * unit, 0), 10 * unit)
        pen.fill_in(legible(theme.wall))
    badge = Box(box.x, box.y + box.height / 2 - 14 * unit, 34 * unit, 28 * unit)
    pen.rounded(badge, 8 * unit)
    pen.fill_in(ink)
    fonts.write(pen, fonts.line("screen.ai_badge"), badge, 17, ink_on(ink), centred=True)
    _, words = box.cut_right(box.width - 43 * unit)
    fonts.write(pen, fonts.line("screen.ai_notice"), words, 17, ink)
