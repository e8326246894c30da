"""Opens the camera that the settings name, or finds one. Its library is imported only then."""

from pathlib import Path

import numpy as np

from firmware_app.contracts.camera import Feed, Picture
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.devices.camera_feeds import JETSON, OpenCvFeed, PiFeed

VIDEO_DEVICES = Path("/sys/class/video4linux")
# A board lists its codecs there too. It lists these receivers only when a sensor is attached.
RECEIVERS = {"rp1-cfe": "picamera2", "unicam": "picamera2", "vi-output": "jetson"}


class RealCamera:
    def __init__(self, settings: Camera) -> None:
        self._settings = settings
        self._expected = False  # under `auto`, having no camera is no fault until there was one

    def open(self) -> Feed | None:
        source = self._settings.source.strip()
        if source == "off":
            return None
        if source == "auto":
            found = attached()
            if not found and not self._expected:
                return None
            if not found:
                raise UsherError("No camera. It has been unplugged; check its cable.")
            self._expected, source = True, found[0]
        return _Upright(_open(source), self._settings)


def attached() -> list[str]:
    """The source of each camera. USB comes first, as it needs nothing more installed."""
    usb, ribbon = [], []
    for device in sorted(VIDEO_DEVICES.glob("video*"), key=lambda path: (len(path.name), path)):
        name = (device / "name").read_text(errors="replace")
        ribbon += [source for prefix, source in RECEIVERS.items() if name.startswith(prefix)]
        is_usb = (device / "device" / "subsystem").resolve().name == "usb"
        if is_usb and (device / "index").read_text().strip() == "0":  # the next is its metadata
            usb.append(f"/dev/{device.name}")
    return usb + list(dict.fromkeys(ribbon))


def _open(source: str) -> Feed:
    if source == "picamera2":
        return PiFeed()
    if source == "jetson" or "!" in source:
        return OpenCvFeed.of_pipeline(JETSON if source == "jetson" else source)
    if not source.startswith("/"):
        raise UsherError(
            f"No camera. camera.source = {source!r} is not known. Use auto, off, picamera2, "
            "jetson, a device such as /dev/video0, or a GStreamer pipeline."
        )
    return OpenCvFeed.of_device(Path(source))


class _Upright:
    def __init__(self, feed: Feed, settings: Camera) -> None:
        self._feed = feed
        self._settings = settings

    def wait(self) -> float:
        return self._feed.wait()

    def picture(self) -> Picture:
        turned = np.rot90(self._feed.picture(), -self._settings.rotation // 90)
        return np.ascontiguousarray(turned[:, ::-1] if self._settings.mirrored else turned)

    def close(self) -> None:
        self._feed.close()
