"""Sorts changed settings by what it takes to put them in force."""

from operator import attrgetter
from typing import TypeVar

from firmware_app.contracts.settings import Settings
from firmware_app.contracts.table import Mark, Table

T = TypeVar("T", bound=Table)


def split(old: Settings, new: Settings) -> tuple[Settings, list[str]]:
    """The settings that can be in force now, and the names of those that wait for a restart."""
    names = sorted(Settings.marked(Mark.RESTART), key=lambda name: name.count("."))  # tables first
    waiting = [name for name in names if attrgetter(name)(old) != attrgetter(name)(new)]
    return _reverted(new, old, waiting), waiting


def needs_new_modules(old: Settings, new: Settings) -> bool:
    """Whether a setting that the modules read has changed, so that they must be built again."""
    return _reverted(new, old, Settings.marked(Mark.LIVE)) != old


def _reverted(new: T, old: T, names: list[str]) -> T:
    for name in names:
        key, _, inner = name.partition(".")
        value = getattr(old, key)
        new = new.model_copy(
            update={key: _reverted(getattr(new, key), value, [inner]) if inner else value}
        )
    return new
