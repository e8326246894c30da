"""Against the files, the program and the system call through which a board reports."""

import ctypes
import json
import signal
import subprocess
from datetime import datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest

from firmware_app.admin.doctor.board import check_clock, check_power, check_temperature
from firmware_app.admin.doctor.engine_timing import Trial
from firmware_app.admin.doctor.speed import check_memory, check_speed, recommend
from firmware_app.modules.storage.calendar import Reading

ZONE, RTC = "sys/class/thermal/thermal_zone0", "sys/class/rtc/rtc0"
CHARGED = {f"{RTC}/battery_voltage": 2_950_000, f"{RTC}/charging_voltage": 3_000_000}
TRIED = {
    "tokens_per_s": 30,
    "voice_share": 0.1,
    "hearing_share": 0.1,
    "search_s": 0.3,
    "gpu": False,
}


@pytest.mark.parametrize(
    ("files", "grade", "words"),
    [
        ({f"{ZONE}/type": "cpu-thermal", f"{ZONE}/temp": 55_100}, "ok", "55 °C"),
        ({f"{ZONE}/type": "cpu-thermal", f"{ZONE}/temp": 83_000}, "warning", "Fit a fan"),
        ({}, "note", "no sensor"),
    ],
)
def test_temperature(root, expect, files, grade, words):
    expect(check_temperature(80, root(files)), "temperature", grade, words)


@pytest.mark.parametrize(
    ("vcgencmd", "files", "grade", "words"),
    [
        ("echo throttled=0x0", {}, "ok", "neither"),
        ("echo throttled=0x50005", {}, "warning", "voltage is too low"),
        ("echo throttled=0x50000", {}, "warning", "has dipped"),
        ("echo throttled=0xe0008", {}, "warning", "is slowing"),
        ("echo throttled=0x80000", {}, "warning", "has slowed"),
        ("exit 255", {}, "note", "video group"),
        ("", {"proc/device-tree/chosen/power/max_current": b"\0\0\x0b\xb8"}, "warning", "3 A"),
        ("", {"proc/device-tree/chosen/power/max_current": b"\0\0\x13\x88"}, "note", "not report"),
        ("", {"sys/class/hwmon/hwmon3/oc3_event_cnt": 1200}, "warning", "1,200 times"),
        ("", {"sys/class/hwmon/hwmon3/oc3_event_cnt": 0}, "ok", "not been slowed"),
    ],
)
def test_power(monkeypatch, tmp_path, root, expect, vcgencmd, files, grade, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    if vcgencmd:
        (tmp_path / "vcgencmd").write_text(f'#!/bin/sh\n[ "$*" = get_throttled ] && {vcgencmd}\n')
        (tmp_path / "vcgencmd").chmod(0o700)
    expect(check_power(root(files)), "power", grade, words)


@pytest.mark.parametrize(
    ("how", "files", "grade", "words"),
    [
        ({}, CHARGED, "ok", "by a time server"),
        ({}, CHARGED, "ok", "2.95 V"),
        ({"state": 5}, CHARGED, "note", "No time server"),
        ({"zone": "Etc/UTC"}, CHARGED, "note", "Set clock.zone"),
        ({"state": 5, "now": datetime(1970, 1, 1)}, CHARGED, "warning", "cannot be right"),
        ({"state": 5, "behind_days": 9}, CHARGED, "warning", "count it is 23 May 2030"),
        ({"behind_days": -365}, CHARGED, "warning", "count it is 14 May 2029"),
        ({"state": 5}, {}, "warning", "no battery clock"),
        ({}, {}, "note", "no battery clock"),
        ({"state": 5}, CHARGED | {f"{RTC}/battery_voltage": 4000}, "warning", "J5"),
        ({"state": 5}, CHARGED | {f"{RTC}/charging_voltage": 0}, "warning", "only then"),
        ({}, {f"{RTC}/hctosys": 1}, "ok", "gave the time at boot"),
        ({"state": 5}, {f"{RTC}/hctosys": 0}, "warning", "replace its battery"),
    ],
)
def test_the_clock(monkeypatch, root, expect, how, files, grade, words):
    usual = {"state": 0, "zone": "Europe/Paris", "now": datetime(2030, 5, 14), "behind_days": 0}
    how = SimpleNamespace(**usual | how)
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(adjtimex=lambda _: how.state))
    reading = Reading(how.now, how.now + timedelta(days=how.behind_days), True)
    expect(check_clock(reading, how.zone, root(files)), "clock", grade, words)


@pytest.fixture
def memory(monkeypatch):
    def memory(total_gb, free_gb=0):
        board = SimpleNamespace(total=total_gb * 1e9, available=free_gb * 1e9)
        monkeypatch.setattr(psutil, "virtual_memory", lambda: board)

    return memory


@pytest.mark.parametrize(
    ("total_gb", "free_gb", "is_running", "grade", "words"),
    [
        (8, 7, False, "ok", "7.0 of 8.0 GB"),
        (8, 1, False, "warning", "Stop other programs"),
        (8, 1, True, "ok", "1.0 of 8.0 GB"),
        (2, 1.8, False, "failure", "Use the `lite` profile"),
        (1, 0.8, False, "failure", "a board with 4 GB"),
    ],
)
def test_memory(memory, expect, total_gb, free_gb, is_running, grade, words):
    memory(total_gb, free_gb)
    expect(check_memory("standard", is_running), "memory", grade, words)


@pytest.mark.parametrize(
    ("total_gb", "read_gb_per_s", "has_gpu", "best", "grade"),
    [
        (8.4, 9, False, "standard", "ok"),
        (8.4, 4, False, "lite", "warning"),
        (4.1, 9, False, "lite", "warning"),
        (4.1, 40, True, "lite", "warning"),
        (7.8, 40, True, "large", "note"),
    ],
)
def test_the_profile(memory, expect, total_gb, read_gb_per_s, has_gpu, best, grade):
    memory(total_gb)
    finding = recommend("standard", read_gb_per_s * 1e9, has_gpu)
    assert expect([finding], "profile", grade, f"`{best}` suits").figures["recommended"] == best


@pytest.mark.parametrize(
    ("status", "printed", "grade", "words"),
    [
        (0, json.dumps(TRIED), "ok", "30 tokens a second"),
        (0, json.dumps(TRIED | {"tokens_per_s": 2}), "warning", "Replies will be slow"),
        (0, json.dumps(TRIED | {"voice_share": 1.4}), "warning", "Replies will be slow"),
        (-signal.SIGILL, "", "failure", "another processor"),
        (-signal.SIGKILL, "", "failure", "want of memory"),
        (1, "Traceback\nImportError: no libgomp\n", "failure", "run: ImportError: no libgomp."),
    ],
)
def test_the_trial_of_the_engines(
    monkeypatch, paths, settings, expect, status, printed, grade, words
):
    monkeypatch.setattr(psutil, "cpu_percent", lambda _: 0)
    ended = subprocess.CompletedProcess([], status, printed, printed)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: ended)
    expect(check_speed("lite", Trial(paths, settings), 2), "speed", grade, words)


def test_without_models_the_profile_is_judged_by_the_speed_of_memory(monkeypatch, expect):
    monkeypatch.setattr(psutil, "cpu_percent", lambda _: 60)
    busy, speed, profile = check_speed("lite", None, 1)
    expect([busy], "speed", "note", "using 60% of the processor")
    assert expect([speed], "speed", "note", "not tried").figures["memory_gb_per_s"] > 0
    assert profile.figures["recommended"] in ("lite", "standard")
