"""Rewords a message that was written for a terminal, for someone who has only the console."""

import re
from datetime import date, time

from firmware_app.contracts.settings import Settings
from firmware_app.settings.labels import label_of

_PATH = r"(?<![\w:/])/(?:[^\s/]+/)+"
_REWORDED = {
    rf"(?:{_PATH})?\busher\.db": "the kiosk's store",
    rf"(?:{_PATH})?\bvisitors\.db": "the list of remembered visitors",
    rf"{_PATH}settings\.toml": "the settings file",
    rf", or delete {_PATH}calendar\.json": "",
    rf"in {_PATH}set-aside(?:/[\w.-]*\w)?": "on the kiosk",
    r" See `usher [\w -]+`\.": " It may have been removed.",
    r"`usher restore`, or let `usher run` put": "Restore, under Health, or restart Usher to put",
    r"\bThe (\w+) thread\b": r"The part of Usher for \1",
    r"Add `?--dates .*": "Choose whether the day or the month comes first, and try again.",
    r"--dates dmy": "the day first",
    r"--dates mdy": "the month first",
    r"Put it beside the document": "Send it together with the document",
    r"; the log says why\.| The log says why;": ".",
    r"[Rr]un `usher models`[^.]*": "If this goes on, have Usher installed again",
}
_BACKUP = re.compile(
    rf"{_PATH}\d+-(?P<day>\d{{4}}-\d\d-\d\d)(?:-(?P<time>\d{{6}}))?"
    r"(?P<undo>-before-restore)?\.usher"
)
_SETTING = re.compile(rf"(?<![\w/])(?:{'|'.join(Settings.model_fields)})(?:\.[a-z_]+)+\b")


def for_the_page(said: str) -> str:
    said = _BACKUP.sub(_backup_named, said)
    for pattern, words in _REWORDED.items():
        said = re.sub(pattern, words, said)
    said = _SETTING.sub(_setting_named, re.sub(_PATH, "", said))
    said = said.replace(".. ", ". ")
    return re.sub(r"(^|\. )the ", r"\1The ", said)


def _backup_named(found: re.Match[str]) -> str:
    day = date.fromisoformat(found["day"])
    at = f" at {time.fromisoformat(found['time'])}" if found["time"] else ""
    marked = " marked “before a change”" if found["undo"] else ""
    return f"the backup of {day.day} {day:%B}{at}{marked}"


def _setting_named(found: re.Match[str]) -> str:
    """A file may be called hours.csv."""
    table, key, *_ = found[0].split(".")
    is_setting = key in getattr(Settings.model_fields[table].annotation, "model_fields", ())
    return f"“{label_of(found[0])}”" if is_setting else found[0]
