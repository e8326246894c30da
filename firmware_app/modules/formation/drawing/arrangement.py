"""Which parts a frame has, and where. Nothing here draws."""

from dataclasses import dataclass, replace

from firmware_app.contracts.branding import Branding
from firmware_app.contracts.face import Activity, Frame
from firmware_app.contracts.panel import Page, PanelView, Slide
from firmware_app.language import language
from firmware_app.modules.formation.drawing import pages
from firmware_app.modules.formation.drawing.forms import Forms, Layout, Staging
from firmware_app.modules.formation.drawing.layer import Box
from firmware_app.modules.formation.drawing.parts import (
    AMONG_CONTROLS,
    LARGE,
    TAIL,
    Invitation,
    Lettering,
    Part,
    Speech,
    Text,
    Words,
)
from firmware_app.modules.formation.drawing.status import (
    Mute,
    Offer,
    Status,
    offer_for,
    talk_button,
)
from firmware_app.modules.formation.drawing.targets import GAP, Button, Hotspot, across, button
from firmware_app.modules.formation.drawing.text import worded

TALK_BAR = 80
TALK_IN_DOCK = 122  # at its narrowest
DOCK_BUTTON = 80

_INVITING = (Activity.IDLE, Activity.LISTENING)


@dataclass(frozen=True)
class Content:
    """All of a frame that does not move."""

    words: Words
    status: Activity | None  # None shows that it is muted
    offer: Offer | None
    muted: bool | None  # None while there is no mute button
    panel: PanelView | None
    is_asleep: bool = False  # then no status is shown
    branding: Branding = Branding()  # noqa: RUF009 (frozen)


def content_of(frame: Frame) -> Content:
    offer = offer_for(frame.ear) if frame.ear else None
    muted = frame.ear.muted if frame.ear else None
    words = Words(frame.heard, frame.saying, frame.trouble, _invitation(frame, offer))
    status = None if muted and frame.activity in _INVITING else frame.activity
    return Content(words, status, offer, muted, frame.panel, frame.is_asleep, frame.branding)


def _invitation(frame: Frame, offer: Offer | None) -> Invitation | None:
    if frame.heard or frame.saying or frame.activity not in _INVITING:
        return None
    if frame.panel and frame.panel.page not in (Page.HOME, Page.OPTIONS, Page.LANGUAGES):
        return None
    if frame.panel and (frame.trouble or not frame.ear):
        return _welcome(frame, "screen.touch_invitation", instructs=True)
    if frame.trouble:
        return None
    if offer == Offer.UNMUTE or frame.activity is Activity.LISTENING:
        key = "screen.muted_invitation" if offer == Offer.UNMUTE else "screen.invitations.listening"
        headline, line = language.lines(key)
        return Invitation(headline, line)
    if offer:
        return _welcome(frame, "screen.button_invitation", instructs=True)
    return _welcome(frame, "screen.invitations.idle", instructs=False)


def _welcome(frame: Frame, key: str, instructs: bool) -> Invitation:
    """The operator's line replaces the usual one, unless that says how to be heard."""
    headline, usual = language.lines(key)
    if own := frame.branding.idle_line.strip():
        return Invitation(headline, own, hint=usual if instructs else "")
    return Invitation(headline, usual)


def without_panel(layout: Layout, content: Content) -> tuple[Staging, list[Part]]:
    captions = layout.captions_by_talk if content.offer else layout.captions
    parts = [
        *([] if content.is_asleep else [Status(layout.status, content.status)]),
        Speech(captions, content.words, not layout.stacked, Lettering()),
    ]
    if content.offer:
        parts.append(talk_button(layout.talk, content.offer))
    if content.muted is not None:
        parts.append(Mute(layout.mute, "mute", muted=content.muted))
    return layout, parts


