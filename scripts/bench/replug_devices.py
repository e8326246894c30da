"""Usher's real drivers, each on a device that can be pulled out and pushed back in."""

import errno
import math
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast
from unittest.mock import patch

from firmware_app.app.sight_thread import seeing
from firmware_app.contracts.camera import CAMERA_FPS
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.face import Pose
from firmware_app.contracts.hardware_settings import ServoSettings
from firmware_app.contracts.settings import Buttons, Settings
from firmware_app.devices.camera import RealCamera
from firmware_app.devices.gpio import open_buttons
from firmware_app.devices.replayed.camera import empty_room
from firmware_app.devices.servos.driver import open_servos
from firmware_app.devices.sound_card import SoundCard
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import supervising
from firmware_app.runtime.troubles import TroubleList
from scripts.bench.processes import child, comes_true

CLOCK = SystemClock()
LINE = 17
RIG = '[servos.pan]\nfollows = "head_yaw"\noutput = 0\nends = [-90, 90]\nends_us = [600, 2400]\n'


@dataclass(frozen=True)
class Site:
    folder: Path
    paths: ModelPaths
    settings: Settings
    troubles: TroubleList


@dataclass(frozen=True)
class Plug:
    pull: Callable[[], object]
    push: Callable[[], object]
    step: Callable[[], object]  # called at the face's rate; it changes while the device works


@contextmanager
def _sound(part: str, site: Site) -> Iterator[Plug]:
    """PortAudio and ALSA on two PulseAudio servers, so that one can go while the other works."""
    if not shutil.which("pulseaudio"):
        raise UsherError("Virtual sound devices need pulseaudio and libasound2-plugins.")
    servers = {"microphone": ExitStack(), "speaker": ExitStack()}
    blocks = dict.fromkeys(servers, 0)

    def serve(name: str) -> None:
        (home := site.folder / name).mkdir(exist_ok=True)
        (socket := home / "socket").unlink(missing_ok=True)
        command = ["pulseaudio", "-n", "--use-pid-file=no", "--exit-idle-time=300"]
        command += ["-L", "module-null-sink rate=48000 norewinds=1"]
        command += ["-L", f"module-native-protocol-unix auth-anonymous=1 socket='{socket}'"]
        private = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
        servers[name].enter_context(child(command, private))
        comes_true(socket.exists, 20)

    def count(name: str, *block: object) -> None:
        blocks[name] += 1

    def pcm(name: str) -> str:
        return f'{{ type pulse server "unix:{site.folder / name / "socket"}" }}'

    both = f"capture.pcm {pcm('microphone')} playback.pcm {pcm('speaker')}"
    (alsa := site.folder / "alsa.conf").write_text(f"pcm.default {{ type asym {both} }}\n")
    os.environ.update(ALSA_CONFIG_PATH=str(alsa), PULSE_COOKIE=str(site.folder / "cookie"))
    os.environ["PULSE_SERVER"] = f"unix:{site.folder / 'none'}"  # never the desktop's own
    audio = site.settings.audio.model_copy(
        update={"microphone": "", "speaker": "", "microphone_channel": 0}
    )
    listener = SimpleNamespace(hear=partial(count, "microphone"), played=partial(count, "speaker"))
    with (
        servers["microphone"],
        servers["speaker"],
        supervising(CLOCK, site.troubles) as supervisor,
        closing(SoundCard(audio, CLOCK, supervisor)) as card,
    ):
        for name in servers:
            serve(name)
        card.start(cast(Any, listener))
        yield Plug(servers[part].close, partial(serve, part), lambda: blocks[part])


@contextmanager
def _camera(site: Site) -> Iterator[Plug]:
    """Sight with its real models, on a stand-in for OpenCV's VideoCapture."""
    (device := site.folder / "video0").touch()

    def capture(*_: object) -> object:
        works = True

        def grab() -> bool:
            nonlocal works  # as with a real one, an old handle stays dead
            time.sleep(1 / CAMERA_FPS)
            return (works := works and device.exists())

        return SimpleNamespace(
            **dict.fromkeys(("isOpened", "set", "release"), lambda *_: True),
            grab=grab,
            get=lambda _: 0,
            retrieve=lambda: (True, empty_room()),
        )

    settings = site.settings.camera.model_copy(update={"source": str(device)})
    parts = RealCamera(settings), settings, site.paths.faces, CLOCK
    with (
        patch("cv2.VideoCapture", capture),
        supervising(CLOCK, site.troubles) as supervisor,
        seeing(*parts, supervisor, lambda cue: None) as eyes,
    ):
        yield Plug(device.unlink, device.touch, lambda: eyes.between(0, math.inf)[-1:])


