import pytest

from tests.modules.control.turn.rig import Hall


@pytest.fixture
def hall(rig):
    return Hall(rig)
