"""Finds the models at every start: quickly, offline, and without needing to write."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation.manifest import Local, Model
from firmware_app.engines.preparation.receipts import Condition, examine
from firmware_app.engines.preparation.selection import select

if TYPE_CHECKING:
    from firmware_app.contracts.settings import Models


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
    faces: Path  # the detector; the landmark model lies beside it
    voiceprint: Path
    gpu: bool


def locate(folder: Path, profile: str, own: "Models", check_talk: bool = True) -> ModelPaths:
    """Without `check_talk`, the language model may be missing, and its path is not to be used."""
    selection = select(profile, own if check_talk else own.model_copy(update={"talk": ""}))
    paths = dict(selection.in_place)
    for role, model in selection.managed.items():
        paths[role] = folder / model.name / model.file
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
    return ModelPaths(gpu=selection.gpu, **paths)


def _fault(folder: Path, role: str, model: Model, condition: Condition) -> str:
    if isinstance(model.source, Local) and condition is Condition.MISSING:
        return f"The {role} model in {model.source.folder} has not been converted yet"
    if isinstance(model.source, Local) and condition is Condition.OUTDATED:
        return f"The {role} model in {model.source.folder} has changed since it was converted"
    return f"The {role} model {model.name} in {folder} is {condition.value}"
