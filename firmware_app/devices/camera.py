"""Finds the camera and keeps it open. Its library is imported only when there is one.

A Pi's own camera is read through picamera2, and the others through OpenCV.
"""

import os
import queue
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from firmware_app.contracts.camera import CAMERA_FPS, CameraDevice, Feed, Picture, Shot
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.retry import Retry, RetryPolicy

VIDEO_DEVICES = Path("/sys/class/video4linux")
# A board lists its codecs there too. It lists these receivers only when a sensor is attached.
RECEIVERS = {"rp1-cfe": "picamera2", "unicam": "picamera2", "vi-output": "jetson"}

WIDTH, HEIGHT = 640, 480
# A call that gives up frees the camera to be opened again; one that is abandoned does not.
GIVE_UP_S = 3
MAX_AGE_S = 0.5  # a frame that seems older is stamped by some other clock
STOPPED = "No camera. It has stopped giving pictures; check its cable."
JETSON = (
    f"nvarguscamerasrc ! video/x-raw(memory:NVMM),width=1920,height=1080,framerate={CAMERA_FPS}/1"
    f" ! nvvidconv ! video/x-raw,width={WIDTH},height={WIDTH * 9 // 16},format=BGRx"
    " ! videoconvert ! video/x-raw,format=BGR ! appsink drop=true max-buffers=1 sync=false"
)

MAX_THREADS = 16
HUNG = "No camera. It has stopped responding; check its cable."
HUNG_FOR_GOOD = "No camera. It hangs whenever it is opened. Plug it in again, or restart Usher."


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


