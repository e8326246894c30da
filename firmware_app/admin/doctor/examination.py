"""Runs every check in turn. One that breaks does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from firmware_app.admin.doctor import board, devices, sound, speed, stores
from firmware_app.admin.doctor.board import check_clock
from firmware_app.admin.doctor.engine_timing import Trial
from firmware_app.admin.doctor.findings import Check, Finding, Grade, cause_and_cure
from firmware_app.admin.doctor.stores import check_models
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.servos import Rig
from firmware_app.contracts.settings import Settings
from firmware_app.devices.servos.rig_file import read_rig
from firmware_app.engines.loading import engine_threads
from firmware_app.engines.preparation.locate import select
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.settings.loading import keep_time_in, load_settings, settings_from

T = TypeVar("T")
SETTINGS = Check("settings")


class Examination:
    def __init__(
        self, data: Path, models: Path, profile: str, clock: Clock, root: Path = Path("/")
    ) -> None:
        self._data, self._models, self._profile = data, models, profile
        self._clock, self._root = clock, root
        self._mistakes: list[Finding] = []
        chosen = self._read(lambda: load_settings(data), " The rest is checked with the defaults.")
        self._settings: Settings = (settings := chosen or settings_from({}, data))
        self._geometry = self._read(lambda: geometry_of(settings.array))
        rig_file = data / Path(settings.body.rig).expanduser()
        rig = self._read(lambda: read_rig(rig_file)) if settings.body.rig else None
        self._rig = rig or Rig(())

    def findings(self, quick: bool) -> Iterator[Finding]:
        data, settings, clock, root = self._data, self._settings, self._clock, self._root
        keep_time_in(settings.clock.zone)
        yield from self._mistakes or [SETTINGS.ok("They are valid.")]
        models = list(check_models(self._models, self._profile, settings.models, quick))
        yield from models
        yield from _guarded("disk", stores.check_disk(data))
        yield from _guarded("databases", stores.check_databases(data))
        yield from _guarded("backups", stores.check_backups(data, settings.backup, clock))
        yield from _guarded("clock", check_clock(Calendar(data, clock).read(), self._zone(), root))
        yield from _guarded("temperature", board.check_temperature(settings.heat.hot_c, root))
        yield from _guarded("power", board.check_power(root))
        is_running = devices.is_running(data)
        yield from speed.check_memory(self._profile, is_running)
        if is_running:
            yield from _guarded("appliance", devices.check_running(data, settings))
        else:
            yield from self._devices(quick)
        if quick or is_running:
            yield speed.recommend(self._profile, None, False)
        else:
            has_models = all(each.grade is Grade.OK for each in models)
            yield from _guarded("speed", self._speed(has_models))

    def _devices(self, quick: bool) -> Iterator[Finding]:
        settings, clock = self._settings, self._clock
        yield from _guarded("sound", sound.check_sound(settings, self._geometry, clock, quick))
        yield from _guarded("camera", devices.check_camera(settings.camera, clock))
        yield from _guarded("screen", devices.check_screen(settings.display, self._root))
        yield from _guarded("servos", devices.check_servos(self._rig))
        yield from _guarded("lines", devices.check_gpio(settings, self._rig))

    def _speed(self, has_models: bool) -> Iterator[Finding]:
        settings, threads, trial = self._settings, engine_threads(self._settings), None
        if has_models:
            # `locate` would check them again, and may write to their receipts.
            paths = select(self._profile, settings.models).paths(self._models)
            trial = Trial(paths, settings)
        yield from speed.check_speed(self._profile, trial, threads)

    def _zone(self) -> str:
        with suppress(OSError):
            linked = str((self._root / "etc/localtime").readlink()).rpartition("zoneinfo/")[2]
            return os.environ.get("TZ") or linked
        return os.environ.get("TZ") or self._clock.local().astimezone().tzname() or "UTC"

    def _read(self, read: Callable[[], T], then: str = "") -> T | None:
        try:
            return read()
        except UsherError as error:
            cause, cure = cause_and_cure(error)
        except OSError as error:
            cause, cure = f"{error.filename}: {error.strerror}.", stores.AS_ITS_USER
        self._mistakes.append(SETTINGS.failure(cause + then, cure))
        return None


def _guarded(name: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except Exception as error:  # drivers and their libraries have errors with no common base
        reason = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        cure = "Restart the board and test again. If it lasts, install Usher again."
        yield Check(name).warning(f"It could not be checked: {reason}.", cure)
