import pytest

from tests.modules.user_state.rig import Front


@pytest.fixture
def front(rig):
    return Front(rig)
