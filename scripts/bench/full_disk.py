"""The real appliance on a small file system of its own, which is filled to the last byte."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from firmware_app.admin import demo
from firmware_app.admin.backups import daily, recovery, stored
from firmware_app.admin.client import send
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.requests import serve_requests
from firmware_app.app.appliance import Appliance, Setup
from firmware_app.app.startup import started
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ForgetVisitor, ListVisitors
from firmware_app.engines.loading import load_engines
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.supervisor import supervising
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings, profile_name

SIZE = "100m"
# The mount is seen by the one process and goes with it, so no root is needed and no disk is filled.
PRIVATELY = ("unshare", "--user", "--map-root-user", "--mount")
ASKED, ANSWER = "Where is the cloakroom?", "The cloakroom is under the stairs."
UNKNOWN = "Where is the helipad?"


def can_mount() -> bool:
    trial = [*PRIVATELY, "mount", "-t", "tmpfs", "tmpfs", tempfile.gettempdir()]
    return (
        bool(shutil.which("unshare")) and not subprocess.run(trial, capture_output=True).returncode
    )


def full_disk(visits: int = 15) -> Iterator[dict[str, Any]]:
    if not can_mount():
        yield {"skipped": "This system does not let a user mount a file system with `unshare`."}
        return
    with tempfile.TemporaryDirectory(prefix="usher-") as disk:
        command = [*PRIVATELY, sys.executable, "-m", __name__, disk, str(visits)]
        child = subprocess.run(command, capture_output=True, text=True)
    if child.returncode:
        raise UsherError(f"It did not survive a full disk: {child.stderr.strip()[-2000:]}")
    yield json.loads(child.stdout)


def _live_through(disk: Path, visits: int, stack: ExitStack) -> dict[str, Any]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "tmpfs", disk], check=True)
    data, clock = disk / "data", SystemClock(demo.venue_time(demo.VENUE))
    settings, troubles = load_settings(data), TroubleList()
    figures: dict[str, Any] = {"visits_while_full": 2 * visits}
    paths = locate(models_folder(), profile_name(), settings.models)
    supervisor = stack.enter_context(supervising(SystemClock(), TroubleList()))
    engines = load_engines(paths, settings, False, stack, supervisor)
    with open_library(data, clock, engines.text.engine.retriever) as library:
        library.answer(ASKED, ANSWER)
    setup = Setup(data, settings, clock, troubles, engines=engines)

    def next_day() -> None:
        clock.set(clock.local() + timedelta(days=1))
        daily.back_up_if_due(data, settings, clock, troubles)

    with started(setup) as appliance:
        serve_requests(appliance)
        _visit(appliance, "known")
        next_day()
        _fill(disk)
        figures["answered_while_full"] = sum(_visit(appliance) for _ in range(visits))
        next_day()
        figures["told_of"] = sorted(troubles.current)
        send(data, ForgetVisitor("known"))
        figures["erased_while_full"] = not send(data, ListVisitors())
        (disk / "filler").unlink()
        next_day()  # which takes the reserve again
    _fill(disk)
    recovery.check_at_start(data, clock, troubles)
    with started(setup) as appliance:
        serve_requests(appliance)
        figures["started_while_full"] = _visit(appliance)
        _fill(disk)
        figures["answered_while_full"] += sum(_visit(appliance) for _ in range(visits))
        (disk / "filler").unlink()
        before = len(stored.kept(data))
        _visit(appliance, "new")
        next_day()
        figures["remembers_again"] = [each["id"] for each in send(data, ListVisitors())] == ["new"]
        figures["backs_up_again"] = len(stored.kept(data)) > before
    recovery.check_at_start(data, clock, troubles)
    return figures | {"troubles_left": sorted(troubles.current)}


def _visit(appliance: Appliance, subject: str | None = None) -> bool:
    """Whether it was answered rightly. It gives every table something to write."""
    appliance.wait_for(appliance.identify(subject))
    known, unknown = (appliance.wait_for(appliance.type(line)) for line in (ASKED, UNKNOWN))
    appliance.wait_for(appliance.end_visit())
    appliance.wait_for(appliance.identify(None))
    return ANSWER in known.text and unknown.decision.declined


def _fill(disk: Path) -> None:
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(1 << 20)):
            pass
    if shutil.disk_usage(disk).free:
        raise UsherError(f"{disk} could not be filled.")


if __name__ == "__main__":
    with ExitStack() as loaded:
        print(json.dumps(_live_through(Path(sys.argv[1]), int(sys.argv[2]), loaded)))
