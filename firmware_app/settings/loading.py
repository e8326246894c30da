"""Finds the profile, and reads settings.toml over the defaults."""

import difflib
import os
import time
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Settings
from firmware_app.engines.preparation.manifest import read_voices
from firmware_app.runtime.user_files import explain, read_text

MAX_SETTINGS_BYTES = 1_000_000
SOCIAL_TUNING = Path(__file__).parent.parent / "social/tuning.toml"
_STARTED_IN = os.environ.get("TZ")


def profile_name() -> str:
    return os.environ.get("USHER_PROFILE") or "standard"


def load_settings(data: Path) -> Settings:
    try:
        return settings_from(chosen_settings(data), data)
    except ValidationError as error:
        path = data / "settings.toml"
        raise UsherError(f"{path}: {explain(error)}. {_cure(error, _defaults())}") from error


def chosen_settings(data: Path) -> dict[str, Any]:
    """What settings.toml holds."""
    path = data / "settings.toml"
    try:
        return tomllib.loads(read_text(path, MAX_SETTINGS_BYTES)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UsherError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except RecursionError as error:
        raise UsherError(f"{path} is nested too deeply. Settings go three levels deep.") from error


def settings_from(chosen: dict[str, Any], data: Path) -> Settings:
    """Raises ValidationError, which names each bad value."""
    beneath = _with_preset(_defaults(), chosen, data / "settings.toml")
    settings = Settings.model_validate(_overlay(beneath, chosen))
    own = {
        role: str(data / Path(name).expanduser())
        for role, name in settings.models
        if isinstance(name, str) and name and not (role == "voice" and name in read_voices())
    }
    return settings.model_copy(update={"models": settings.models.model_copy(update=own)})


def keep_time_in(zone: str) -> None:
    """For this process and its children. An empty zone is the one that it was started in."""
    if name := zone or _STARTED_IN:
        os.environ["TZ"] = name
    else:
        os.environ.pop("TZ", None)
    time.tzset()


def _defaults() -> dict[str, Any]:
    defaults = tomllib.loads((bundled.CONFIG / "defaults.toml").read_text("utf-8"))
    if not SOCIAL_TUNING.exists():  # social/ is optional
        return defaults
    return _overlay(defaults, tomllib.loads(SOCIAL_TUNING.read_text("utf-8")))


def presets() -> dict[str, dict[str, Any]]:
    files = sorted((bundled.CONFIG / "personas").glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}


def _with_preset(defaults: dict[str, Any], chosen: dict[str, Any], path: Path) -> dict[str, Any]:
    match chosen:
        case {"persona": {"preset": str(name)}} if name:
            if name not in (known := presets()):
                raise UsherError(
                    f"{path}: persona.preset: there is no {name!r}. Choose from {', '.join(known)}."
                )
            return _overlay(defaults, known[name])
    return defaults


def _overlay(defaults: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    merged = defaults | chosen
    for key, value in chosen.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict):
            merged[key] = _overlay(defaults[key], value)
    return merged


def _names(table: dict[str, Any], prefix: str = "") -> list[str]:
    names = []
    for key, value in table.items():
        names.append(prefix + key)
        if isinstance(value, dict):
            names += _names(value, f"{prefix}{key}.")
    return names


def _cure(error: ValidationError, defaults: dict[str, Any]) -> str:
    first = error.errors()[0]
    if first["type"] == "extra_forbidden":
        typed = ".".join(map(str, first["loc"]))
        for near in difflib.get_close_matches(typed.lower(), _names(defaults), n=1):
            return f"Did you mean {near}?"
    return "Correct it, or remove it to get the default."
