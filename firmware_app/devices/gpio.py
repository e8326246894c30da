"""Push buttons and output lines on the GPIO header. A line that does not open is tried again."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from firmware_app.contracts.control_settings import Output
from firmware_app.contracts.runtime import Troubles
from firmware_app.contracts.settings import Buttons
from firmware_app.contracts.sound import Microphone
from firmware_app.runtime.retry import Retry, RetryPolicy

RETRY_S = 2.0
STOP_S = 5.0
DEBOUNCE_S = 0.02  # lgpio reports a press only once it has been steady this long
CHIPS = Path("/dev")
HEADER_LABEL = "pinctrl-"  # pinctrl-rp1 on a Pi 5, and pinctrl-bcm2711 on a Pi 4
CURES: dict[type[Exception], str] = {
    ModuleNotFoundError: "Please install lgpio, as docs/hardware.md says.",
    PermissionError: "Put this user in the gpio group.",
    FileNotFoundError: "Take it out of [{}].",
}


class _Line(NamedTuple):
    part: str  # its key among the troubles
    name: str
    number: int
    open: Callable[[Any], None]  # it is given gpiozero


@contextmanager
def open_buttons(settings: Buttons, microphone: Microphone, troubles: Troubles) -> Iterator[None]:
    """Each is wired between its line and ground. The pin library's thread passes on the presses."""
    held = False

    def hold(down: bool) -> None:
        nonlocal held
        if down != held:
            held = down
            microphone.hold(down)

    def button(
        name: str, number: int, pressed: Callable[[], None], released: Callable[[], None] | None
    ) -> _Line:
        def open_line(gpiozero: Any) -> None:
            # Not a Button, whose thread for long presses can take a second to stop.
            device = gpiozero.DigitalInputDevice(number, pull_up=True, bounce_time=DEBOUNCE_S)
            stack.enter_context(device)
            device.when_activated = pressed
            if released:
                device.when_deactivated = released

        return _Line(name, name, number, open_line)

    talk = button("talk button", settings.talk, lambda: hold(True), lambda: hold(False))
    mute = button("mute button", settings.mute, microphone.toggle_mute, None)
    with ExitStack() as stack:
        stack.callback(hold, False)  # a closed line can no longer report its release
        with _opening([line for line in (talk, mute) if line.number], "buttons", troubles):
            yield


class GpioOutputs:
    """The lines that the operator has named, for a bell, a door release or a lamp."""

    def __init__(self, lines: Mapping[str, Output], devices: Mapping[str, Any]) -> None:
        self._lines, self._devices = lines, devices

    def pulse(self, line: str) -> bool:
        if device := self._devices.get(line):
            # A thread of gpiozero's ends it, so a stalled dialogue cannot leave a door open.
            device.blink(on_time=self._lines[line].pulse_s, off_time=0, n=1)
        return bool(device)

    def release(self) -> None:
        for device in list(self._devices.values()):
            device.off()


@contextmanager
def open_outputs(lines: Mapping[str, Output], troubles: Troubles) -> Iterator[GpioOutputs]:
    devices: dict[str, Any] = {}

    def output(name: str, line: Output) -> _Line:
        def open_line(gpiozero: Any) -> None:
            device = gpiozero.DigitalOutputDevice(line.gpio, active_high=not line.active_low)
            devices[name] = stack.enter_context(device)

        return _Line(f"line {name}", f"{name} line", line.gpio, open_line)

    wanted = [output(name, line) for name, line in lines.items()]
    with ExitStack() as stack, _opening(wanted, "lines", troubles):
        outputs = GpioOutputs(lines, devices)
        stack.callback(outputs.release)
        yield outputs


def library() -> Any:
    import gpiozero  # most kiosks have nothing on the header

    if not (gpiozero.Device.pin_factory or os.environ.get("GPIOZERO_PIN_FACTORY")):
        gpiozero.Device.pin_factory = _header()
    return gpiozero


def _header() -> Any:
    """gpiozero guesses the chip's number, which differs between kernels. Its label does not."""
    with ExitStack() as stack:
        if not os.access(".", os.W_OK):  # lgpio makes a pipe in the working folder at import
            stack.enter_context(chdir(stack.enter_context(TemporaryDirectory())))
        import lgpio
    from gpiozero.pins.lgpio import LGPIOFactory

    for chip in sorted(CHIPS.glob("gpiochip*")):
        if not os.access(chip, os.R_OK | os.W_OK):
            raise PermissionError(f"this user may not use {chip}")
        handle = lgpio.gpiochip_open(number := int(chip.name.removeprefix("gpiochip")))
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABEL):
            return LGPIOFactory(chip=number)
    raise FileNotFoundError("this machine has no Raspberry Pi header")


def trouble(name: str, line: int, table: str, error: Exception) -> str:
    reason = " ".join(str(error).split()).rstrip(".!") or type(error).__name__
    cure = CURES.get(type(error), "Check the number under [{}], and that nothing else uses it.")
    return f"No {name}. GPIO {line} cannot be opened: {reason}. {cure.format(table)}"


@contextmanager
def _opening(lines: Sequence[_Line], table: str, troubles: Troubles) -> Iterator[None]:
    """Each line is tried now. A thread goes on trying those that do not open."""
    waiting = {line: Retry(RetryPolicy(RETRY_S), partial(troubles, line.part)) for line in lines}
    stop = threading.Event()

    def try_waiting() -> None:
        for line, retry in list(waiting.items()):
            try:
                line.open(library())
            except Exception as error:  # each pin library has errors of its own
                retry.failed(time.monotonic(), trouble(line.name, line.number, table, error))
            else:
                waiting.pop(line).worked()

    def keep_trying() -> None:
        while waiting and not stop.wait(min(retry.wait_s for retry in waiting.values())):
            try_waiting()

    try_waiting()
    thread = threading.Thread(target=keep_trying, name="gpio", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(STOP_S)
