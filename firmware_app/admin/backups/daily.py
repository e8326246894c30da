"""The round that a running appliance makes every minute. Most rounds write nothing."""

from collections.abc import Callable
from pathlib import Path

from firmware_app.admin.backups import making, recovery, stored
from firmware_app.admin.backups.stored import kept
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.contracts.settings import Settings
from firmware_app.modules.storage import copies, disk, erasures
from firmware_app.modules.storage.calendar import Calendar

SPARE_BYTES = 4_000_000  # that a backup leaves for the day's own writing


def back_up_if_due(data: Path, settings: Settings, clock: Clock, troubles: Troubles) -> None:
    """What goes wrong is told to `troubles`, and tried again on the next round."""

    def on_the_card() -> None:
        recovery.mend_if_blamed(data, clock)
        recovery.review(data, clock, troubles)
        erased = set(erasures.listed(data))
        copies.erase_from_backups(data / copies.BACKUPS, erased, copies.retracted_in(data))
        if _is_due(data, clock):
            back_up_today(data, settings, clock)
        disk.keep_reserve(data)

    def on_the_stick() -> None:
        if chosen := settings.backup.folder:
            with making.lock(data, "stick"):
                stored.update_stick(data / Path(chosen).expanduser(), data, settings.backup.keep)

    _attempt("backup", on_the_card, troubles)
    _attempt("stick", on_the_stick, troubles)


def _is_due(data: Path, clock: Clock) -> bool:
    """A restore makes one due, or damage would bring back what it replaced."""
    newest = next(iter(kept(data)), None)
    today = Calendar(data, clock).read().stamp.date()
    return not newest or newest.before_restore or newest.day != today


def back_up_today(data: Path, settings: Settings, clock: Clock) -> None:
    """It takes the place of any that was made earlier today."""
    with making.undisturbed(data):
        # Or it would wear the card by filling it and giving up, every minute.
        likely_bytes = max((each.size_bytes for each in kept(data)), default=0)
        disk.require_room(data, likely_bytes + SPARE_BYTES)
        making.write(data, stored.next_file(data, clock), clock)
        stored.thin(data / copies.BACKUPS, settings.backup.keep)


def _attempt(part: str, job: Callable[[], None], troubles: Troubles) -> None:
    try:
        with disk.explained("keep backups"):
            job()
    except UsherError as error:
        troubles(part, str(error))
    else:
        troubles(part, None)
