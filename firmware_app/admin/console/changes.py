"""Changes to the settings by dotted name: which the console may make, and what they come to."""

import copy
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import psutil
from pydantic import ValidationError

from firmware_app.admin.console import logos
from firmware_app.admin.console.refusals import at_fault, explained
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.table import Mark, is_table
from firmware_app.engines.preparation.manifest import Condition, examine, read_voices
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import presets, settings_from

Changes: TypeAlias = Mapping[str, Any]  # None removes the operator's choice

DRIVE_FOLDERS = ("/media", "/mnt", "/run/media")
_OF_ONE_CHARACTER = ("persona.backstory", "persona.manner", "persona.lines", "persona.examples")
_CHARACTER = ("persona", "look", "speaking", "social.mood")
_PRIVATE, _BANNED = ("privacy.recognition", "social.remember"), "conduct.banned_topics"
_EDITABLE = Settings.marked(Mark.EDITABLE)


def is_under(name: str, *tables: str) -> bool:
    return any(f"{name}.".startswith(f"{table}.") for table in tables)


def is_editable(name: str) -> bool:
    return is_under(name, *_EDITABLE)


def values_of(settings: Settings) -> dict[str, Any]:
    return flattened(settings.model_dump(mode="json"))


def flattened(given: Changes) -> dict[str, Any]:
    """Each table becomes its values. A list, or a table of the operator's own keys, is one."""

    def values(name: str, value: object) -> Iterator[tuple[str, object]]:
        if isinstance(value, dict) and is_table(_kind_of(name)):
            for key, inner in value.items():
                yield from values(f"{name}.{key}", inner)
        else:
            yield name, value

    return dict(pair for name, value in given.items() for pair in values(name, value))


def nested(values: Changes, into: Mapping[str, Any] | None = None) -> dict[str, Any]:
    whole = copy.deepcopy(dict(into or {}))
    for name, value in values.items():
        *tables, key = name.split(".")
        table = whole
        for each in tables:
            table = table.get(each, {}) if value is None else table.setdefault(each, {})
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    return whole


def proposed(
    given: Changes, chosen: Mapping[str, Any], data: Path
) -> tuple[dict[str, Any], Settings]:
    """The changes as they would be written, and the settings that result. Names every fault."""
    present = values_of(settings_from(dict(chosen), data))
    changes, faults = {}, {}
    for name, value in flattened(given).items():
        if fault := _fault(name, value, present, data):
            faults[name] = fault
        elif not (name == "models.voice" and value == present[name] and value not in read_voices()):
            changes[name] = _trimmed(value)
    try:
        settings = settings_from(nested(changes, chosen), data)
    except ValidationError as error:
        refusal = explained(error.errors())
        if not (fields := refusal.more.get("fields")):
            raise refusal from error
        raise at_fault(faults | fields) from error
    if faults:
        raise at_fault(faults)
    return changes, settings


def merged(base: object, mine: object, theirs: object) -> object:
    """Both people's changes to a list or a table of their own keys, or None if they clash."""
    match base, mine, theirs:
        case list(), list(), list():
            kept = [each for each in theirs if each in mine or each not in base]
            return kept + [each for each in mine if each not in base and each not in kept]
        case dict(), dict(), dict():
            whole = dict(theirs)
            for key in (key for key in {**base, **mine} if mine.get(key) != base.get(key)):
                value = mine.get(key)
                is_both = theirs.get(key) not in (base.get(key), value)
                if is_both and (value := merged(base.get(key, []), value, theirs.get(key))) is None:
                    return None
                whole[key] = value
            return {key: value for key, value in whole.items() if value is not None}
    return None


def of_preset(name: str, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Drops the last character's words, face and voice. The venue's own limits stay, but a preset
    may add banned topics, and may keep less about visitors."""
    preset, own = flattened(presets()[name]), flattened(chosen)
    stricter = [n for n in _PRIVATE if n in preset and own.get(n, preset[n]) != preset[n]]
    dropped = [n for n in (*preset, *_OF_ONE_CHARACTER) if is_under(n, *_CHARACTER)]
    changes: dict[str, Any] = dict.fromkeys(filter(is_editable, (*dropped, *stricter)))
    if _BANNED in own and _BANNED in preset:
        changes[_BANNED] = merged([], preset[_BANNED], own[_BANNED])
    voice = None if preset.get("models.voice") in voices_on_disk() else ""
    return changes | {"persona.preset": name, "models.voice": voice}


def voices_on_disk() -> list[str]:
    folder = models_folder()
    return [
        name for name, each in read_voices().items() if examine(folder, each) is Condition.READY
    ]


def drives() -> list[str]:
    mounted = {each.mountpoint for each in psutil.disk_partitions(all=True)}
    return sorted(at for at in mounted if any(map(Path(at).is_relative_to, DRIVE_FOLDERS)))


def check_restorable(theirs: Changes, ours: Changes) -> None:
    """A backup that comes through the console may name only the files that are named already."""
    # A quoted key with a dot in it would hide the real one, and is no setting anyway.
    theirs, ours = (flattened({k: v for k, v in t.items() if "." not in k}) for t in (theirs, ours))
    patterns = {"models.talk": "", "models.hear": "", "models.voice": "|".join(read_voices())}
    patterns["camera.source"] = r"\w+|/dev/[\w/.:-]+"  # a pipeline could read or write any file
    for name, harmless in patterns.items():
        value = theirs.get(name)
        if value and value != ours.get(name) and not re.fullmatch(harmless, str(value)):
            raise UsherError(
                f"That backup sets {name} to something that cannot be set from the console. "
                "Restore it on the kiosk, with `usher restore`."
            )


def _fault(name: str, value: object, present: Mapping[str, Any], data: Path) -> str | None:
    if name not in present:
        if is_table(_kind_of(name)):
            return "Please give names with their values."
        return "There is no such setting."
    if not is_editable(name):
        return "This can be changed only in settings.toml, on the kiosk itself."
    if value is None or value == present[name]:
        return None
    if _has_controls(value):
        return "This has an invisible character in it. Please type it again."
    if name == "models.voice" and value not in ("", *voices_on_disk()):
        return "Please choose one of the voices that are on this kiosk."
    if name == "persona.preset" and value not in ("", *presets()):
        return f"Please choose from {', '.join(presets())}."
    if name == "look.logo" and value != "" and not logos.is_kept(data, value):
        return "That logo is not on this kiosk. Please add it again."
    if name == "backup.folder" and value not in ("", *drives()):
        return "Please plug the stick in, and then choose it from the list."
    return None


def _kind_of(name: str) -> object:
    kind: Any = Settings
    for key in name.split("."):
        field = kind.model_fields.get(key) if is_table(kind) else None
        kind = field and field.annotation
    return kind


def _trimmed(value: object) -> object:
    match value:
        case str():
            return value.strip().replace("\r\n", "\n")
        case list():
            return list(map(_trimmed, value))
        case dict():
            return {_trimmed(key): _trimmed(inner) for key, inner in value.items()}
    return value


def _has_controls(value: object) -> bool:
    match value:
        case str():
            return any(unicodedata.category(c) == "Cc" and c not in "\t\r\n" for c in value)
        case list():
            return any(map(_has_controls, value))
        case dict():
            return _has_controls([*value, *value.values()])
    return False
