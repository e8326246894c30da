import pytest

from tests.app.looped import Looped


@pytest.fixture
def looped(rig):
    return Looped(rig)
