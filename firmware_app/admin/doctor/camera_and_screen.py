"""The camera and the screen."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Display
from firmware_app.devices.camera import RealCamera
from firmware_app.devices.reopening_camera import CameraTimeouts, ReopeningCamera
from firmware_app.devices.screen import PygameScreen
from firmware_app.modules.capture.sight.search import Light

CAMERA, SCREEN = Check("camera"), Check("screen")
EXPOSING_FRAMES = 45  # a camera's first frames are often black
INPUT_PROP_DIRECT = 0b10  # the kernel's mark of a touch screen, as against a touch pad


def check_camera(settings: Camera, clock: Clock) -> Iterator[Finding]:
    if settings.source.strip() == "off":
        yield CAMERA.note("It is switched off in camera.source.")
        return
    timeouts = CameraTimeouts(opening_s=CameraTimeouts().slow_opening_s)
    with closing(ReopeningCamera(RealCamera(settings), clock, timeouts)) as watch:
        try:
            yield _look(watch)
        except UsherError as error:
            yield CAMERA.warning(*cause_and_cure(error))


def _look(watch: ReopeningCamera) -> Finding:
    for _ in range(EXPOSING_FRAMES):
        if not (shot := watch.take()):
            return CAMERA.note(
                "There is none, so Usher greets nobody and answers any speech that it hears.",
                "Plug one in if you want it to see.",
            )
        if not (fault := Light.of(shot.picture).fault(shot.picture)):
            height, width, _ = shot.picture.shape
            return CAMERA.ok(f"It gives pictures of {width} by {height}.")
    return CAMERA.warning(*cause_and_cure(fault))


def check_screen(settings: Display, root: Path) -> Iterator[Finding]:
    troubles: list[str | None] = []
    with closing(PygameScreen(settings, troubles.append)) as screen:
        size = screen.size
    if not size:
        yield SCREEN.warning(*cause_and_cure(troubles[-1]))
        return
    inputs = root.glob("sys/class/input/input*/properties")
    if any(int(each.read_text(), 16) & INPUT_PROP_DIRECT for each in inputs):
        yield SCREEN.ok(f"It opens at {size[0]} by {size[1]}, with touch.")
    else:
        yield SCREEN.note(
            f"It opens at {size[0]} by {size[1]}, without touch.",
            "If it is a touch screen, connect its USB cable too.",
        )
