"""Reads a rig file, checks its keys against each other, and fills in what is left out."""

import difflib
import math
import tomllib
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.servos import ANGLES, CHANNELS, HEAD, Board, Mount, Rig, RigFile, Servo
from firmware_app.runtime.user_files import explain, read_text

MAX_RIG_BYTES = 100_000
MAX_CROSSING_S = 10.0  # a stop waits for every servo to reach its rest
MIN_TRAVEL_US = 20.0  # a few of the board's steps
ALL_CALL = 0x70  # every PCA9685 answers here when it is switched on


class _Wrong(Exception):
    """A key, what is wrong with it, and the cure."""


def read_rig(path: Path) -> Rig:
    try:
        return _rig(RigFile.model_validate(tomllib.loads(read_text(path, MAX_RIG_BYTES))))
    except OSError as error:
        raise UsherError(f"{path} cannot be read: {error.strerror}. Check its owner.") from error
    except tomllib.TOMLDecodeError as error:
        raise UsherError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except RecursionError as error:
        raise UsherError(f"{path} is nested too deeply. A rig goes three levels deep.") from error
    except ValidationError as error:
        raise UsherError(f"{path}: {_explain(error)}") from error
    except _Wrong as error:
        raise UsherError(f"{path}: {error}") from error


def _explain(error: ValidationError) -> str:
    """An unknown key comes first, since a misspelt one is also a missing one."""
    for each in error.errors():
        *table, key = map(str, each["loc"])
        if each["type"] == "extra_forbidden":
            kind = RigFile if not table else Board if table[0] == "boards" else Servo
            known = kind.model_fields
            cure = _guess(key, known) or f"The keys here are {', '.join(known)}."
            return f"{'.'.join([*table, key])} is not a known key. {cure}"
    if error.errors()[0]["loc"] == ("servos",):
        return f"{explain(error)}. Give each servo a table of its own, such as [servos.jaw]."
    return f"{explain(error)}. Correct it; docs/hardware.md lists the keys."


def _guess(typed: str, known: Iterable[str]) -> str:
    names = {name.lower(): name for name in known}
    near = difflib.get_close_matches(typed.lower(), names, n=1)
    return f"Did you mean {names[near[0]]}?" if near else ""


def _rig(file: RigFile) -> Rig:
    taken: dict[object, str] = {}
    for name, board in file.boards.items():
        if board.address == ALL_CALL:
            raise _Wrong(f"boards.{name}.address: all boards answer at 0x70. Choose another.")
        if (first := taken.setdefault((board.bus, board.address), name)) != name:
            raise _Wrong(f"boards.{name}.address: {first} is there too. Give each its own.")
    mounts = []
    for name, servo in file.servos.items():
        try:
            mount = _mount(name, servo, _board(servo, file.boards))
            if (first := taken.setdefault((mount.board, mount.output), name)) != name:
                raise _Wrong(f"output: {first} is on {mount.output} too. Give each its own.")
        except _Wrong as error:
            raise _Wrong(f"servos.{name}.{error}") from error
        mounts.append(mount)
    return Rig(tuple(mounts), file.carries_screen)


def _board(servo: Servo, boards: dict[str, Board]) -> Board:
    if servo.board is None and len(boards) <= 1:
        return next(iter(boards.values()), Board())
    if servo.board is None:
        raise _Wrong(f"board is missing. Choose from {', '.join(boards)}.")
    if servo.board not in boards:
        raise _Wrong(f"board: there is no [boards.{servo.board}]. Add it, or correct the name.")
    return boards[servo.board]


def _mount(name: str, servo: Servo, board: Board) -> Mount:
    if servo.follows not in CHANNELS:
        cure = _guess(servo.follows, CHANNELS) or "docs/hardware.md lists them."
        raise _Wrong(f"follows: there is no channel {servo.follows!r}. {cure}")
    is_angle = servo.follows in ANGLES
    if is_angle and not servo.ends:
        raise _Wrong("ends is missing. Give the angles at the two pulses of ends_us, in degrees.")
    ends = _span("ends", servo.ends or [0, 1], (-180, 180) if is_angle else (0, 1))
    travel = _span("travel", servo.travel or list(ends), ends)
    rest = min(max(0.0, travel[0]), travel[1]) if servo.rest is None else servo.rest
    if not travel[0] <= rest <= travel[1]:
        raise _Wrong(f"rest: {rest:g} is outside the travel. Keep it {_within(travel)}.")
    curve = _curve(servo, board, ends, rest)
    pulses = list(curve.values())
    if abs(pulses[-1] - pulses[0]) * (travel[1] - travel[0]) / (ends[1] - ends[0]) < MIN_TRAVEL_US:
        key = "travel" if servo.travel else "ends_us"
        raise _Wrong(f"{key}: that is under {MIN_TRAVEL_US:g} µs from end to end. Widen it.")

    is_head = servo.follows in HEAD
    speed = servo.speed or (120 if is_head else 400 if is_angle else 12)
    if speed < (slowest := (travel[1] - travel[0]) / MAX_CROSSING_S):
        raise _Wrong(f"speed: {speed:g} a second is too slow. Make it at least {slowest:g}.")
    band = (1.5 if is_angle else 0.03) if servo.dead_band is None else servo.dead_band
    if servo.dead_band and band >= travel[1] - travel[0]:
        raise _Wrong(f"dead_band: {band:g} covers the whole travel. Make it smaller.")
    # By default a listener's nods and breathing are left out, and its blinks are not.
    quiet = servo.listening_dead_band
    if quiet is None:
        quiet = max(band, 12 if is_head else 1 if servo.follows == "breath" else 0)
    return Mount(
        name=name,
        follows=servo.follows,
        board=board,
        output=servo.output,
        values=tuple(curve),
        pulses_us=tuple(pulses),
        rest=rest,
        travel=travel,
        speed=speed,
        dead_band=band,
        listening_dead_band=quiet,
        release_s=servo.release_s or math.inf,
    )


def _curve(
    servo: Servo, board: Board, ends: tuple[float, float], rest: float
) -> dict[float, float]:
    """The pulse at each end and at rest, by rising value."""
    short, long = servo.ends_us
    if short >= long:
        raise _Wrong("ends_us: put the shorter pulse first. To reverse it, set inverted = true.")
    if long > 0.95e6 / board.frequency_hz:
        raise _Wrong(
            f"ends_us: {long:g} µs does not fit a cycle at {board.frequency_hz:g} Hz. "
            "Lower the board's frequency_hz."
        )
    curve = dict(zip(ends, (long, short) if servo.inverted else (short, long), strict=True))
    if servo.rest_us is not None:
        if curve.setdefault(rest, servo.rest_us) != servo.rest_us:
            raise _Wrong(
                f"rest_us: it rests at an end, where the pulse is {curve[rest]:g}. "
                "Remove rest_us, or set rest."
            )
        if rest not in ends and not short < servo.rest_us < long:
            raise _Wrong(f"rest_us: it is outside ends_us. Keep it {_within((short, long))}.")
    return dict(sorted(curve.items()))


def _span(key: str, span: list[float], bounds: tuple[float, float]) -> tuple[float, float]:
    low, high = span
    if low >= high:
        raise _Wrong(f"{key}: put the lower value first. To reverse it, set inverted = true.")
    if low < bounds[0] or high > bounds[1]:
        raise _Wrong(f"{key}: [{low:g}, {high:g}] goes too far. Keep it {_within(bounds)}.")
    return low, high


def _within(span: tuple[float, float]) -> str:
    return f"between {span[0]:g} and {span[1]:g}"
