import os
import socket
import tempfile

import pytest

from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import Watchdog, notify, supervising
from firmware_app.runtime.temperature import temperature_c
from firmware_app.runtime.troubles import TroubleList


@pytest.fixture
def systemd(monkeypatch, request):
    with (
        tempfile.TemporaryDirectory() as folder,  # a socket's path must be short
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        address = f"{getattr(request, 'param', '')}{folder}/notify"
        listener.bind(address.replace("@", "\0"))
        listener.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        yield listener


def told(systemd):
    notify("END")
    return list(iter(lambda: systemd.recv(999).decode(), "END"))


@pytest.mark.parametrize("systemd", ["", "@"], indirect=True)
def test_a_state_reaches_systemd_as_one_line(systemd):
    notify("READY=1")
    notify("STATUS=No café\nMAINPID=1")
    assert told(systemd) == ["READY=1", "STATUS=No café MAINPID=1"]


def test_a_socket_that_nobody_reads_holds_nothing_up(systemd):
    for _ in range(2000):
        notify("WATCHDOG=1")
    assert systemd.recv(99) == b"WATCHDOG=1"


@pytest.mark.parametrize(
    ("variables", "feeds"),
    [
        ({"WATCHDOG_USEC": "20000000"}, 4),
        ({"WATCHDOG_USEC": "40000000", "WATCHDOG_PID": "own"}, 2),
        ({"WATCHDOG_USEC": "20000000", "WATCHDOG_PID": "0"}, 0),
        ({}, 0),
    ],
)
def test_it_is_fed_at_the_pace_that_systemd_asks_for(systemd, monkeypatch, variables, feeds):
    monkeypatch.delenv("WATCHDOG_USEC", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("own", str(os.getpid())))
    watchdog = Watchdog()
    for now in range(20):
        watchdog.feed(now)
    assert told(systemd) == ["WATCHDOG=1"] * feeds


def test_the_watchdog_starves_while_the_loop_stands_still(systemd, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "40000")
    troubles = TroubleList()

    def next_status():
        said = iter(lambda: systemd.recv(999).decode(), None)
        return next(each for each in said if each.startswith("STATUS"))

    with (
        supervising(SystemClock(), troubles, lambda: troubles.headline("appliance")) as supervisor,
        supervisor.requiring("reactive loop", 0.02) as pulse,
    ):
        assert (systemd.recv(99), next_status()) == (b"WATCHDOG=1", "STATUS=")
        pulse.beat()
        assert next_status() == "STATUS=Stalled: reactive loop"
        systemd.settimeout(0.1)
        with pytest.raises(TimeoutError):
            systemd.recv(99)
        systemd.settimeout(60)
        pulse.rest()
        assert systemd.recv(99) == b"WATCHDOG=1"


@pytest.mark.parametrize(
    ("zones", "expected"),
    [
        ({"cpu-thermal": "61700\n"}, 61.7),
        ({"cpu-thermal": "48000\n", "gpu-thermal": "-256000\n", "tj-thermal": "52500\n"}, 52.5),
        ({"CPU-therm": "41000\n", "PMIC-Die": "100000\n", "GPU-therm": None, "soc0": ""}, 41.0),
        ({"iwlwifi_1": "40000\n"}, None),
        ({}, None),
    ],
)
def test_the_temperature_is_the_hottest_part_of_the_processor(tmp_path, zones, expected):
    for number, (kind, reading) in enumerate(zones.items()):
        (zone := tmp_path / f"thermal_zone{number}").mkdir()
        (zone / "type").write_text(f"{kind}\n")
        if reading is not None:
            (zone / "temp").write_text(reading)
    assert temperature_c(tmp_path) == expected
