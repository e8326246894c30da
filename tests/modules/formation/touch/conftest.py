import shutil
from functools import cache

import pytest

from firmware_app.modules.formation import presenter
from firmware_app.modules.formation.drawing.painter import Painter
from tests.modules.formation.touch.kiosk import Kiosk
from tests.modules.formation.touch.visitor import Visitor
from tests.modules.reasoning.answers.conftest import mill_data  # noqa: F401 (a fixture)


@pytest.fixture
def kiosk(settings, tmp_path):
    """It has no microphone, and has seen nobody."""
    return Kiosk(settings, tmp_path)


@pytest.fixture
def visitor(rig):
    return Visitor(rig)


@pytest.fixture
def at_the_mill(visitor, mill_data):  # noqa: F811
    shutil.copytree(mill_data, visitor.rig.folder, dirs_exist_ok=True)
    return visitor


@pytest.fixture(scope="package")
def painter_for():
    """A painter is slow to build, and its picture does not depend on what it painted before."""
    painters = cache(Painter)
    yield painters
    painters.cache_clear()


@pytest.fixture(autouse=True)
def shared_painters(painter_for, monkeypatch):
    monkeypatch.setattr(presenter, "Painter", painter_for)
