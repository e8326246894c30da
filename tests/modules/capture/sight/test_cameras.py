"""The real drivers, against stand-ins for their libraries."""

import sys
import time
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.devices import camera as cameras
from firmware_app.devices.camera import RealCamera

BLUE_CORNER = np.zeros((480, 640, 3), np.uint8)  # as both libraries give it: blue first
BLUE_CORNER[0, 0] = (255, 0, 0)


def camera(settings, **changes):
    return RealCamera(settings.camera.model_copy(update=changes))


def blue_at(feed):
    picture = feed.picture()
    return picture.shape[:2], np.argwhere(picture).tolist()


@pytest.fixture
def capture(monkeypatch):
    capture = MagicMock(spec=cv2.VideoCapture)
    capture.retrieve.return_value = (True, BLUE_CORNER)
    capture.get.side_effect = lambda _: 1000 * (time.monotonic() - 0.04)
    monkeypatch.setattr(cv2, "VideoCapture", MagicMock(return_value=capture))
    return capture


@pytest.fixture
def device(tmp_path):
    (tmp_path / "video0").touch()
    return str(tmp_path / "video0")


@pytest.fixture
def plug(monkeypatch, tmp_path):
    monkeypatch.setattr(cameras, "VIDEO_DEVICES", tmp_path)

    def plug(node, name, bus, index=0):
        (tmp_path / node / "device").mkdir(parents=True)
        (tmp_path / node / "name").write_text(f"{name}\n")
        (tmp_path / node / "index").write_text(f"{index}\n")
        (tmp_path / node / "device" / "subsystem").symlink_to(tmp_path / "bus" / bus)

    return plug


@pytest.fixture
def pi(monkeypatch):
    library = MagicMock()
    pi = library.return_value
    pi.sensor_resolution = (3280, 2464)
    pi.capture_request.return_value.make_array.return_value = BLUE_CORNER
    pi.capture_request.return_value.get_metadata.return_value = {"SensorTimestamp": 0}
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=library))
    return pi


@pytest.mark.parametrize(
    ("rotation", "mirrored", "shape", "corner"),
    [
        (0, False, (480, 640), [0, 0, 2]),
        (0, True, (480, 640), [0, 639, 2]),
        (90, False, (640, 480), [0, 479, 2]),
        (180, False, (480, 640), [479, 639, 2]),
        (270, True, (640, 480), [639, 479, 2]),
    ],
)
def test_usb_gives_upright_rgb(settings, capture, device, rotation, mirrored, shape, corner):
    with closing(
        camera(settings, source=device, rotation=rotation, mirrored=mirrored).open()
    ) as usb:
        assert usb.wait() >= 0.04
        assert blue_at(usb) == (shape, [corner])
    capture.release.assert_called_once()


def test_usb_faults_name_their_cure(settings, capture, device):
    capture.grab.return_value = False
    with pytest.raises(UsherError, match="check its cable"):
        camera(settings, source=device).open().wait()
    capture.isOpened.return_value = False
    for source, words in [(device, "video group"), (f"{device}9", "There is no"), ("usb", "auto")]:
        with pytest.raises(UsherError, match=words):
            camera(settings, source=source).open()


def test_a_pipeline_runs_under_gst_launch(settings, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsherError, match="Install gstreamer"):
        camera(settings, source="jetson").open()
    blue = cv2.cvtColor(np.full((720, 1280, 3), (0, 0, 255), np.uint8), cv2.COLOR_RGB2YUV_I420)
    header = b"YUV4MPEG2 C420 W1280 H720 Ip F15:1 A1:1\n"
    (tmp_path / "film").write_bytes(header + 2 * (b"FRAME\n" + blue.tobytes()) + b"FRAME\n12")
    (tool := tmp_path / "gst-launch-1.0").write_text(
        f'#!/bin/sh\ncd {tmp_path}; echo "$@" >given; [ "$2" = nvarguscamerasrc ] && /bin/cat film'
    )
    tool.chmod(0o755)
    with closing(camera(settings, source="jetson").open()) as feed:
        for _ in range(2):
            feed.wait()
            assert feed.picture().shape == (360, 640, 3)
            assert feed.picture()[9, 9] == pytest.approx([0, 0, 255], abs=2)
        with pytest.raises(UsherError, match="stopped"):
            feed.wait()
    assert (tmp_path / "given").read_text().endswith("! y4menc ! fdsink sync=false\n")
    broken = camera(settings, source="nosuchsrc ! appsink").open()
    with closing(broken), pytest.raises(UsherError, match="does not start"):
        broken.wait()


def test_a_pi_gives_rgb_of_the_whole_sensor_and_returns_every_buffer(settings, pi):
    with closing(camera(settings, source="picamera2").open()) as feed:
        assert [feed.wait(), feed.wait()] == [0, 0]
        assert blue_at(feed) == ((480, 640), [[0, 0, 2]])
        pi.capture_request.side_effect = TimeoutError
        with pytest.raises(UsherError, match="stopped"):
            feed.wait()
    assert pi.create_video_configuration.call_args.kwargs["raw"] == {"size": (1640, 1232)}
    assert pi.capture_request.return_value.release.call_count == 2
    assert [call[0] for call in pi.method_calls[-2:]] == ["cancel_all_and_flush", "close"]


def test_a_pi_that_fails_to_start_is_closed(settings, pi, monkeypatch):
    pi.start.side_effect = RuntimeError
    with pytest.raises(RuntimeError):
        camera(settings, source="picamera2").open()
    pi.close.assert_called_once()
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(UsherError, match="python3-picamera2"):
        camera(settings, source="picamera2").open()


def test_auto_tells_cameras_from_codecs_and_metadata(plug):
    plug("video20", "pispbe-input", "platform")
    assert cameras.attached() == []
    plug("video0", "rp1-cfe-csi2_ch0", "platform")
    plug("video1", "rp1-cfe-embedded", "platform")
    plug("video8", "Webcam", "usb")
    plug("video9", "Webcam", "usb", index=1)
    assert cameras.attached() == ["/dev/video8", "picamera2"]


def test_under_auto_no_camera_is_a_fault_only_once_there_was_one(settings, plug, pi, tmp_path):
    auto = camera(settings)
    assert auto.open() is None
    plug("video0", "unicam-image", "platform")
    assert auto.open() and camera(settings, source="off").open() is None
    (tmp_path / "video0").rename(tmp_path / "gone")
    with pytest.raises(UsherError, match="unplugged"):
        auto.open()