@contextmanager
def _screen(site: Site) -> Iterator[Plug]:
    """SDL's dummy driver in place of KMS, and a folder in place of the kernel's list of panels."""
    from firmware_app.devices import screen as driver

    display = vars(driver)["pygame"].display
    (status := site.folder / "card0-HDMI-A-1" / "status").parent.mkdir()
    status.write_text("connected")
    real_init, shown = display.init, 0
    for name in (driver.DRIVER_VARIABLE, driver.CARD_VARIABLE, *driver.DESKTOPS):
        os.environ.pop(name, None)

    def init() -> None:
        with patch.dict(os.environ, {driver.DRIVER_VARIABLE: "dummy"}):
            real_init()

    def step() -> int:
        nonlocal shown
        screen.poll()
        if size := screen.size:
            screen.show(memoryview(bytes(4 * size[0] * size[1])))
            shown += 1
        return shown

    report = partial(site.troubles, "screen")
    with patch.multiple(display, init=init, get_driver=lambda: "kmsdrm"):
        screen = driver.PygameScreen(site.settings.display, report, drm_folder=site.folder)
        with closing(screen):
            say = status.write_text
            yield Plug(partial(say, "disconnected"), partial(say, "connected"), step)


class _Bus:
    """Stands in for smbus2, with one PCA9685 that loses its registers with its power."""

    def __init__(self) -> None:
        self.open = self.close = lambda *_: None
        self.is_powered, self.pulses = True, 0
        self.switch(True)

    def switch(self, on: bool) -> None:
        self.is_powered, self._registers = on, bytearray([0x11, 0x04]) + bytearray(254)

    def read_i2c_block_data(self, address: int, register: int, length: int) -> list[int]:
        if not self.is_powered:
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        return list(self._registers[register : register + length])

    def read_byte_data(self, address: int, register: int) -> int:
        return self.read_i2c_block_data(address, register, 1)[0]

    def write_i2c_block_data(self, address: int, register: int, block: Sequence[int]) -> None:
        self.read_byte_data(address, register)
        self._registers[register : register + len(block)] = bytes(block)
        self.pulses += len(block) == 4 and not block[3] & 0x10

    def write_byte_data(self, address: int, register: int, value: int) -> None:
        self.write_i2c_block_data(address, register, [value])


@contextmanager
def _servo_board(site: Site) -> Iterator[Plug]:
    (site.folder / "rig.toml").write_text(RIG)
    bus, opening = _Bus(), (ServoSettings(rig="rig.toml"), site.folder, CLOCK)
    with (
        patch("smbus2.SMBus", lambda: bus),
        supervising(CLOCK, site.troubles) as supervisor,
        open_servos(*opening, supervisor) as servos,
    ):

        def step() -> int:
            servos.follow(Pose(head_yaw=20 * math.sin(CLOCK.monotonic())))
            return bus.pulses

        yield Plug(partial(bus.switch, False), partial(bus.switch, True), step)


@contextmanager
def _buttons(site: Site) -> Iterator[Plug]:
    """A button's wire is not seen to go. So it is away while its line cannot be had at a start."""
    import gpiozero
    from gpiozero.pins.mock import MockFactory

    pins = gpiozero.Device.pin_factory = MockFactory()
    presses: list[bool] = []
    microphone = cast(Any, SimpleNamespace(hold=presses.append, toggle_mute=None))
    opening = partial(open_buttons, Buttons(talk=LINE, mute=0), microphone, site.troubles)

    def pull() -> None:
        ours.close()
        rival.enter_context(gpiozero.InputDevice(LINE))
        ours.enter_context(opening())

    def press() -> int:
        pins.pin(LINE).drive_low()
        pins.pin(LINE).drive_high()
        return len(presses)

    with ExitStack() as rival, ExitStack() as ours:
        ours.enter_context(opening())
        yield Plug(pull, rival.close, press)


DEVICES: dict[str, Callable[[Site], AbstractContextManager[Plug]]] = {
    "microphone": partial(_sound, "microphone"),
    "speaker": partial(_sound, "speaker"),
    "camera": _camera,
    "screen": _screen,
    "servo board": _servo_board,
    "buttons": _buttons,
}
