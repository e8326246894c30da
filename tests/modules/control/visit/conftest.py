import pytest

from tests.modules.control.visit.rig import Concourse


@pytest.fixture
def hall(rig):
    return Concourse(rig)
