"""The real screen, through SDL: a whole panel with or without a desktop, or a window."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from firmware_app.contracts.screen import (
    MOUSE,
    FocusLost,
    Happening,
    Lift,
    MuteKey,
    Quit,
    TalkKey,
    Touch,
)
from firmware_app.contracts.settings import Display
from firmware_app.runtime.retry import Retry, RetryPolicy

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is imported

import pygame

RETRY_S = 2.0
TITLE = "Usher"
DRM_FOLDER = Path("/sys/class/drm")
DRIVER_VARIABLE = "SDL_VIDEODRIVER"
DESKTOPS = {"DISPLAY": "x11", "WAYLAND_DISPLAY": "wayland"}
CARD_VARIABLE = "SDL_KMSDRM_DEVICE_INDEX"
INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
SDL_HINTS = {
    "SDL_NO_SIGNAL_HANDLERS": "1",  # SIGINT and SIGTERM belong to the appliance
    "SDL_VIDEO_ALLOW_SCREENSAVER": "0",
    "SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS": "0",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
}
DRIVER_HINTS = {
    "wayland": {"SDL_RENDER_VSYNC": "0"},  # or a hidden window would hold up the reactive loop
    "x11": {"SDL_FRAMEBUFFER_ACCELERATION": "0"},  # shared memory is quicker than a texture
    # SDL prefers desktop OpenGL. Without libGL that shows black, and reports no error.
    # Without vsync it flips pages in mid-picture. With it, a flip waits only for the one before,
    # which is over by the next frame.
    "kmsdrm": {"SDL_RENDER_DRIVER": "opengles2", "SDL_RENDER_VSYNC": "1"},
}
KEYS: dict[int, Happening] = {
    pygame.K_ESCAPE: Quit(),
    pygame.K_SPACE: TalkKey(down=True),
    pygame.K_m: MuteKey(),
}
CURE = (
    "Connect one and put this user in the video, render and input groups, "
    "or start Usher from a desktop."
)


def connected_cards(folder: Path) -> list[str]:
    """The numbers of the graphics cards that have a panel plugged in. They change between boots."""
    cards = set()
    for status in folder.glob("card*-*/status"):
        with suppress(OSError):  # unplugged since the listing
            if status.read_text().strip() == "connected":
                cards.add(status.parent.name.partition("-")[0].removeprefix("card"))
    return sorted(cards)


class PygameScreen:
    """For the main thread only, as SDL requires."""

    def __init__(
        self,
        display: Display,
        report: Callable[[str | None], None],
        *,
        now_s: Callable[[], float] = time.monotonic,
        drm_folder: Path = DRM_FOLDER,
    ) -> None:
        self._display = display
        self._retry = Retry(RetryPolicy(RETRY_S), report)
        self._now_s = now_s
        self._drm_folder = drm_folder
        self.size: tuple[int, int] | None = None
        self._check_cable_at = 0.0
        self._closed = False
        self._card: str | None = None  # the one in use, if the kernel lists its panel
        for name, value in SDL_HINTS.items():
            os.environ.setdefault(name, value)
        self._open()

    def poll(self) -> list[Happening]:
        if self.size is None and not self._closed and self._retry.is_due(self._now_s()):
            self._open()
        elif self._card and self.size and self._now_s() >= self._check_cable_at:
            self._check_cable()
        if self.size is None:
            return []
        try:
            events = pygame.event.get()
            window = pygame.display.get_surface()
        except pygame.error as error:
            self._lose(str(error))
            return []
        # A desktop may settle on the window's size only after it has opened.
        size = self.size = window.get_size() if window else self.size
        return [meant for event in events if (meant := _meaning(event, size))]

    def show(self, pixels: memoryview) -> None:
        if self.size is None or pixels.nbytes != 4 * self.size[0] * self.size[1]:
            return  # painted for the size before a change
        try:
            picture = pygame.image.frombuffer(pixels, self.size, "BGRA")
            picture.set_alpha(None)  # copy the pixels; blending them costs several times more
            if window := pygame.display.get_surface():
                window.blit(picture, (0, 0))
            pygame.display.flip()
        except pygame.error as error:
            self._lose(str(error))

    def close(self) -> None:
        self._closed = True
        self.size = None
        pygame.display.quit()

    def _check_cable(self) -> None:
        """SDL draws on without a panel, and would not set a mode for the one that comes next."""
        self._check_cable_at = self._now_s() + RETRY_S
        if self._card not in connected_cards(self._drm_folder):
            self._lose("it has been unplugged")

    def _open(self) -> None:
        problem = "none is connected"
        for choice in self._candidates():
            try:
                self.size = self._start(choice)
            except pygame.error as error:
                problem = str(error)
                pygame.display.quit()
                continue
            card = choice.get(CARD_VARIABLE)
            self._card = card if card in connected_cards(self._drm_folder) else None
            self._retry.worked()
            return
        self._lose(problem)

    def _candidates(self) -> list[dict[str, str]]:
        """Settings for SDL to try in turn. Naming the drivers that could work spares the reactive
        loop a search through all of them, and the log their complaints."""
        asked = os.environ.get(DRIVER_VARIABLE, "")
        if sys.platform != "linux" or (asked and "kmsdrm" not in asked.lower()):
            return [{}]
        card = os.environ.get(CARD_VARIABLE)
        panels = [
            {DRIVER_VARIABLE: asked or "kmsdrm", CARD_VARIABLE: number}
            for number in ([card] if card else connected_cards(self._drm_folder))
        ]
        if asked:
            return panels or [{}]
        desktops = [driver for variable, driver in DESKTOPS.items() if os.environ.get(variable)]
        return [{DRIVER_VARIABLE: driver} for driver in desktops] + panels

    def _start(self, choice: dict[str, str]) -> tuple[int, int]:
        asked = os.environ.get(DRIVER_VARIABLE, "").lower().split(",")
        added = {name: value for name, value in choice.items() if not os.environ.get(name)}
        os.environ.update(added)
        try:
            pygame.display.init()  # not pygame.init(), which would take the sound card too
            driver = pygame.display.get_driver().lower()
            if driver in INVISIBLE_DRIVERS and driver not in asked:
                raise pygame.error("neither a desktop nor a panel could be opened")
            for name, value in DRIVER_HINTS.get(driver, {}).items():
                if name not in os.environ:
                    os.environ[name] = added[name] = value
            pygame.display.set_caption(TITLE)
            if self._display.fullscreen or driver == "kmsdrm":
                window = pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
                pygame.mouse.set_visible(False)
            else:
                window = pygame.display.set_mode((self._display.width, self._display.height))
            pygame.display.set_allow_screensaver(False)
            return window.get_size()
        finally:
            for name in added:
                del os.environ[name]

    def _lose(self, problem: str) -> None:
        pygame.display.quit()
        self.size = None
        trouble = f"No screen: {' '.join(problem.split())}. {CURE}"
        self._retry.failed(self._now_s(), self._retry.trouble or trouble)  # the first cause stands


def _meaning(event: pygame.event.Event, size: tuple[int, int]) -> Happening | None:
    match event.type:
        case pygame.QUIT:
            return Quit()
        case pygame.WINDOWFOCUSLOST:
            return FocusLost()
        case pygame.KEYDOWN:
            return KEYS.get(event.key)
        case pygame.KEYUP if event.key == pygame.K_SPACE:
            return TalkKey(down=False)
        case pygame.FINGERDOWN:
            return _touch(event.x, event.y, event.finger_id)
        case pygame.FINGERUP:
            return Lift(event.finger_id)
        # SDL repeats each finger as a mouse press, marked as a touch.
        case pygame.MOUSEBUTTONDOWN if event.button == 1 and not event.touch:
            return _touch(event.pos[0] / size[0], event.pos[1] / size[1], MOUSE)
        case pygame.MOUSEBUTTONUP if event.button == 1 and not event.touch:
            return Lift(MOUSE)
    return None


def _touch(x: float, y: float, finger: int) -> Touch:
    return Touch(max(0.0, min(1.0, x)), max(0.0, min(1.0, y)), finger)
