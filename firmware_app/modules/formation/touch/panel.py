"""The state of the touch controls: a function of what it is told, of taps, and of the time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from firmware_app.contracts.branding import Logo
from firmware_app.contracts.controls import Controls
from firmware_app.contracts.face import Activity, Frame
from firmware_app.contracts.hardware_settings import Touchscreen
from firmware_app.contracts.panel import (
    CODE_DIGITS,
    VOLUMES,
    Card,
    Delivery,
    Draft,
    Listing,
    Page,
    PanelView,
    Preferences,
    Slide,
    stepped,
)
from firmware_app.contracts.response import Showing
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Look
from firmware_app.language import language, phrasebooks
from firmware_app.modules.formation.touch import art, attract
from firmware_app.modules.formation.touch.draft import after_key

# How long each lasts, with nothing touched and Usher silent. HOME is a bare yes and no.
TIMEOUTS_S = {
    Page.HOME: 30,
    Page.KEYBOARD: 40,
    Page.OPTIONS: 20,
    Page.LANGUAGES: 20,
    Page.CODE: 60,
    Page.NOTICE: 60,
    Page.KEYPAD: 40,
    Page.PLACE: 30,
}
SILENCE_S = 3.0  # before questions are suggested, besides the time to read the captions
READ_PER_S = 20  # characters
WORDS_S = 30.0  # for which the captions stay, once the screen has been touched
ROTATE_S = 15.0
VACANT_S = 30.0  # with no touch and no reply, before the attract loop begins
FLASH_S = 0.15
DOUBLE_TAP_S = 0.5
_BUSY = (Activity.THINKING, Activity.SPEAKING)
_SWITCHES = ("large", "contrast", "slow", "shift")  # they show their state, and do not flash


@dataclass(eq=False)
class _Shown:
    showing: Showing = Showing()  # noqa: RUF009 (frozen)
    card: Card = Card()  # noqa: RUF009 (frozen); the worker replaces it as its art is ready
    conceals: bool = False  # the last reply's words go too


@dataclass
class _Visit:
    preferences: Preferences
    opened: Page | None = None  # by the visitor, over whatever the reply shows
    pages: list[Page] = field(default_factory=list)  # the reply's; the first is open
    yes_or_no: bool = False
    choices: tuple[str, ...] = ()
    draft: Draft = Draft()  # noqa: RUF009 (frozen)
    digits: str = field(default="", repr=False)
    asked: frozenset[str] = frozenset()
    turn: int = 0
    pressed: str = ""
    was_touched: bool = False
    words: str = field(default="", repr=False)  # the last reply's


class Panel:
    """The methods down to `follow` are for other threads, and only replace values.
    The reactive loop notices that in its next frame, and alone touches the rest. So there is no
    lock. `worker` prepares pictures, which are under `data`, and QR codes."""

    def __init__(self, settings: Touchscreen, data: Path, worker: Worker) -> None:
        self._data, self._worker = data, worker
        self._usual = Preferences(low=settings.low)
        self._questions = tuple(settings.suggestions)
        self._shown = self._shown_seen = _Shown()
        self._resets = self._resets_seen = 0
        self._delivery: Delivery | None = None
        self._delivery_seen: Delivery | None = None
        self.picture_room: tuple[int, int] | None = None  # set by whoever has a screen
        self._visit = _Visit(self._usual)
        self._touched_at = self._sent_at = self._busy_at = self._page_at = -math.inf
        self._turned_at: float | None = None
        self._listings: tuple[Listing, ...] = ()
        self._attracts = False
        self._vacant_at: float | None = None
        self._logo_name = self._language = ""
        self._languages: tuple[tuple[str, str], ...] = ()
        self._translated: Mapping[str, Mapping[str, str]] = {}
        self._loaded: Logo | None = None

    def configure(self, settings: Touchscreen) -> None:
        """It holds from the next `reset`."""
        self._usual = Preferences(low=settings.low)
        self.suggest(settings.suggestions)
        self.advertise(())

    def restyle(self, look: Look) -> None:
        """The last logo stays up until the new one is ready."""
        self._attracts, self._logo_name = look.attract, look.logo
        if not look.logo:
            self._loaded = None
        else:
            self._worker.start(self._load_logo)

    @property
    def logo(self) -> Logo | None:
        return self._loaded if self._logo_name else None

    def advertise(self, listings: tuple[Listing, ...]) -> None:
        self._listings = listings

    def offer_languages(self, codes: Sequence[str]) -> None:
        """Those that are turned on. It reads their lines now, so that no frame waits for them."""
        for code in codes:
            phrasebooks[code].fixed("")
        named = [(code, phrasebooks[code].line("name")) for code in codes]
        self._languages = (("", language.line("screen.language")), *named) if codes else ()

    def speak_in(self, code: str) -> None:
        self._language = code

    def suggest(
        self, questions: Iterable[str], translated: Mapping[str, Mapping[str, str]] | None = None
    ) -> None:
        self._translated = translated or {}
        self._questions = tuple(dict.fromkeys(filter(None, map(str.strip, questions))))

    @property
    def showing(self) -> Showing:
        return self._shown.showing

    def show(self, showing: Showing) -> None:
        name = dict(showing.named).get(showing.place, showing.place)
        card, old = Card(name, showing.degrees, to_copy=showing.to_copy), self._shown
        if (showing.picture, showing.link) == (old.showing.picture, old.showing.link):
            # The art stays up, or it would blink.
            card = replace(card, picture=old.card.picture, qr_code=old.card.qr_code)
        self._shown = shown = _Shown(showing, card)
        if (room := self.picture_room) and (showing.picture or showing.link):
            self._worker.start(lambda: self._illustrate(shown, room))

    def conceal(self) -> None:
        self._shown = _Shown(conceals=True)

    def reset(self) -> None:
        self._shown = _Shown()
        self._delivery, self._language = None, ""
        self._resets += 1

    def follow(self, delivery: Delivery) -> None:
        """The visitor has asked for this in words, and the options should show it."""
        self._delivery = delivery

    def _load_logo(self) -> None:
        if name := self._logo_name:
            self._loaded = art.logo(self._data, name)

    def _illustrate(self, shown: _Shown, room: tuple[int, int]) -> None:
        """Both at once, or the first would jump aside for the second."""
        if shown is self._shown:
            name, link = shown.showing.picture, shown.showing.link
            picture = art.picture(self._data / name, room) if name else None
            qr_code = art.qr_code(link) if link else None
            shown.card = replace(shown.card, picture=picture, qr_code=qr_code)

    def catch_up(self, now: float, controls: Controls) -> None:
        """Take in what the dialogue thread has said."""
        resets, shown, delivery = self._resets, self._shown, self._delivery
        ended = resets != self._resets_seen
        if delivery and delivery is not self._delivery_seen and not ended:
            self._delivery_seen, chosen = delivery, self._visit.preferences
            self._visit.preferences = replace(
                chosen, volume=delivery.volume, slow=delivery.pace < 1
            )
        if not ended and shown is self._shown_seen:
            return
        if ended or self._visit.yes_or_no or shown.showing.choices:
            self._sent_at = now  # a finger on its way to Yes must not answer another question
        if ended:
            self._prefer(self._usual, controls)
            self._visit, self._busy_at, self._vacant_at = _Visit(self._usual), -math.inf, None
        self._resets_seen, self._shown_seen, self._page_at = resets, shown, now
        visit, showing = self._visit, shown.showing
        visit.pages, visit.yes_or_no, visit.digits = _pages(showing), showing.yes_or_no, ""
        visit.choices, visit.words = showing.choices, "" if shown.conceals else visit.words
        if (showing.occupies or showing.yes_or_no or showing.choices) and not visit.draft.text:
            visit.opened = None
        if showing.keyboard:
            visit.opened = Page.KEYBOARD

    def captioned(self, frame: Frame) -> Frame:
        """A reply's words stay with its page, and for someone who may only be reading them."""
        visit = self._visit
        if frame.activity in _BUSY or (frame.saying and visit.words):
            visit.words = frame.saying
            return frame
        is_read = visit.was_touched and frame.time_s - self._busy_at < WORDS_S
        if not (is_read or visit.pages or visit.yes_or_no or visit.choices or visit.draft.text):
            visit.words = ""
        return replace(frame, saying=frame.saying or visit.words)

    def view(self, frame: Frame) -> PanelView:
        now, visit, showing = frame.time_s, self._visit, self._shown_seen.showing
        if frame.activity in _BUSY:
            self._busy_at = now
        self._expire(now)
        page, card = self._page, self._shown_seen.card
        if page is Page.PLACE and card == Card():
            page = Page.HOME  # its only content is a picture, which is not there
        quiet_s = now - self._busy_at - len(frame.saying) / READ_PER_S
        offered = page is Page.HOME and not visit.yes_or_no and quiet_s >= SILENCE_S
        slide = self._slide(now, offered and not visit.choices)
        may_turn = not (slide and slide.asks)  # it shows a question that is on no button
        if not offered or self._turned_at is None:
            self._turned_at = now
        elif may_turn and now - max(self._turned_at, self._touched_at) >= ROTATE_S:
            visit.turn, self._turned_at = visit.turn + 1, now
        unasked = [each for each in self._questions if offered and each not in visit.asked]
        labels = self._labels
        unasked = [each for each in unasked if each in labels] if self._language else unasked
        asked = visit.choices if page is Page.HOME and visit.choices else unasked
        is_idle = offered and not (visit.choices or frame.saying)
        return PanelView(
            page,
            visit.preferences,
            tuple(labels.get(each, each) for each in asked),
            visit.turn,
            visit.yes_or_no and page is not Page.CODE,
            card if page is Page.PLACE else Card(),
            showing.notice if page in (Page.NOTICE, Page.CODE) else "",
            showing.code if page is Page.CODE else "",
            len(visit.digits),
            visit.draft,
            visit.pressed if now - self._touched_at < FLASH_S else "",
            slide,
            self._language,
            self._languages if is_idle or page is Page.LANGUAGES else (),
            showing.original if frame.saying else "",
        )

    def touched(self, now: float) -> None:
        self._touched_at, self._visit.pressed, self._visit.was_touched = now, "", True

    def press(self, now: float, name: str, label: str, controls: Controls) -> None:
        visit, chosen, page = self._visit, self._visit.preferences, self._page
        # A lit digit could be read over a shoulder.
        visit.pressed = "" if page is Page.KEYPAD or name in _SWITCHES else name
        match name.split(" "):
            case ["keyboard" | "options" | "languages"]:
                visit.opened, visit.draft = Page[name.upper()], Draft()
                self._sent_at = now if name == "languages" else self._sent_at
            case ["close"]:
                self._close(now)
            case ["language", code] if now - self._sent_at >= DOUBLE_TAP_S:
                visit.opened, self._sent_at, self._busy_at = None, now, now
                controls.set_language("" if code == language.code else code)
            case ["more"]:
                visit.turn += 1
            case ["low" | "large" | "contrast" | "slow"]:
                self._prefer(replace(chosen, **{name: not getattr(chosen, name)}), controls)
            case ["quieter" | "louder"]:
                volume = stepped(VOLUMES, chosen.volume, 1 if name == "louder" else -1)
                self._prefer(replace(chosen, volume=volume), controls)
            case ["repeat" | "staff" | "yes" | "no" | "slide"] | ["suggestion", _]:
                if now - self._sent_at >= DOUBLE_TAP_S:
                    self._sent_at = now
                    self._ask(now, name, label, controls)
            case ["send"] if page is Page.KEYPAD and len(visit.digits) == CODE_DIGITS:
                controls.enter_code(visit.digits)
                self._close(now)
            case ["send"] if page is Page.KEYBOARD and visit.draft.text:
                self._ask(now, name, visit.draft.text.strip(), controls)
            case ["key", digit] if page is Page.KEYPAD:
                visit.digits = (visit.digits + digit)[:CODE_DIGITS]
            case ["backspace"] if page is Page.KEYPAD:
                visit.digits = visit.digits[:-1]
            case _ if page is Page.KEYBOARD:
                visit.draft = after_key(visit.draft, name)

    @property
    def _page(self) -> Page:
        return self._visit.opened or next(iter(self._visit.pages), Page.HOME)

    @property
    def _labels(self) -> dict[str, str]:
        """The words on a button that asks something, by what they mean."""
        if not self._language:
            return {}
        answers = (language.line(f"screen.labels.{name}") for name in ("yes", "no"))
        fixed = {own: phrasebooks[self._language].fixed(own) for own in answers}
        named = dict(self._shown_seen.showing.named)
        return {**fixed, **self._translated.get(self._language, {}), **named}

    def _slide(self, now: float, is_free: bool) -> Slide | None:
        """Talk nearby does not stop the loop, or a busy hall would never see it."""
        touched_at = self._touched_at if self._visit.was_touched else -math.inf
        is_vacant = is_free and now - max(touched_at, self._busy_at) >= VACANT_S
        is_usual = self._visit.preferences == self._usual and not self._language
        if not (self._attracts and is_vacant and is_usual):
            self._vacant_at = None
            return None
        if self._vacant_at is None:
            self._vacant_at = now
        can_ask = not self._visit.asked.issuperset(self._questions)
        return attract.slide_at(now, self._vacant_at, self._listings, can_ask)

    def _ask(self, now: float, name: str, words: str, controls: Controls) -> None:
        visit = self._visit
        if name in ("repeat", "staff"):
            (controls.repeat if name == "repeat" else controls.call_staff)()
            return
        if self._language and name != "send":
            label, meanings = words, {label: own for own, label in self._labels.items()}
            controls.choose(label, words := meanings.get(label, label))
        else:
            controls.type(words)
        visit.asked |= {words} & set(self._questions)
        visit.opened, visit.draft, visit.pages, visit.yes_or_no = None, Draft(), [], False
        visit.choices = ()
        self._sent_at = self._busy_at = now

    def _close(self, now: float) -> None:
        visit = self._visit
        if not visit.opened:
            del visit.pages[:1]
        visit.opened, visit.draft, visit.digits = None, Draft(), ""
        self._page_at = self._sent_at = now  # a second tap must not land on what was beneath

    def _expire(self, now: float) -> None:
        visit, page = self._visit, self._page
        # What a visitor typed is forgotten even if others go on talking.
        since = self._touched_at
        if not visit.opened:
            since = max(since, self._page_at, self._busy_at)
        if now - since >= TIMEOUTS_S[page] and (page is not Page.HOME or visit.yes_or_no):
            visit.yes_or_no = visit.yes_or_no and bool(visit.opened)
            self._close(now)

    def _prefer(self, wanted: Preferences, controls: Controls) -> None:
        if wanted.volume != self._visit.preferences.volume:
            controls.set_volume(wanted.volume)
        if wanted.slow != self._visit.preferences.slow:
            controls.set_slow(wanted.slow)
        self._visit.preferences = wanted


def _pages(showing: Showing) -> list[Page]:
    is_placed = showing.place or showing.picture or showing.link or showing.degrees is not None
    wanted = {
        Page.CODE: showing.code,
        Page.NOTICE: showing.notice and (showing.yes_or_no or not showing.code),
        Page.KEYPAD: showing.keypad,
        Page.PLACE: is_placed or showing.to_copy,
    }
    return [page for page, shown in wanted.items() if shown]
