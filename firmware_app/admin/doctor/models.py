"""Whether the profile's models are all there, and whole."""

from collections.abc import Iterator
from pathlib import Path

from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Models
from firmware_app.engines import sorter
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.engines.preparation.own import find_own
from firmware_app.engines.preparation.receipts import Condition, examine
from firmware_app.engines.preparation.selection import select

MODELS = Check("models")
PREPARE = "Run `usher models`."
NO_SMALL_TALK = "Usher answers about the venue without it, but its small talk is fixed."


def paths_of(folder: Path, profile: str, own: Models) -> ModelPaths:
    """`locate` would check them again, and may write to their receipts."""
    chosen = select(profile, own)
    managed = {role: folder / model.name / model.file for role, model in chosen.managed.items()}
    return ModelPaths(gpu=chosen.gpu, **managed, **chosen.in_place)


def check_models(folder: Path, profile: str, own: Models, quick: bool) -> Iterator[Finding]:
    try:
        if own.talk:
            find_own("talk", own.talk)
    except UsherError as error:
        cause, cure = cause_and_cure(error)
        yield MODELS.warning(f"{cause} {NO_SMALL_TALK}", cure)
    try:
        chosen = select(profile, own.model_copy(update={"talk": ""}))
        found = {
            role: examine(folder, model, rehash=not quick, note_times=False)
            for role, model in chosen.managed.items()
            if not (role == "talk" and own.talk)
        }
    except UsherError as error:
        yield MODELS.failure(*cause_and_cure(error))
        return
    except OSError as error:
        text = f"{error.filename or folder} cannot be read: {error.strerror}."
        yield MODELS.failure(text, "Check the folder's owner and its disk.")
        return
    faults = {condition for role, condition in found.items() if role != "talk"} - {Condition.READY}
    if (talk := found.get("talk", Condition.READY)) not in (Condition.READY, *faults):
        text = f"The talk model of `{profile}` in {folder} is {talk.value}. {NO_SMALL_TALK}"
        yield MODELS.warning(text, PREPARE)
    for fault in sorted(faults, key=list(Condition).index):
        roles = ", ".join(role for role, condition in found.items() if condition is fault)
        text = f"These models of `{profile}` in {folder} are {fault.value}: {roles}."
        is_decay = fault is Condition.DAMAGED
        yield MODELS.failure(text, PREPARE + " If it happens again, replace the card." * is_decay)
    if faults:
        return
    embed = folder / chosen.managed["embed"].name / chosen.managed["embed"].file
    if not sorter.is_fitted(sorter.fitted_path(embed)):
        yield MODELS.failure("The guard has not been fitted to its examples.", PREPARE)
    elif talk is Condition.READY:
        how = "are there, at their right sizes" if quick else "match their checksums"
        yield MODELS.ok(f"The {len(found)} models of `{profile}` {how}.")
