"""What is wired to the board's header. Nothing is moved or switched."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

import smbus2

from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.servos import Board, Rig
from firmware_app.contracts.settings import Settings
from firmware_app.devices import gpio
from firmware_app.devices.servos.pca9685 import MODE1

SERVOS, BUTTONS, LINES = Check("servos"), Check("buttons"), Check("lines")
I2C_BUS, I2C_LINES = 1, (2, 3)  # on a Raspberry Pi


def check_servos(rig: Rig) -> Iterator[Finding]:
    for board in dict.fromkeys(mount.board for mount in rig.mounts):
        yield _board(board, [mount.name for mount in rig.mounts if mount.board == board])


def _board(board: Board, servos: list[str]) -> Finding:
    bus = f"/dev/i2c-{board.bus}"
    which = f"The board for {', '.join(servos)}, at {board.address:#x} on {bus},"
    try:
        with closing(smbus2.SMBus()) as wires:
            wires.open(board.bus)
            wires.read_byte_data(board.address, MODE1)
    except FileNotFoundError:
        return SERVOS.warning(
            f"There is no {bus}.",
            "Turn on I2C (on a Pi, `sudo raspi-config nonint do_i2c 0`), or correct the rig's bus.",
        )
    except PermissionError:
        return SERVOS.warning(f"This user may not open {bus}.", "Add it to the i2c group.")
    except OSError:
        return SERVOS.warning(
            f"{which} does not answer.",
            "Check its VCC, GND, SDA and SCL wires, and its address jumpers.",
        )
    return SERVOS.ok(f"{which} answers. The servos' own supply cannot be seen from here.")


def check_gpio(settings: Settings, rig: Rig) -> Iterator[Finding]:
    """Each line is opened as an input and pulled to its resting level, so no door unlocks."""
    wired = [(BUTTONS, f"{name} button", line, True) for name, line in settings.buttons if line]
    wired += [(LINES, f"{name} line", o.gpio, o.active_low) for name, o in settings.lines.items()]
    has_i2c = any(mount.board.bus == I2C_BUS for mount in rig.mounts)
    with ExitStack() as stack:
        for check, name, line, rests_high in wired:
            if has_i2c and line in I2C_LINES:
                text = f"The {name} is on GPIO {line}, which the servo board's I2C uses."
                yield check.warning(text, f"Move it, and change its number under [{check.name}].")
                continue
            try:
                with gpio.library() as gpiozero:
                    pull_up = rests_high or line in I2C_LINES  # these have resistors of their own
                    pin = stack.enter_context(gpiozero.InputDevice(line, pull_up=pull_up))
                is_pressed = check is BUTTONS and pin.is_active
            except Exception as error:  # each pin library has errors of its own
                yield check.warning(*cause_and_cure(gpio.trouble(name, line, check.name, error)))
                continue
            if is_pressed:
                yield check.warning(
                    f"The {name} on GPIO {line} reads as pressed.",
                    "Free it, or wire its normally open contacts between that line and ground.",
                )
            else:
                yield check.ok(f"The {name} on GPIO {line} opens.")
