import pytest

from firmware_app.runtime import kept_thread
from tests.runtime.faults.rig import Care


@pytest.fixture
def care(monkeypatch):
    monkeypatch.setattr(kept_thread, "FIRST_WAIT_S", 0.001)
    monkeypatch.setattr(kept_thread, "LONGEST_WAIT_S", 0.01)
    care = Care()
    yield care
    care.freed.set()
