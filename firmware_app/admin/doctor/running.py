"""A running appliance holds the devices, so it is asked about them and none is opened."""

import fcntl
from collections.abc import Iterator
from pathlib import Path

from firmware_app.admin.client import NoAnswer, ask_appliance
from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ReadHealth

APPLIANCE = Check("appliance")
STOP_IT = "stop it (`sudo systemctl stop usher` on an appliance) and test again"
MOST_LATE = 0.01
JUDGED_FROM_FRAMES = 3000


def is_running(data: Path) -> bool:
    """Taking the lock in the usual way would make its file."""
    try:
        with (data / "usher.lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def check_running(data: Path) -> Iterator[Finding]:
    try:
        health = ask_appliance(data, ReadHealth())
    except (NoAnswer, UsherError):
        text = "Usher is using the data folder, and does not answer."
        yield APPLIANCE.warning(text, f"It may be starting. If this lasts, {STOP_IT}.")
        return
    cure = f"To measure the echo path and the speed, {STOP_IT}."
    yield APPLIANCE.note("Usher is running, so what follows is its own report.", cure)
    for part, trouble in health["troubles"].items():
        yield Check(part).warning(*cause_and_cure(trouble))
    for part, works in health["devices"].items():
        if works and part not in health["troubles"]:
            yield Check(part).ok("Usher reports no trouble with it.")
    frames, late = health["frames"], health["late_frames"]
    if frames >= JUDGED_FROM_FRAMES and late > MOST_LATE * frames:
        yield Check("face").warning(
            f"{late / frames:.0%} of its frames have been late, so the face stutters.",
            "Stop other programs, check the cooling, or use a smaller screen or profile.",
        )
