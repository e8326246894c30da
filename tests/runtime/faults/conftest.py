from dataclasses import replace

import pytest

from firmware_app.runtime import supervisor
from tests.runtime.faults.rig import Care


@pytest.fixture
def care(monkeypatch):
    hasty = replace(supervisor.RETRIES, first_wait_s=0.001, longest_wait_s=0.01)
    monkeypatch.setattr(supervisor, "RETRIES", hasty)
    care = Care()
    yield care
    care.freed.set()
