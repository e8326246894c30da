"""Opening hours, heat and set-up notices, as decisions."""

import random
from datetime import datetime, timedelta

import pytest
from pydantic import ValidationError

from firmware_app.app import live_settings
from firmware_app.app.housekeeping import LOOPBACK_S, MOST_TIMES, NoticeSchedule
from firmware_app.app.peripherals import LAST_VISIT_S, WOKEN_S, SleepPolicy
from firmware_app.contracts.upkeep_settings import WEEKDAYS
from firmware_app.language import language
from firmware_app.settings.loading import settings_from

MONDAY = datetime(2030, 5, 13)


@pytest.fixture
def chosen(tmp_path):
    return lambda **tables: settings_from(tables, tmp_path)


def week(**days):
    return {"on": True, **dict.fromkeys(WEEKDAYS, ""), **days}


@pytest.mark.parametrize(
    ("spans", "hour", "is_open"),
    [
        ("09:00-17:00", 8.99, False),
        ("09:00-17:00", 9, True),
        ("09:00-17:00", 17, False),
        ("09:00-12:00, 14:00-17:00", 13, False),
        ("09:00-12:00,14:00-17:00", 14, True),
        ("20:00-02:00", 1, False),
        ("20:00-02:00", 25, True),
        ("20:00-02:00", 26, False),
        ("00:00-24:00", 23.99, True),
        ("00:00-24:00", 24, False),
        ("", 12, False),
    ],
)
def test_opening_hours(chosen, spans, hour, is_open):
    hours = chosen(hours=week(monday=spans)).hours
    assert hours.is_open(MONDAY + timedelta(hours=hour)) is is_open


@pytest.mark.parametrize("seed", range(20))
def test_it_wakes_when_it_says_that_it_will(chosen, seed):
    rng = random.Random(seed)
    days = {
        day: f"{rng.randrange(24):02}:00-{rng.randrange(24):02}:00"
        for day in rng.sample(WEEKDAYS, rng.randint(1, 5))
    }
    hours = chosen(hours=week(**days)).hours
    moments = [MONDAY + timedelta(hours=hour) for hour in range(15 * 24)]
    opened = [each for each in moments if hours.is_open(each)]
    for now in set(moments[: 7 * 24]) - set(opened):
        assert hours.opens_after(now) == next(each for each in opened if each > now)


@pytest.mark.parametrize(
    "tables",
    [
        {"hours": {"monday": "all day"}},
        {"clock": {"zone": "../../etc/passwd"}},
        {"heat": {"cool_c": 85}},
        {"backup": {"folder": "stick"}},
    ],
)
def test_bad_values_are_refused(chosen, tables):
    with pytest.raises(ValidationError):
        chosen(**tables)


def test_it_sleeps_out_of_hours_but_sees_a_visitor_out(chosen):
    settings, sleep_policy = chosen(hours=week(monday="09:00-17:00")), SleepPolicy()

    def asleep(at, in_visit):
        now = MONDAY + timedelta(hours=17, seconds=at)
        return sleep_policy.decide(settings, at, now, None, in_visit).asleep

    assert not asleep(-1, True)
    assert not asleep(LAST_VISIT_S - 2, True)
    assert asleep(LAST_VISIT_S, True)
    sleep_policy.wake_up(5000)
    assert not asleep(5000 + WOKEN_S - 1, False)
    assert asleep(5000 + WOKEN_S, False)


def test_it_stays_awake_while_the_clock_is_in_doubt(chosen):
    assert not SleepPolicy().decide(chosen(hours=week()), 0, None, None, False).asleep


def test_heat_does_not_flicker(chosen):
    settings, sleep_policy = chosen(), SleepPolicy()
    readings = [(0, 79), (1, 80), (2, 60), (70, 75), (71, 72), (72, 79), (73, 90), (200, None)]
    hot = [sleep_policy.decide(settings, at, MONDAY, c, False).hot for at, c in readings]
    assert hot == [False, True, True, True, False, False, True, False]


def test_a_headless_appliance_repeats_its_notice_and_then_only_shows_it():
    notice_schedule = NoticeSchedule(headless=True)
    assert not notice_schedule.decide("Code", 0, in_visit=True).is_due_aloud
    notices = [notice_schedule.decide("Code", at, False) for at in range(1, 5000)]
    assert sum(each.is_due_aloud for each in notices) == MOST_TIMES
    assert notices[-1].text == "Code"
    assert notice_schedule.decide("Another", 5000, False).is_due_aloud
    assert not notice_schedule.decide("", 6000, False).is_due_aloud


def test_on_loopback_the_notice_is_silent_and_goes():
    notice_schedule = NoticeSchedule(headless=False)
    first = notice_schedule.decide("Code", 0, False)
    assert (first.text, first.is_due_aloud) == ("Code", False)
    assert notice_schedule.decide("Code", LOOPBACK_S, False).text == ""


def test_an_address_and_a_code_are_said_so_that_they_can_be_typed():
    said = language.speech.pronouncer({}).spoken(
        language.speech.dictated(
            language.line("host.invitation", address="https://foyer.local", code="19840007")
        )
    )
    assert "foyer dot local" in said
    assert "one nine eight four, zero zero zero seven" in said
    assert "one zero dot four two dot zero dot one" in language.speech.pronouncer({}).spoken(
        language.speech.dictated("Then open http://10.42.0.1.")
    )


def test_what_needs_a_restart_waits_and_the_rest_does_not(chosen):
    old = chosen()
    new = chosen(audio={"speaker": "USB", "volume": 0.3}, camera={"mirrored": True})
    now, waiting = live_settings.split_by_restart(old, new)
    assert waiting == ["camera"]
    assert now == chosen(audio={"speaker": "USB", "volume": 0.3})
    assert not live_settings.needs_new_modules(old, now)
    assert live_settings.needs_new_modules(old, chosen(persona={"name": "Wren"}))
