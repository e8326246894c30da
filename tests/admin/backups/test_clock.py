"""A clock that jumps. `skip_days` moves the wall clock alone."""

import random
from datetime import datetime, timedelta

import pytest

from firmware_app.admin.backups import stored
from firmware_app.modules.storage import calendar
from firmware_app.modules.storage.calendar import Calendar, Mark, reckoned
from tests.admin.backups.folder import Folder, spoil

TO_1970 = 22_048  # days


@pytest.fixture(autouse=True)
def in_use(kiosk):
    kiosk.enrol("Ada", keep_days=30)
    kiosk.ask("Any kites?")
    kiosk.run_for(days=0.1)


def boot(kiosk, days_off):
    kiosk.clock.skip_days(days_off + kiosk.clock.now / 86_400)
    kiosk.clock.now = 0.0
    kiosk.round()


def test_a_boot_in_1970_neither_expires_nor_revives_anything(kiosk):
    kiosk.run_for(days=29)
    boot(kiosk, -TO_1970)
    assert "has not been set" in kiosk.troubles.current["clock"]
    kiosk.enrol("Bo", keep_days=30)
    kiosk.ask("Any hats?")
    kiosk.run_for(days=2)
    assert kiosk.names() == ["Bo"]  # Ada's term has run out, whatever the clock says
    kiosk.clock.skip_days(TO_1970)
    kiosk.run_for(days=2)
    assert (kiosk.names(), len(kiosk.questions()), kiosk.troubles.current) == (["Bo"], 2, {})
    assert {each.day.year for each in stored.kept(kiosk.data)} == {2030}
    kiosk.run_for(days=27)
    assert kiosk.names() == []


def test_a_leap_ahead_that_is_put_right_expires_nothing_and_keeps_nobody_for_ever(kiosk):
    spoil(kiosk.data / "usher.db", "counts")
    with Folder(kiosk.data, kiosk.settings).opened():
        first = stored.kept(kiosk.data)[0]
    kiosk.clock.skip_days(3650)
    assert (kiosk.names(), kiosk.questions()) == (["Ada"], ["Any kites?"])  # before any round
    kiosk.enrol("Bo", keep_days=30)
    kiosk.ask("Any hats?")
    for _ in range(9):
        kiosk.run_for(days=0.1)
    assert "leapt ahead" in kiosk.troubles.current["clock"]
    kiosk.clock.skip_days(-3650)
    kiosk.round()
    assert (kiosk.names(), len(kiosk.questions())) == (["Ada", "Bo"], 2)
    assert first in stored.kept(kiosk.data) and list(kiosk.data.glob("set-aside/*"))
    kiosk.run_for(days=366)
    assert (kiosk.names(), kiosk.questions()) == ([], [])


def test_a_long_closure_is_believed_after_a_day_of_running(kiosk):
    boot(kiosk, days_off=200)
    kiosk.enrol("Bo", keep_days=30)
    held = []
    for _ in range(3):
        kiosk.run_for(days=0.4)
        held.append(kiosk.names())
        boot(kiosk, days_off=0.6)
    assert held == [["Ada", "Bo"], ["Ada", "Bo"], ["Bo"]]
    assert kiosk.troubles.current == {}


def test_a_first_start_with_the_clock_unset_loses_nobody_when_it_is_set(kiosk, tmp_path):
    new = Folder(tmp_path / "new", kiosk.settings)
    new.clock.skip_days(-TO_1970)
    with new.opened():
        new.round()
        new.enrol("Bo")
        new.ask("Any hats?")
        new.clock.skip_days(TO_1970)
        for _ in range(3):
            new.run_for(days=1)
            assert (new.names(), new.questions()) == (["Bo"], ["Any hats?"])


def test_the_operator_can_take_back_a_date_that_was_believed(kiosk):
    kiosk.clock.skip_days(20)
    for _ in range(2):
        kiosk.run_for(days=1)
    kiosk.clock.skip_days(-20)
    kiosk.round()
    assert "gone back" in kiosk.troubles.current["clock"]
    Calendar(kiosk.data, kiosk.clock).accept_earlier()
    kiosk.round()
    assert (kiosk.troubles.current, kiosk.control_store.now()) == ({}, kiosk.clock.local())


@pytest.mark.parametrize("seed", range(5))
def test_short_spells_of_any_wrong_date_never_move_the_calendar(seed):
    rng, true = random.Random(seed), datetime(2030, 1, 1)
    mark, up_s = Mark(true, 0.0), 0.0
    for _ in range(200):
        error = timedelta(days=rng.choice([-1, 1]) * rng.uniform(2, 20_000))
        for wrong in [error] * rng.randrange(20) + [timedelta()]:
            step_s = rng.uniform(1, calendar.MARK_EVERY_S)
            true, up_s = true + timedelta(seconds=step_s), step_s + up_s * (rng.random() > 0.05)
            mark = reckoned(mark, true + wrong, up_s)
            assert true - calendar.SLACK < mark.believed <= true + timedelta(seconds=1)
        assert mark.believed == true
