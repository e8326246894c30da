"""The camera, the screen and what is wired to the board's header. Nothing is moved or switched.

A running appliance holds the devices, so then it is asked about them and none is opened.
"""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import smbus2

from firmware_app.admin.client import NoAnswer, ask_appliance
from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.admin.doctor.sound import suggest_preset
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.requests import ReadHealth
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.servos import Board, Rig
from firmware_app.contracts.settings import Display, Settings
from firmware_app.devices import gpio
from firmware_app.devices.camera import RealCamera
from firmware_app.devices.reopening_camera import CameraTimeouts, ReopeningCamera
from firmware_app.devices.screen import PygameScreen
from firmware_app.devices.servos.pca9685 import MODE1
from firmware_app.modules.capture.sight.search import Light

CAMERA, SCREEN = Check("camera"), Check("screen")
EXPOSING_FRAMES = 45  # a camera's first frames are often black
INPUT_PROP_DIRECT = 0b10  # the kernel's mark of a touch screen, as against a touch pad

SERVOS, BUTTONS, LINES = Check("servos"), Check("buttons"), Check("lines")
I2C_BUS, I2C_LINES = 1, (2, 3)  # on a Raspberry Pi

APPLIANCE = Check("appliance")
STOP_IT = "stop it (`sudo systemctl stop usher` on an appliance) and test again"
MOST_LATE = 0.01
JUDGED_FROM_FRAMES = 3000


def check_camera(settings: Camera, clock: Clock) -> Iterator[Finding]:
    if settings.source.strip() == "off":
        yield _no_camera(settings)
        return
    timeouts = CameraTimeouts(opening_s=CameraTimeouts().slow_opening_s)
    with closing(ReopeningCamera(RealCamera(settings), clock, timeouts)) as watch:
        try:
            yield _look(watch) or _no_camera(settings)
        except UsherError as error:
            yield CAMERA.warning(*cause_and_cure(error))


def _no_camera(settings: Camera) -> Finding:
    if settings.source.strip() == "off":
        return CAMERA.note("It is switched off in camera.source.")
    return CAMERA.note(
        "There is none, so Usher greets nobody and answers any speech that it hears.",
        "Plug one in if you want it to see.",
    )


def _look(watch: ReopeningCamera) -> Finding | None:
    for _ in range(EXPOSING_FRAMES):
        if not (shot := watch.take()):
            return None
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


def check_servos(rig: Rig) -> Iterator[Finding]:
    for board in dict.fromkeys(mount.board for mount in rig.mounts):
        yield _board(board, [mount.name for mount in rig.mounts if mount.board == board])


def _board(board: Board, servos: list[str]) -> Finding:
    bus = f"/dev/i2c-{board.bus}"
    which = f"The board for {', '.join(servos)}, at {board.address:#x} on {bus},"
    try:
        with closing(smbus2.SMBus()) as wires:
            wires.open(board.bus)
            wires.read_byte_data(board.address, MODE1)
    except FileNotFoundError:
        return SERVOS.warning(
            f"There is no {bus}.",
            "Turn on I2C (on a Pi, `sudo raspi-config nonint do_i2c 0`), or correct the rig's bus.",
        )
    except PermissionError:
        return SERVOS.warning(f"This user may not open {bus}.", "Add it to the i2c group.")
    except OSError:
        return SERVOS.warning(
            f"{which} does not answer.",
            "Check its VCC, GND, SDA and SCL wires, and its address jumpers.",
        )
    return SERVOS.ok(f"{which} answers. The servos' own supply cannot be seen from here.")


def check_gpio(settings: Settings, rig: Rig) -> Iterator[Finding]:
    """Each line is opened as an input and pulled to its resting level, so no door unlocks."""
    wired = [(BUTTONS, f"{name} button", line, True) for name, line in settings.buttons if line]
    wired += [(LINES, f"{name} line", o.gpio, o.active_low) for name, o in settings.lines.items()]
    has_i2c = any(mount.board.bus == I2C_BUS for mount in rig.mounts)
    with ExitStack() as stack:
        for check, name, line, rests_high in wired:
            if has_i2c and line in I2C_LINES:
                text = f"The {name} is on GPIO {line}, which the servo board's I2C uses."
                yield check.warning(text, f"Move it, and change its number under [{check.name}].")
                continue
            try:
                pull_up = rests_high or line in I2C_LINES  # these have resistors of their own
                pin = stack.enter_context(gpio.library().InputDevice(line, pull_up=pull_up))
                is_pressed = check is BUTTONS and pin.is_active
            except Exception as error:  # each pin library has errors of its own
                yield check.warning(*cause_and_cure(gpio.trouble(name, line, check.name, error)))
                continue
            if is_pressed:
                yield check.warning(
                    f"The {name} on GPIO {line} reads as pressed.",
                    "Free it, or wire its normally open contacts between that line and ground.",
                )
            else:
                yield check.ok(f"The {name} on GPIO {line} opens.")


def is_running(data: Path) -> bool:
    """Taking the lock in the usual way would make its file."""
    try:
        with (data / "usher.lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def check_running(data: Path, settings: Settings) -> Iterator[Finding]:
    try:
        health = ask_appliance(data, ReadHealth())
    except (NoAnswer, UsherError):
        text = "Usher is using the data folder, and does not answer."
        yield APPLIANCE.warning(text, f"It may be starting. If this lasts, {STOP_IT}.")
        return
    cure = f"To measure the echo path and the speed, {STOP_IT}."
    yield APPLIANCE.note("Usher is running, so what follows is its own report.", cure)
    for part, trouble in health["troubles"].items():
        yield Check(part).warning(*cause_and_cure(trouble))
    for part, works in health["devices"].items():
        if part in health["troubles"]:
            continue
        if works:
            yield Check(part).ok("Usher reports no trouble with it.")
        elif part == "camera":
            yield _no_camera(settings.camera)
        else:
            yield Check(part).note("Usher was started without one.")
    yield from suggest_preset(health["microphone"] or "", settings)
    frames, late = health["frames"], health["late_frames"]
    if frames >= JUDGED_FROM_FRAMES and late > MOST_LATE * frames:
        yield Check("face").warning(
            f"{late / frames:.0%} of its frames have been late, so the face stutters.",
            "Stop other programs, check the cooling, or use a smaller screen or profile.",
        )
