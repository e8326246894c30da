"""What the screen shows while nobody is there."""

import asyncio
import itertools
from dataclasses import replace
from datetime import date, datetime, time

import pytest

from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.face import FPS, Activity
from firmware_app.contracts.panel import Listing
from firmware_app.contracts.screen import Lift, Touch
from firmware_app.contracts.sound import EarState
from firmware_app.modules.formation.drawing.text import Type
from firmware_app.modules.formation.touch.attract import FADE_STEPS, SLIDE_S, listings, slide_at
from firmware_app.modules.formation.touch.panel import VACANT_S
from tests.modules.formation.touch.kiosk import Kiosk
from tests.modules.formation.touch.states import QUESTIONS
from tests.modules.formation.touch.test_suggestions import add, written

NOON = datetime(2030, 5, 14, 12)  # a Tuesday
TODAY = {"first_day": NOON.date(), "last_day": NOON.date()}
TOUR = Listing("Tour", "Today at 2 pm", "the hall", until=1000)


def event(*when):
    return Passage("events.csv", "", "", Kind.EVENT, "Tour", when=when)


@pytest.mark.parametrize(
    ("when", "hours"),
    [
        ([When(start=time(14), **TODAY)], ["Today at 2 pm"]),
        ([When((1,), start=time(11), end=time(12, 30))], ["Today, 11 am to 12:30 pm"]),
        ([When(start=time(22), end=time(1))], ["Today, 10 pm to 1 am"]),
        ([When(end=time(16), **TODAY)], ["Today until 4 pm"]),
        ([When(**TODAY)], ["On today"]),
        ([When(start=time(hour)) for hour in (16, 10, 13)], ["Today at 1 pm", "Today at 4 pm"]),
        ([When(start=time(11, 59))], []),
        ([When(start=time(10), end=time(12))], []),
        ([When((2,), start=time(14))], []),
        ([When(first_day=date(2030, 5, 15), start=time(14))], []),
        ([When(last_day=date(2030, 5, 13), start=time(14))], []),
        ([When(start=time(14)), When(closed=True, **TODAY)], []),
        ([When(start=time(14), unsure=True)], []),
        ([], []),
    ],
)
def test_only_what_can_still_be_gone_to_today_is_listed(when, hours):
    assert [each.hours for each in listings([event(*when)], NOON, 0)] == hours


def test_a_sitting_gives_way_to_the_next_as_it_begins():
    listed = listings([event(When(start=time(12, 1)), When(start=time(15)))], NOON, at=100)
    shown = [slide_at(now, now - SLIDE_S, listed, False).event.hours for now in (159, 160)]
    assert shown == ["Today at 12:01 pm", "Today at 3 pm"]
    assert slide_at(100 + 3 * 3600, 0, listed, False) is None


def test_the_words_fade_between_slides_and_never_jump():
    slides = [slide_at(n / FPS, 0, [TOUR], True) for n in range(round(3.5 * SLIDE_S * FPS))]
    order = [key for key, _ in itertools.groupby((s.event, s.asks) for s in slides)]
    assert order == [(None, False), (TOUR, False), (None, True), (None, False)]
    assert slides[0].strength == 1
    for before, after in itertools.pairwise(slides):
        assert abs(before.strength - after.strength) < 1.1 / FADE_STEPS
        assert replace(before, strength=0) == replace(after, strength=0) or not after.strength


@pytest.fixture
def vacant(settings, tmp_path):
    kiosk = Kiosk(settings, tmp_path, ear=EarState())
    kiosk.panel.suggest([*QUESTIONS, "Why?"])
    kiosk.panel.advertise((TOUR,))
    return kiosk


def test_a_tap_on_a_slide_asks_about_it_and_the_buttons_stay(vacant):
    vacant.step()
    at_first = vacant.names
    assert "slide" not in at_first and "staff" in at_first
    assert vacant.step(after_s=1.5 * SLIDE_S).slide.event == TOUR
    assert vacant.names == at_first | {"slide"}
    assert vacant.tap("slide").slide is None
    assert vacant.calls == ["What's on today?"]


def test_the_question_on_a_slide_is_one_that_no_button_has(vacant):
    assert vacant.step(after_s=2.5 * SLIDE_S).slide.asks
    vacant.tap("slide")
    assert vacant.calls == [QUESTIONS[3]]


def test_it_stops_for_a_visitor_and_starts_again_from_the_welcome(vacant):
    assert vacant.step(Touch(0.3, 0.4), Lift(), after_s=1.5 * SLIDE_S).slide is None
    assert vacant.step(after_s=VACANT_S - 1).slide is None
    vacant.face_state.show(Activity.THINKING, None)
    vacant.step()
    vacant.face_state.show(Activity.IDLE, None)
    assert vacant.step(after_s=VACANT_S - 1).slide is None
    slide = vacant.step(after_s=2).slide
    assert (slide.event, slide.asks, slide.strength) == (None, False, 1)


def test_it_can_be_switched_off_while_it_runs(vacant, settings):
    assert vacant.step(after_s=1.5 * SLIDE_S).slide
    look = settings.look.model_copy(update={"attract": False})
    vacant.presenter.restyle(settings.model_copy(update={"look": look}))
    assert vacant.step().slide is None and "slide" not in vacant.names


def test_few_frames_of_a_slide_draw_any_words(vacant, monkeypatch):
    drawn_at = set()
    monkeypatch.setattr(Type, "draw", lambda *_: drawn_at.add(vacant.now))
    vacant.step(after_s=SLIDE_S / 2)
    drawn_at.clear()
    for _ in range(round(SLIDE_S * FPS)):
        vacant.step()
    assert FADE_STEPS <= len(drawn_at) <= 2 * FADE_STEPS + 1


@pytest.mark.parametrize("own", [[], ["Tell me a joke."]])
def test_the_events_are_the_documents_and_none_is_past_or_cancelled(visitor, own):
    rig, now = visitor.rig, visitor.rig.clock.local()
    assert 9 <= now.hour < 18
    (table := rig.folder / "events.csv").write_text(
        "Event,Date,Start,Place\n"
        f"Dawn Walk,{now:%F},6:00 am,Garden\n"
        f"Owl Talk,{now:%F},7:00 pm,Barn\n"
        f"Bat Watch,{now:%F},8:00 pm,Pond\n"
        f"Star Party,{now:%F},9:00 pm,Roof\n"
        f"Winter Fair,{now.year + 1}-12-01,8:00 pm,Hall\n"
    )
    add(rig, table, written(rig, f"The Bat Watch on {now:%-d %B %Y} is cancelled."))
    rig.change("touch", suggestions=own)

    async def visit():
        await asyncio.sleep(8 * SLIDE_S)
        await visitor.until(lambda: visitor.view.slide.event)
        return await visitor.ask("slide")

    assert "Owl Talk" in visitor.play(visit)
    shown = {view.slide.event for view in visitor.views if view.slide} - {None}
    assert {(each.name, each.hours, each.where) for each in shown} == {
        ("Owl Talk", "Today at 7 pm", "Barn"),
        ("Star Party", "Today at 9 pm", "Roof"),
    }
