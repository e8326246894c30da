"""Where the capsules of a microphone array are, and when a sound reaches each of them."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Array, Capsule

SOUND_M_PER_S = 343.0
USUAL_DISTANCE_M = 1.5  # of a visitor; only a wide array can tell it from any other
CLOSEST_MM = 5.0
PRESET_CHANNELS = 6
# Channel, right and forward, which are the makers' x and y. The first is from odas.cfg in
# respeaker/usb_4_mic_array, and the second is what the device answers to AEC_MIC_ARRAY_GEO.
PRESETS = {
    "respeaker-4-usb": [(1, -32, 0), (2, 0, -32), (3, 32, 0), (4, 0, 32)],
    "respeaker-xvf3800": [(2, 33, -33), (3, 33, 33), (4, -33, 33), (5, -33, -33)],
}


@dataclass(frozen=True)
class Geometry:
    capsules: tuple[Capsule, ...]
    device_channels: int  # how many the sound card must give
    yaw_degrees: float = 0.0
    on_head: bool = False

    @property
    def positions_m(self) -> NDArray[np.float64]:
        """Right and forward of the middle, as the array is mounted, with the head at rest."""
        stated = np.array([(each.right_mm, each.forward_mm) for each in self.capsules]) / 1000
        yaw = math.radians(self.yaw_degrees)
        turn = np.array([[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]])
        positions: NDArray[np.float64] = (stated - stated.mean(axis=0)) @ turn
        return positions

    def delays_s(self, bearings: ArrayLike, elevation: float = 0.0) -> NDArray[np.float64]:
        """For each bearing, how much later than the array's middle each capsule hears it."""
        angles, rise = np.radians(bearings)[..., None], math.radians(elevation)
        level_m, height_m = USUAL_DISTANCE_M * math.cos(rise), USUAL_DISTANCE_M * math.sin(rise)
        right, forward = self.positions_m.T
        across = np.hypot(level_m * np.sin(angles) - right, level_m * np.cos(angles) - forward)
        delays: NDArray[np.float64] = (
            np.hypot(across, height_m) - USUAL_DISTANCE_M
        ) / SOUND_M_PER_S
        return delays


def geometry_of(array: Array) -> Geometry | None:
    """None if the settings state no array."""
    if array.preset and array.microphones:
        raise UsherError(
            "The settings give both array.preset and array.microphones. Remove one of them."
        )
    if array.preset:
        capsules = [
            Capsule(channel=channel, right_mm=right, forward_mm=forward)
            for channel, right, forward in PRESETS[array.preset]
        ]
        return Geometry(tuple(capsules), PRESET_CHANNELS, array.yaw_degrees, array.on_head)
    if not array.microphones:
        return None
    _check(array.microphones)
    channels = 1 + max(each.channel for each in array.microphones)
    return Geometry(tuple(array.microphones), channels, array.yaw_degrees, array.on_head)


def apart(bearing: float, other: float) -> float:
    """The angle between two bearings, 0 to 180."""
    return abs((bearing - other + 180) % 360 - 180)


def _check(capsules: list[Capsule]) -> None:
    if len(capsules) < 2:
        raise UsherError(
            "array.microphones lists one microphone, which cannot tell a direction. "
            "List at least two, or none."
        )
    for one, other in itertools.combinations(capsules, 2):
        if one.channel == other.channel:
            raise UsherError(
                f"array.microphones lists channel {one.channel} twice. "
                "Give each microphone its own channel."
            )
        gap_mm = math.hypot(one.right_mm - other.right_mm, one.forward_mm - other.forward_mm)
        if gap_mm < CLOSEST_MM:
            raise UsherError(
                f"array.microphones puts channels {one.channel} and {other.channel} under "
                f"{CLOSEST_MM:g} mm apart. Give each its own position, in millimetres."
            )
