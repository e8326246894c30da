import numpy as np
import pytest

from tests.devices.servos.conftest import bench  # noqa: F401 (the gaze drives servos too)


@pytest.fixture(scope="session")
def look(settings):
    return settings.look


@pytest.fixture(scope="session")
def picture():
    """Paints a frame, and copies it out as rows of BGRA."""

    def paint(painter, size, frame):
        pixels = np.frombuffer(painter.paint(frame), np.uint8)
        return pixels.reshape(size[1], size[0], 4).astype(np.int16)

    return paint