def with_panel(forms: Forms, content: Content, view: PanelView) -> tuple[Staging, list[Part]]:
    form = pages.form_for(forms, view)
    tail = not form.staging.stacked
    indent = TAIL if tail and not form.captions else 0  # controls line up with the bubbles
    room = form.room.cut_right(form.room.width - indent)[1]
    talk_bar = bool(content.offer) and forms.tall and form is forms.face
    kept = 0 if form.captions else pages.caption_height(view) + talk_bar * (TALK_BAR + 8)
    captioned = bool(content.words.saying)
    left, parts = pages.fill_from_bottom(room, kept, forms, view, captioned)
    if content.offer and talk_bar:
        left, bar = left.cut_bottom(TALK_BAR, 8)
        parts.append(talk_button(bar, content.offer))
    parts += _dock(forms.dock, view, content.muted, None if talk_bar else content.offer)
    captions = form.captions or form.room._replace(height=left.height)
    lettering = LARGE if view.preferences.large else AMONG_CONTROLS
    words = replace(content.words, original=view.original)
    if view.language and (own := words.invitation):
        headline, line, hint = (
            worded(e, view.language) for e in (own.headline, own.line, own.hint)
        )
        words = replace(words, invitation=Invitation(headline, line, hint=hint))
    if view.slide and words.invitation and content.status is not Activity.LISTENING:
        invitation, question = _slide(view.slide, view, words.invitation, parts)
        words = replace(words, invitation=replace(invitation, strength=view.slide.strength))
        if question:
            parts.append(Hotspot(captions, "slide", question))
    parts.append(Speech(captions, words, tail, lettering))
    placed = [_in_pixels(_worded(part, view.language), forms.unit, view.pressed) for part in parts]
    return form.staging, [Status(form.staging.status, content.status), *placed]


def _slide(
    slide: Slide, view: PanelView, welcome: Invitation, controls: list[Part]
) -> tuple[Invitation, str]:
    """What the bubble shows, and what a tap on it asks."""
    if event := slide.event:
        name, where = (language.line("screen.place", name=n) for n in (event.name, event.where))
        return Invitation(name, where, event.hours), language.line("answers.on_today")
    if slide.asks and view.suggestions:
        on_buttons = {part.label for part in controls if isinstance(part, Button)}
        others = [each for each in view.suggestions if each not in on_buttons] or view.suggestions
        question = others[view.turn % len(others)]
        quoted = language.line("screen.attract.quoted", question=question)
        return Invitation(quoted, label=language.line("screen.attract.ask")), question
    return welcome, ""


def _worded(part: Part, code: str) -> Part:
    if isinstance(part, Button) and not part.name.startswith(("key ", "suggestion ")):
        return replace(part, label=worded(part.label, code))
    return replace(part, text=worded(part.text, code)) if isinstance(part, Text) else part


def _in_pixels(part: Part, unit: float, pressed: str) -> Part:
    if isinstance(part, Button) and part.name == pressed:
        part = replace(part, lit=True)
    return replace(part, box=part.box.in_pixels(unit))


def _dock(box: Box, view: PanelView, muted: bool | None, offer: Offer | None) -> list[Part]:
    count = 5 + (muted is not None)
    width = box.width - (TALK_IN_DOCK + GAP if offer else 0)
    if box.width > 560:
        width = min(width, count * (DOCK_BUTTON + GAP) - GAP)
    talk, others = box.cut_right(width, GAP)
    staff, keyboard, repeat, options, low, *mute = across(others, [1] * count)
    parts: list[Part] = [button(staff, "staff"), button(repeat, "repeat")]
    for cell, name, page in (
        (keyboard, "keyboard", Page.KEYBOARD),
        (options, "options", Page.OPTIONS),
    ):
        parts.append(button(cell, "close", lit=True) if view.page is page else button(cell, name))
    if view.preferences.low:
        parts.append(Button(low, "low", language.line("screen.raise_label"), "raise"))
    else:
        parts.append(button(low, "low"))
    if muted is not None:
        parts.append(Mute(mute[0], "mute", muted=muted))
    if offer:
        parts.append(talk_button(talk._replace(width=min(talk.width, 420)), offer))
    return parts
