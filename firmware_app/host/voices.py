"""An appliance cannot download, so it gets the voice of every persona beforehand."""

import shutil
import sys
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Models
from firmware_app.engines.preparation.manifest import (
    Condition,
    examine,
    read_other_voices,
    read_profile,
    read_translator,
    read_voices,
)
from firmware_app.engines.preparation.prepare import prepare


def fetch(folder: Path, profile: str) -> None:
    for name in read_voices():
        try:
            prepare(folder, profile, Models(talk="", hear="", voice=name, threads=0), quick=True)
        except UsherError as error:
            print(f"Going on without the voice {name}. {error}", file=sys.stderr)


def copy_models(folder: Path, profile: str, target: Path) -> None:
    """The folder may hold those of other profiles too."""
    for_languages = read_translator(), *read_other_voices().values()
    for model in {*read_profile(profile).roles.values(), *read_voices().values(), *for_languages}:
        if examine(folder, model, rehash=True) is Condition.READY:
            shutil.copytree(folder / model.name, target / model.name)
    for fitted in folder.glob("*.npz"):
        shutil.copy2(fitted, target)
