import os
import subprocess
import sys
from unittest import mock

import pytest

from firmware_app.contracts.screen import MOUSE, FocusLost, Lift, MuteKey, Quit, TalkKey, Touch
from firmware_app.contracts.settings import Display
from firmware_app.devices.screen import CARD_VARIABLE, RETRY_S, PygameScreen, pygame

WINDOW = Display(fullscreen=False, width=640, height=480, rotation=0)


class Bench:
    """A screen on a virtual clock, with a folder standing in for the kernel's list of panels."""

    def __init__(self, folder):
        self.folder, self.now_s, self.reports = folder, 0.0, []

    def open(self, display=WINDOW):
        self.screen = PygameScreen(
            display, self.reports.append, now_s=lambda: self.now_s, drm_folder=self.folder
        )
        return self.screen

    def plug(self, connector, status):
        (self.folder / connector).mkdir(exist_ok=True)
        (self.folder / connector / "status").write_text(status + "\n")


@pytest.fixture
def bench(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", CARD_VARIABLE):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    bench = Bench(tmp_path)
    yield bench
    bench.screen.close()


def test_it_shows_bgra_and_leaves_the_sound_card_alone(bench):
    screen = bench.open()
    assert (screen.size, bench.reports) == ((640, 480), [])
    screen.show(memoryview(bytes([10, 20, 30, 255]) * 640 * 480))
    screen.show(memoryview(bytes(400)))  # painted for another size
    assert pygame.display.get_surface().get_at((639, 479))[:3] == (30, 20, 10)
    assert pygame.mixer.get_init() is None


def test_full_screen_takes_the_panels_size_and_hides_the_cursor(bench):
    screen = bench.open(WINDOW.model_copy(update={"fullscreen": True}))
    assert screen.size == pygame.display.get_desktop_sizes()[0] != (640, 480)
    assert not pygame.mouse.get_visible()


def test_each_press_is_one_touch_and_escape_or_closing_quits(bench):
    screen = bench.open()
    for kind, details in [
        (pygame.FINGERDOWN, {"x": 0.25, "y": 0.75, "finger_id": 7}),
        (pygame.MOUSEBUTTONDOWN, {"pos": (160, 360), "button": 1, "touch": True}),
        (pygame.MOUSEBUTTONDOWN, {"pos": (320, 120), "button": 1, "touch": False}),
        (pygame.MOUSEBUTTONDOWN, {"pos": (320, 120), "button": 4, "touch": False}),
        (pygame.KEYDOWN, {"key": pygame.K_a}),
        (pygame.KEYDOWN, {"key": pygame.K_ESCAPE}),
        (pygame.QUIT, {}),
    ]:
        pygame.event.post(pygame.event.Event(kind, details))
    assert screen.poll() == [Touch(0.25, 0.75, 7), Touch(0.5, 0.25, MOUSE), Quit(), Quit()]


def test_lifts_keys_and_a_loss_of_focus_are_each_reported_once(bench):
    screen = bench.open()
    for kind, details in [
        (pygame.FINGERUP, {"x": 0.25, "y": 0.75, "finger_id": 7}),
        (pygame.MOUSEBUTTONUP, {"pos": (160, 360), "button": 1, "touch": True}),
        (pygame.MOUSEBUTTONUP, {"pos": (-5, 900), "button": 1, "touch": False}),
        (pygame.MOUSEBUTTONUP, {"pos": (320, 120), "button": 3, "touch": False}),
        *((k, {"key": pygame.K_SPACE}) for k in (pygame.KEYDOWN, pygame.KEYUP)),
        *((k, {"key": pygame.K_m}) for k in (pygame.KEYDOWN, pygame.KEYUP)),
        (pygame.WINDOWFOCUSLOST, {}),
    ]:
        pygame.event.post(pygame.event.Event(kind, details))
    keys = [TalkKey(True), TalkKey(False), MuteKey()]
    assert screen.poll() == [Lift(7), Lift(MOUSE), *keys, FocusLost()]


def test_a_missing_screen_is_reported_once_and_found_when_it_appears(bench, monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER")
    screen = bench.open()
    for _ in range(3):
        bench.now_s += RETRY_S
        assert screen.poll() == []
        screen.show(memoryview(bytes(4)))
    (line,) = bench.reports
    assert line.startswith("No screen") and "Connect one" in line and "\n" not in line

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    screen.poll()
    assert screen.size is None
    bench.now_s += RETRY_S
    screen.poll()
    assert (screen.size, bench.reports) == ((640, 480), [line, None])


def test_desktop_then_cards_are_tried_and_an_invisible_driver_is_no_screen(bench, monkeypatch):
    def choice():
        return os.environ["SDL_VIDEODRIVER"] + os.environ.get(CARD_VARIABLE, "")

    tried = []
    monkeypatch.setenv("WAYLAND_DISPLAY", "never-opened")
    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.setattr(pygame.display, "init", lambda: tried.append(choice()))
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    bench.plug("card0-HDMI-A-1", "disconnected")
    bench.plug("card1-HDMI-A-2", "connected")
    bench.plug("card2-DSI-1", "connected")
    assert (bench.open().size, tried) == (None, ["wayland", "kmsdrm1", "kmsdrm2"])
    assert "neither a desktop nor a panel" in bench.reports[0]
    assert CARD_VARIABLE not in os.environ


def test_a_screen_that_fails_is_reported_and_reopened(bench):
    screen = bench.open()
    pygame.display.quit()
    assert (screen.poll(), screen.size) == ([], None)
    bench.now_s += RETRY_S
    screen.poll()
    assert (screen.size, len(bench.reports), bench.reports[-1]) == ((640, 480), 2, None)


def test_a_panel_that_is_unplugged_is_reported_and_opened_afresh(bench, monkeypatch):
    def init(real=pygame.display.init):
        with mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy"):
            real()

    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.setattr(pygame.display, "init", init)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "kmsdrm")
    bench.plug("card1-HDMI-A-1", "connected")
    screen, has_picture = bench.open(), []
    for status in ("connected", "disconnected", "disconnected", "connected"):
        bench.plug("card1-HDMI-A-1", status)
        bench.now_s += RETRY_S
        screen.poll()
        has_picture.append(screen.size is not None)
    assert has_picture == [True, False, False, True]
    assert "unplugged" in bench.reports[0] and bench.reports[1:] == [None]


@pytest.mark.parametrize(("asked", "used"), [("", "opengles2"), ("software", "software")])
def test_a_panel_with_no_desktop_is_drawn_on_through_gles(bench, monkeypatch, asked, used):
    def set_mode(*arguments, real=pygame.display.set_mode):
        renderers.append(os.environ.get("SDL_RENDER_DRIVER"))
        return real(*arguments)

    renderers = []
    monkeypatch.delenv("SDL_RENDER_DRIVER", raising=False)
    if asked:
        monkeypatch.setenv("SDL_RENDER_DRIVER", asked)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "kmsdrm")
    monkeypatch.setattr(pygame.display, "set_mode", set_mode)
    assert bench.open().size
    assert (renderers, os.environ.get("SDL_RENDER_DRIVER", "")) == ([used], asked)


def test_sdl_prints_nothing_and_leaves_sigterm_alone():
    program = f"""
import signal
from firmware_app.contracts.settings import Display
from firmware_app.devices.screen import PygameScreen
screen = PygameScreen({WINDOW!r}, print)
signal.raise_signal(signal.SIGTERM)
"""
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("SDL_", "PYGAME_"))}
    done = subprocess.run(
        [sys.executable, "-u", "-c", program],
        env=clean | {"SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
    )
    assert (done.returncode, done.stdout) == (-15, b"")
