"""Finds each role's model, the profile's or the user's: quickly, offline, with no need to write."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation import formats
from firmware_app.engines.preparation.manifest import (
    Condition,
    Conversion,
    Local,
    Model,
    examine,
    read_profile,
    read_voices,
)

if TYPE_CHECKING:  # pydantic takes longer to import than a whole check of the models
    from firmware_app.contracts.settings import Models

# Files that accompany a GGUF chat model: its later parts, and a picture encoder.
GGUF_COMPANION = re.compile(r"-(?!00001)\d{5}-of-\d{5}\.gguf$|mmproj")


@dataclass(frozen=True)
class ModelPaths:
    """One field for each role in the manifest, and whether the profile offloads to a GPU."""

    talk: Path
    hear: Path
    voice: Path
    vad: Path
    embed: Path
    intent: Path
    concern: Path
    retrieve: Path
    rank: Path
    judge: Path
    end: Path
    languages: Path  # names the language of typed words, and reads an emergency in any
    hear_others: Path  # names the language of speech, and hears those that `hear` cannot
    faces: Path  # the detector; the landmark model lies beside it
    voiceprint: Path
    gpu: bool
    rehear: Path | None = None  # for speech that `hear` is unsure of


def locate(folder: Path, profile: str, own: "Models", check_talk: bool = True) -> ModelPaths:
    """Without `check_talk`, the language model may be missing, and its path is not to be used."""
    selection = select(profile, own if check_talk else own.model_copy(update={"talk": ""}))
    for role, model in selection.managed.items():
        if role == "talk" and not check_talk:
            continue
        try:
            condition = examine(folder, model)
        except OSError as error:
            raise UsherError(
                f"Cannot read the {role} model in {folder / model.name}: {error.strerror}. "
                "Check the folder's permissions and its disk."
            ) from error
        if condition is not Condition.READY:
            raise UsherError(f"{_fault(folder, role, model, condition)}. Run `usher models`.")
    return selection.paths(folder)


def _fault(folder: Path, role: str, model: Model, condition: Condition) -> str:
    if isinstance(model.source, Local) and condition is Condition.MISSING:
        return f"The {role} model in {model.source.folder} has not been converted yet"
    if isinstance(model.source, Local) and condition is Condition.OUTDATED:
        return f"The {role} model in {model.source.folder} has changed since it was converted"
    return f"The {role} model {model.name} in {folder} is {condition.value}"


@dataclass(frozen=True)
class Selection:
    gpu: bool
    managed: dict[str, Model]  # by role; these live in the model folder
    in_place: dict[str, Path]  # by role; the user's files, used where they are

    def paths(self, folder: Path) -> ModelPaths:
        managed = {role: folder / model.name / model.file for role, model in self.managed.items()}
        return ModelPaths(gpu=self.gpu, **managed, **self.in_place)


def select(profile: str, own: "Models") -> Selection:
    chosen = read_profile(profile)
    named = {"talk": own.talk, "hear": own.hear, "voice": own.voice}
    roles: dict[str, Model | Path] = dict(chosen.roles)
    if own.voice in (voices := read_voices()):
        roles["voice"] = voices[named.pop("voice")]
    roles |= {role: find_own(role, text) for role, text in named.items() if text}
    return Selection(
        chosen.gpu,
        {role: model for role, model in roles.items() if isinstance(model, Model)},
        {role: path for role, path in roles.items() if isinstance(path, Path)},
    )


@dataclass(frozen=True)
class Kind:
    title: str
    matches: Callable[[Path], bool]
    is_candidate: Callable[[Path], bool]  # among the entries of a folder


def _is_whisper(path: Path) -> bool:
    return formats.is_whisper_folder(path) or formats.is_ggml_whisper(path)


KINDS = {
    "talk": Kind(
        "GGUF chat model",
        formats.is_gguf,
        lambda path: path.suffix == ".gguf" and not GGUF_COMPANION.search(path.name),
    ),
    # By content, since a .bin may as well be a PyTorch file.
    "hear": Kind("Whisper model (a ggml .bin, or safetensors)", _is_whisper, _is_whisper),
    "voice": Kind("Piper voice (.onnx)", formats.is_onnx, lambda path: path.suffix == ".onnx"),
}


def find_own(role: str, setting: str) -> Path | Model:
    """The file to open, or the model to convert it into."""
    try:
        path = _single(Path(setting).expanduser(), KINDS[role])
        if role == "voice":
            formats.check_voice_settings(path)
        if role == "hear":
            if path.is_dir():
                return _to_convert(path)
            formats.check_ggml_is_whole(path)
    except formats.UnusableError as error:
        raise UsherError(f"models.{role}: {error}") from error
    except (OSError, RuntimeError, ValueError) as error:  # also ~nobody, and a NUL in the path
        reason = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        raise UsherError(
            f"models.{role}: cannot read {setting!r}: {reason}. Check the path and its permissions."
        ) from error
    return path


def _single(path: Path, kind: Kind) -> Path:
    cure = "Correct the setting, or remove it to get the profile's model."
    if not path.exists():
        raise formats.UnusableError(f"there is no file or folder {path}. {cure}")
    if path.suffix == ".safetensors" and kind.matches(path.parent):
        return path.parent
    if path.is_dir() and not kind.matches(path):
        visible = (entry for entry in sorted(path.iterdir()) if not entry.name.startswith("."))
        # A USB stick has a lost+found that only root may enter.
        found = [entry for entry in visible if _may_enter(entry) and kind.is_candidate(entry)]
        if not found:
            raise formats.UnusableError(f"{path} holds no {kind.title}. {cure}")
        if len(found) > 1:
            names = ", ".join(entry.name for entry in found[:3]) + (", ..." if found[3:] else "")
            raise formats.UnusableError(
                f"{path} holds {len(found)} models ({names}). Name the one to use."
            )
        path = found[0]
    if not kind.matches(path):
        raise formats.UnusableError(f"{path} is not a {kind.title}. {cure}")
    return path


def _may_enter(entry: Path) -> bool:
    return not entry.is_dir() or os.access(entry, os.X_OK)


def _to_convert(folder: Path) -> Model:
    folder = folder.resolve()
    weights = formats.weight_files(folder)
    stamps = tuple(
        f"{path.name} {path.stat().st_size} bytes at {path.stat().st_mtime_ns}"
        for path in [folder / "config.json", formats.vocabulary_file(folder), *weights]
    )
    # The model folder is shared, so each source folder gets a conversion of its own.
    name = f"own-whisper-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
    at_most_bytes = sum(path.stat().st_size for path in weights)
    conversion = Conversion("ggml", "Q8_0", at_most_bytes)
    return Model(name, f"{name}.bin", "your own", Local(folder, stamps), conversion)
