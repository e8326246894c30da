import pytest

from firmware_app.app.sight_thread import load_face_models
from tests.actors import cast


@pytest.fixture(scope="session")
def models(paths):
    return load_face_models(paths.faces)


@pytest.fixture(scope="session")
def actor(paths):
    (only,) = cast(paths.faces)
    return only
