"""How soon each device works again after it returns."""

import multiprocessing
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.face import FPS
from firmware_app.contracts.settings import Settings
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.runtime.troubles import TroubleList
from scripts.bench.replug_devices import DEVICES, Plug, Site

# Too brief to be noticed, at several points in each driver's retries, and past its longest timer.
AWAY_S = (0.3, 2.8, 3.3, 4.1, 5.6, 70.0)
GIVE_UP_S = 90.0
SETTLE_S = 0.5


def measure_replug(
    paths: ModelPaths,
    settings: Settings,
    away_s: Sequence[float] = AWAY_S,
    devices: Sequence[str] = tuple(DEVICES),
) -> Iterator[dict[str, Any]]:
    """Side by side, each in a process of its own, because a stand-in changes its library."""
    with ProcessPoolExecutor(len(devices), multiprocessing.get_context("spawn")) as pool:
        for trial in [pool.submit(_trials, name, paths, settings, away_s) for name in devices]:
            yield trial.result()


def _trials(
    name: str, paths: ModelPaths, settings: Settings, away_s: Sequence[float]
) -> dict[str, Any]:
    troubles, back_s, reported = TroubleList(), [], []
    with (
        tempfile.TemporaryDirectory(prefix="usher-replug-") as folder,
        DEVICES[name](Site(Path(folder), paths, settings, troubles)) as plug,
    ):
        if _wait_until_it_works(plug, troubles) is None:
            raise UsherError(f"The {name} does not work at all: {troubles.current or 'no reason'}")
        for seconds in away_s:
            _carry_on(plug, SETTLE_S)
            plug.pull()
            _carry_on(plug, seconds)
            reported.append(bool(troubles.current))
            plug.push()
            back_s.append(_wait_until_it_works(plug, troubles))
    timed = [each for each in back_s if each is not None]
    return {
        "device": name,
        "away_s": list(away_s),
        "reported": reported,
        "back_s": back_s,  # None if it never came back
        "worst_s": max(timed) if len(timed) == len(back_s) else None,
    }


def _carry_on(plug: Plug, seconds: float) -> None:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        plug.step()
        time.sleep(1 / FPS)


def _wait_until_it_works(plug: Plug, troubles: TroubleList) -> float | None:
    """Until something new has passed through it, and nothing is said to be wrong."""
    began, before = time.monotonic(), plug.step()
    while time.monotonic() - began < GIVE_UP_S:
        time.sleep(1 / FPS)
        if plug.step() != before and not troubles.current:
            return round(time.monotonic() - began, 2)
    return None
