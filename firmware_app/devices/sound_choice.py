"""Which of the devices that PortAudio lists to try, and in what order."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, TypeAlias

import pyaudio

from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import Part
from firmware_app.devices.alsa import RAW

Device: TypeAlias = dict[str, Any]

KNOWN_ARRAYS = {"xvf3800": "respeaker-xvf3800", "respeaker 4 mic array": "respeaker-4-usb"}
HDMI = "vc4-hdmi"  # a Pi's raw devices, and also those in config/alsa.conf that stand for them
SERVERS = ("pulse", "pipewire")


class Unavailable(Exception):
    """One line that says why a device cannot be opened."""


def preset_of(name: str) -> str | None:
    """The `array.preset` of a device that is a known array."""
    return next((preset for key, preset in KNOWN_ARRAYS.items() if key in name.casefold()), None)


def lasting_name(name: str) -> str:
    """Without the card's number, which changes when it is plugged in again."""
    return RAW.sub("", name)


def offered(audio: pyaudio.PyAudio, part: Part) -> list[str]:
    """The names for an operator to choose from."""
    names = (each["name"] for each in _listed(audio, part) if _is_real(each))
    return list(dict.fromkeys(map(lasting_name, names)))


def candidates(
    audio: pyaudio.PyAudio, part: Part, settings: Audio, mute: Collection[str] = ()
) -> list[Device]:
    """The best comes first. Those named in `mute` have opened and moved no sound."""
    devices, name = _listed(audio, part), getattr(settings, part)
    if not devices:
        raise Unavailable(f"No {part}. Plug one in; Usher keeps looking, and runs without it.")
    if name:
        found = [each for each in devices if name.casefold() in each["name"].casefold()]
    else:
        # Where the microphone is named, the loudspeaker was left to the system's default.
        arrays = [each for each in devices if preset_of(each["name"]) and not settings.microphone]
        usual = _default(audio, part)
        found = arrays + [each for each in devices if each["index"] == usual]
        found += [each for each in devices if _is_real(each) and each not in found]
    if not found:
        names = ", ".join(map(repr, offered(audio, part) or [each["name"] for each in devices]))
        lack = f"None is named {name!r}" if name else "There is no usual one"
        raise Unavailable(f"No {part}. {lack}; plug it in, or choose from {names}.")
    return sorted(found, key=lambda each: each["name"] in mute)


def _listed(audio: pyaudio.PyAudio, part: Part) -> list[Device]:
    devices = map(dict, map(audio.get_device_info_by_index, range(audio.get_device_count())))
    channels = "maxInputChannels" if part == "microphone" else "maxOutputChannels"
    return [each for each in devices if each[channels] and not _is_raw_hdmi(str(each["name"]))]


def _is_raw_hdmi(name: str) -> bool:
    return name.startswith(HDMI) and bool(RAW.search(name))


def _is_real(device: Device) -> bool:
    """ALSA's dozen other names, such as "front" and "dmix", all mean card 0."""
    name = device["name"]
    return bool(RAW.search(name)) or name.startswith(HDMI) or name in SERVERS


def _default(audio: pyaudio.PyAudio, part: Part) -> object:
    with suppress(OSError):
        if part == "microphone":
            return audio.get_default_input_device_info()["index"]
        return audio.get_default_output_device_info()["index"]
    return None
