"""The real cameras: a Pi's through picamera2, and the others through OpenCV."""

import os
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np

from firmware_app.contracts.camera import CAMERA_FPS, Picture
from firmware_app.contracts.errors import UsherError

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
