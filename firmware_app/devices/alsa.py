"""What Usher asks of ALSA directly, which does not disturb a stream that works."""

import ctypes
import logging
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from firmware_app import bundled
from firmware_app.contracts.sound import Part

log = logging.getLogger(__name__)

DEVICE_FILES = Path("/dev/snd")
DRM_FOLDER = Path("/sys/class/drm")
LIBRARY = "libasound.so.2"
OWN_DEVICES = bundled.CONFIG / "alsa.conf"
MIXER_S = 3.0
# How PortAudio ends the name of a card's own device, as in "USB Audio (hw:1,0)".
RAW = re.compile(r" \((?P<device>hw:(?P<card>\d+),\d+)\)$")
_DIRECTIONS = {"speaker": 0, "microphone": 1}  # ALSA's snd_pcm_stream_t
_NONBLOCK = 1
_LEVEL = re.compile(r"^(numid=\d+),iface=MIXER,name='.*(?:Capture|Playback) (Switch|Volume)'", re.M)


@contextmanager
def hushed() -> Iterator[None]:
    """ALSA and JACK print dozens of lines for each card that they probe and do not find."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as null:  # noqa: PTH123
            os.dup2(null.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def configure() -> None:
    """Adds Usher's own devices, and stops the line that ALSA prints for every underrun."""
    alsa = ctypes.CDLL(LIBRARY)
    ignore = ctypes.CDLL(None).getpid  # any C function that does nothing with its arguments
    alsa.snd_lib_error_set_handler(ignore)
    alsa.snd_config_topdir.restype = ctypes.c_char_p
    usual = f"{os.fsdecode(alsa.snd_config_topdir())}/alsa.conf"
    files = (os.environ.get("ALSA_CONFIG_PATH") or usual).split(":")
    os.environ["ALSA_CONFIG_PATH"] = ":".join(dict.fromkeys([*files, str(OWN_DEVICES)]))


def plugged_in() -> dict[Path, object]:
    """It differs whenever a cable has been moved."""
    signs: dict[Path, object] = {}
    with suppress(OSError):  # unplugged since the listing, which the next look will show
        for file in DEVICE_FILES.glob("pcm*"):
            signs[file] = file.stat().st_ctime_ns  # udev grants access a moment after it appears
        for status in DRM_FOLDER.glob("card*-*/status"):
            signs[status] = status.read_text()  # HDMI's file is there even with no screen on it
    return signs


def opens(part: Part, name: str) -> bool:
    """Whether ALSA can open what PortAudio knew by that name."""
    raw = RAW.search(name)
    alsa, pcm = ctypes.CDLL(LIBRARY), ctypes.c_void_p()
    with hushed():
        wanted = (raw["device"] if raw else name).encode()
        if alsa.snd_pcm_open(ctypes.byref(pcm), wanted, _DIRECTIONS[part], _NONBLOCK) < 0:
            return False
        alsa.snd_pcm_close(pcm)
    return True


def open_mixer(name: str) -> None:
    """Switches on every channel of that device's card, at its full level. An XVF3800 starts with
    its raw channels off and one of its two outputs low."""
    if not (raw := RAW.search(name)):
        return

    def amixer(*arguments: str, orders: str = "") -> str:
        command = ["amixer", "-c", raw["card"], *arguments]
        return subprocess.run(
            command, input=orders, capture_output=True, text=True, timeout=MIXER_S, check=True
        ).stdout

    try:
        levels = _LEVEL.findall(amixer("controls"))
        orders = (f"cset {key} {'on' if kind == 'Switch' else '100%'}\n" for key, kind in levels)
        amixer("--stdin", orders="".join(orders))
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("The levels of %r were not set. Install alsa-utils. %s", name, error)