class PiFeed:
    def __init__(self) -> None:
        os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
        try:
            from picamera2 import Picamera2
        except (ImportError, ValueError) as error:  # the second is from a clash of numpy versions
            raise UsherError(
                f"No camera. picamera2 cannot be imported ({error}). Install python3-picamera2 "
                "with apt, and let the environment see it: docs/hardware.md says how."
            ) from error
        if not Picamera2.global_camera_info():
            raise UsherError("No camera. Switch off, and check its ribbon cable.")
        self._request: Any = None
        with ExitStack() as stack:
            self._camera = camera = Picamera2()
            stack.callback(camera.close)
            width, height = camera.sensor_resolution
            configuration = camera.create_video_configuration(
                main={"size": (WIDTH, WIDTH * height // width // 2 * 2), "format": "RGB888"},
                # Left to choose, it takes a mode that crops the view. The half-size one does not.
                raw={"size": (width // 2, height // 2)},
                controls={"FrameRate": CAMERA_FPS},
                buffer_count=4,
                queue=False,
            )
            camera.configure(configuration)
            camera.start()
            stack.callback(camera.cancel_all_and_flush)  # or closing waits for a frame
            stack.callback(self._release)
            self.close = stack.pop_all().close

    def wait(self) -> float:
        self._release()
        try:
            self._request = self._camera.capture_request(wait=float(GIVE_UP_S))
        except TimeoutError as error:
            raise UsherError(STOPPED) from error
        return _age(self._request.get_metadata()["SensorTimestamp"] / 1e9)

    def picture(self) -> Picture:
        blue_first: Picture = self._request.make_array("main")  # despite the format's name
        return np.take(blue_first, (2, 1, 0), axis=2)

    def _release(self) -> None:
        if self._request:
            self._request.release()
            self._request = None


class OpenCvFeed:
    def __init__(self, capture: Any) -> None:
        self._cv2 = _opencv()
        self._capture = capture

    @classmethod
    def of_device(cls, device: Path) -> Self:
        if not device.exists():
            raise UsherError(f"No camera. There is no {device}; check its cable and camera.source.")
        cv2 = _opencv()
        capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        if not capture.isOpened():
            raise UsherError(
                f"No camera. {device} cannot be opened. Check that it is a camera, that nothing "
                "else uses it, and that this user is in the video group."
            )
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        capture.set(cv2.CAP_PROP_FPS, CAMERA_FPS)
        return cls(capture)

    @classmethod
    def of_pipeline(cls, pipeline: str) -> Self:
        cv2 = _opencv()
        if not cv2.videoio_registry.hasBackend(cv2.CAP_GSTREAMER):
            raise UsherError(
                "No camera. This OpenCV was built without GStreamer, as PyPI's is. Use a USB "
                "camera, or build OpenCV with it: docs/hardware.md says how."
            )
        timeout = [cv2.CAP_PROP_READ_TIMEOUT_MSEC, GIVE_UP_S * 1000]
        capture = cv2.VideoCapture(pipeline, cv2.CAP_GSTREAMER, timeout)
        if not capture.isOpened():
            raise UsherError(
                "No camera. Its GStreamer pipeline does not start. Check the cable, and that "
                "the pipeline runs under gst-launch-1.0 and ends in an appsink."
            )
        return cls(capture)

    def wait(self) -> float:
        if not self._capture.grab():
            raise UsherError(STOPPED)
        return _age(self._capture.get(self._cv2.CAP_PROP_POS_MSEC) / 1000)

    def picture(self) -> Picture:
        cv2 = self._cv2
        decoded, frame = self._capture.retrieve()
        if not decoded:
            raise UsherError(STOPPED)
        if (shrink := WIDTH / max(frame.shape[:2])) < 1:  # a camera may ignore the size asked for
            frame = cv2.resize(frame, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        order = cv2.COLOR_GRAY2RGB if frame.ndim == 2 else cv2.COLOR_BGR2RGB
        picture: Picture = cv2.cvtColor(frame, order)
        return picture

    def close(self) -> None:
        self._capture.release()


def _opencv() -> Any:
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # or each retry adds lines to the journal
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(GIVE_UP_S))
    import cv2

    cv2.setNumThreads(0)
    return cv2


def _age(stamped_at: float) -> float:
    """The kernel stamps a frame by the monotonic clock."""
    age_s = time.monotonic() - stamped_at
    return age_s if 0 <= age_s <= MAX_AGE_S else 0.0


@dataclass(frozen=True)
class CameraTimeouts:
    frame_s: float = 1.5
    opening_s: float = 3.5  # up to the first frame
    slow_opening_s: float = 20.0  # the most allowed for a camera that has proved to need longer
    retry_s: float = 1.0


class _Reader(threading.Thread):
    """One opening of the camera. It takes every frame, so that none grows old in a queue."""

    def __init__(self, device: CameraDevice, clock: Clock) -> None:
        super().__init__(name="camera", daemon=True)
        self._device, self._clock = device, clock
        self.results: queue.SimpleQueue[Shot | UsherError | None] = queue.SimpleQueue()
        self.wanted = self.dropped = False
        self.opened_in_s: float | None = None

    def run(self) -> None:
        try:
            self._read()
            self.results.put(None)
        except UsherError as fault:
            self.results.put(fault)
        except Exception as error:  # the cameras' libraries have errors with no common base
            reason = " ".join(str(error).split()).rstrip(".!") or type(error).__name__
            cure = "Check its cable, and that nothing else uses it."
            self.results.put(UsherError(f"No camera. It failed: {reason}. {cure}"))

    def _read(self) -> None:
        began = self._clock.monotonic()
        if not (feed := self._device.open()):
            return
        with closing(feed):
            age_s = feed.wait()
            self.opened_in_s = self._clock.monotonic() - began
            while not self.dropped:
                if self.wanted:
                    self.wanted = False
                    self.results.put(Shot(self._clock.monotonic() - age_s, feed.picture()))
                age_s = feed.wait()


class ReopeningCamera:
    """Its calls are made on a thread that is abandoned if one never returns.

    One thread takes the shots. Another may close it.
    """

    def __init__(self, device: CameraDevice, clock: Clock, timeouts: CameraTimeouts | None = None):
        self._device, self._clock = device, clock
        self._timeouts = timeouts or CameraTimeouts()
        self._reader: _Reader | None = None
        self._dropped: list[_Reader] = []
        self._opened_in_s = 0.0
        self._retry = Retry(RetryPolicy(self._timeouts.retry_s))  # sight reports the trouble
        self._closed = threading.Event()

    def take(self) -> Shot | None:
        timeouts, wait_s = self._timeouts, self._timeouts.frame_s
        if not (reader := self._reader):
            if self._closed.wait(max(0.0, self._retry.due_at - self._clock.monotonic())):
                return None
            reader = self._open()
            wait_s = min(max(timeouts.opening_s, 2 * self._opened_in_s), timeouts.slow_opening_s)
        reader.wanted = True
        try:
            result = None if self._closed.is_set() else reader.results.get(timeout=wait_s)
        except queue.Empty:
            result = UsherError(HUNG)
        if not isinstance(result, Shot):
            self.reopen()
        if isinstance(result, UsherError):
            raise result
        return result

    def reopen(self) -> None:
        self._retry.failed(self._clock.monotonic())
        if reader := self._reader:
            self._reader, reader.dropped = None, True
            self._dropped.append(reader)

    def close(self, wait: bool = True) -> None:
        self._closed.set()
        if reader := self._reader:
            reader.dropped = True
            reader.results.put(None)
            reader.join(self._timeouts.frame_s if wait else 0)

    def _open(self) -> _Reader:
        for reader in self._dropped:
            self._opened_in_s = reader.opened_in_s or self._opened_in_s
        self._dropped = [reader for reader in self._dropped if reader.is_alive()]
        if len(self._dropped) >= MAX_THREADS:
            self.reopen()
            raise UsherError(HUNG_FOR_GOOD)
        reader = _Reader(self._device, self._clock)
        reader.start()
        self._reader = reader
        return reader
