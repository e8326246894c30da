import pytest

from tests.devices.servos.chip import Bench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path)
    monkeypatch.setattr("smbus2.SMBus", bench.bus)
    return bench
