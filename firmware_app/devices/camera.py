"""Finds the camera and reads it. Its library is imported only when there is one.

A Pi's own camera is read through picamera2, a USB one through OpenCV, and others through GStreamer.
"""

import math
import os
import re
import shlex
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from firmware_app.contracts.camera import CAMERA_FPS, Feed, Picture
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera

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
    f" ! nvvidconv ! video/x-raw,width={WIDTH},height={WIDTH * 9 // 16},format=I420"
    " ! appsink sync=false"
)
Y4M_SINK = (  # rows of any other width would be padded
    "videoconvert ! videoscale ! video/x-raw,format=I420,colorimetry=bt601,"
    "width=[8,8192,8],height=[2,8192,2] ! y4menc ! fdsink"
)
STARTING_S, LINE_BYTES = 20, 200
NO_GSTREAMER = (
    "No camera. It needs GStreamer. Install gstreamer1.0-tools and gstreamer1.0-plugins-good."
)
NOT_STARTED = (
    "No camera. Its GStreamer pipeline does not start. Check the cable, and that the pipeline runs "
    "under gst-launch-1.0."
)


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
        return PipelineFeed(JETSON if source == "jetson" else source)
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

    def wait(self) -> float:
        if not self._capture.grab():
            raise UsherError(STOPPED)
        return _age(self._capture.get(self._cv2.CAP_PROP_POS_MSEC) / 1000)

    def picture(self) -> Picture:
        cv2 = self._cv2
        decoded, frame = self._capture.retrieve()
        if not decoded:
            raise UsherError(STOPPED)
        picture: Picture = cv2.cvtColor(_shrunk(frame), cv2.COLOR_BGR2RGB)
        return picture

    def close(self) -> None:
        self._capture.release()


class PipelineFeed:
    """GStreamer runs as a program of its own, since OpenCV's wheels are built without it. Its
    frames come as YUV4MPEG2: a line with their size, and then each after a line of its own."""

    def __init__(self, pipeline: str) -> None:
        elements, _, sink = pipeline.rpartition("!")
        if not sink.strip().startswith("appsink"):
            raise UsherError(
                "No camera. Its pipeline has no end. Add `! appsink` to camera.source."
            )
        sync = "false" if "sync=false" in sink.lower() else "true"
        command = ["gst-launch-1.0", "-q", *shlex.split(f"{elements} ! {Y4M_SINK} sync={sync}")]
        ours, theirs = socket.socketpair()  # unlike a pipe, it can give up waiting
        with ours, theirs:
            ours.settimeout(STARTING_S)
            try:
                self._process = subprocess.Popen(
                    command, stdout=theirs.fileno(), stderr=subprocess.DEVNULL
                )
            except FileNotFoundError as error:
                raise UsherError(NO_GSTREAMER) from error
            self._socket, self._frames = ours, ours.makefile("rb")
        self._size, self._frame = (0, 0), b""

    def wait(self) -> float:
        try:
            if not self._frame:
                if not (size := re.search(rb" W(\d+) H(\d+)", self._frames.readline(LINE_BYTES))):
                    raise UsherError(NOT_STARTED)
                self._size = int(size[1]), int(size[2])
                self._socket.settimeout(GIVE_UP_S)
            length = math.prod(self._size) * 3 // 2
            self._frames.readline(LINE_BYTES)
            self._frame = self._frames.read(length)
        except TimeoutError as error:
            raise UsherError(STOPPED) from error
        if len(self._frame) < length:
            raise UsherError(STOPPED)
        return 0.0

    def picture(self) -> Picture:
        cv2 = _opencv()
        planes = np.frombuffer(self._frame, np.uint8).reshape(-1, self._size[0])
        return _shrunk(cv2.cvtColor(planes, cv2.COLOR_YUV2RGB_I420))

    def close(self) -> None:
        self._process.send_signal(signal.SIGINT)  # killed, it would leave a Jetson's camera taken
        self._frames.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GIVE_UP_S)
        self._process.kill()
        self._process.wait()


def _shrunk(frame: Picture) -> Picture:
    """A camera may ignore the size that was asked for."""
    cv2 = _opencv()
    if (shrink := WIDTH / max(frame.shape[:2])) < 1:
        frame = cv2.resize(frame, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return frame


@cache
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
