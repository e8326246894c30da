"""`usher models`: brings the model folder up to date for one profile.

Each model is built out of sight, and moved into the folder in one step.

.downloads/NAME/  source files, kept after a failure so that the next run resumes
.scratch/         everything else that is unfinished, never reused
"""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation import disk
from firmware_app.engines.preparation.formats import UnusableError
from firmware_app.engines.preparation.locate import Selection, select
from firmware_app.engines.preparation.manifest import (
    Condition,
    Conversion,
    Local,
    Model,
    Published,
    examine,
    read_profiles,
    write_receipt,
)
from firmware_app.engines.preparation.progress import amount, say

if TYPE_CHECKING:
    from firmware_app.contracts.settings import Models

LOCK = ".lock"

DOWNLOADS = ".downloads"
SCRATCH = ".scratch"


def prepare(folder: Path, profile: str, own: "Models", *, quick: bool = False) -> None:
    """Build what is missing, damaged or out of date.

    `quick` trusts the receipts, and is silent when there is nothing to do. Otherwise every
    file is hashed again and every model is listed.
    """
    selection = select(profile, own)
    prepare_each(folder, selection.managed.values(), quick=quick)
    if not quick:
        with disk.explained(folder):
            _report(folder, selection)


def prepare_each(folder: Path, models: Iterable[Model], *, quick: bool) -> None:
    with disk.explained(folder):
        wanted = [
            model
            for model in dict.fromkeys(models)  # roles may share one
            if examine(folder, model, rehash=not quick) is not Condition.READY
        ]
        if wanted:
            folder.mkdir(parents=True, exist_ok=True)
            with _locked(folder):
                _build_all(folder, wanted)
        elif (folder / SCRATCH).exists() or (folder / DOWNLOADS).exists():
            _sweep_if_free(folder)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another `usher models` to finish in {folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _build_all(folder: Path, wanted: list[Model]) -> None:
    work = []
    for model in wanted:
        # Look again: whoever held the lock may have built it.
        condition = examine(folder, model, rehash=True)
        if condition is Condition.DAMAGED:
            # At once, so that no start trusts its receipt if the repair fails.
            say(f"{model.name} is damaged, and will be replaced")
            disk.remove(folder / model.name)
        if condition is not Condition.READY:
            work.append(model)
    _sweep(folder)
    if work:
        disk.require_space(folder, peak_bytes(folder, work))
    try:
        with disk.explained(folder):  # before the sweep frees the space that shows the cause
            for number, model in enumerate(work, 1):
                source = model.source
                origin = source.folder if isinstance(source, Local) else source.name
                say(f"Preparing {model.name} ({number} of {len(work)}) from {origin}")
                build(folder, model)
    finally:
        _sweep(folder)


def _sweep(folder: Path) -> None:
    """Removes all that is unfinished, but for the downloads of any model still to be built."""
    resumable = {
        model.name
        for profile in read_profiles().values()
        for model in profile.roles.values()
        if (folder / DOWNLOADS / model.name).exists()
        and examine(folder, model) is not Condition.READY
    }
    disk.remove(folder / SCRATCH)
    for path in list((folder / DOWNLOADS).glob("*")):
        if path.name not in resumable or not any(file.stat().st_size for file in path.glob("*")):
            disk.remove(path)
    if not any((folder / DOWNLOADS).glob("*")):
        disk.remove(folder / DOWNLOADS)


def _sweep_if_free(folder: Path) -> None:
    from filelock import FileLock

    # Tidying is no reason to wait for another run (Timeout is an OSError), or to need to write.
    with contextlib.suppress(OSError), FileLock(folder / LOCK, blocking=False):
        _sweep(folder)


def _report(folder: Path, selection: Selection) -> None:
    for role, model in selection.managed.items():
        size = amount(sum(path.stat().st_size for path in (folder / model.name).iterdir()))
        say(f"{role:<12}{model.name:<40}{size:>8}  verified  licence: {model.licence}")
    for role, path in selection.in_place.items():
        say(f"{role:<12}{path}  licence: your own")
    say(f"The models are ready in {folder}")


def build(folder: Path, model: Model) -> None:
    """The caller holds the folder's lock."""
    (folder / SCRATCH).mkdir(exist_ok=True)
    # A fresh name, in case a child of a killed run is still writing to the last one.
    scratch = Path(tempfile.mkdtemp(dir=folder / SCRATCH))
    finished = scratch / model.name
    finished.mkdir()
    sources = _gather(folder, model, scratch)
    if model.conversion:
        _convert(model.conversion, sources, finished / model.file, scratch)
    elif isinstance(model.source, Published):
        for file in model.source.files:
            (sources / file.name).rename(finished / file.name)
    write_receipt(finished, model)
    disk.remove(folder / model.name)
    disk.move_durably(finished, folder / model.name)
    disk.remove(folder / DOWNLOADS / model.name)
    disk.remove(scratch)


def peak_bytes(folder: Path, models: Iterable[Model]) -> int:
    """The most extra disk space in use at any moment, when these are built in turn."""
    peak = kept = 0
    for model in models:
        fetched = model.source.size_bytes if isinstance(model.source, Published) else 0
        earlier = sum(path.stat().st_size for path in (folder / DOWNLOADS / model.name).glob("*"))
        if how := model.conversion:
            unquantised = fetched if how.format == "gguf" else 0
            result, passing = how.size_bytes, fetched + unquantised
        else:
            result, passing = fetched, 0
        kept += result - earlier
        peak = max(peak, kept + passing)
    return peak


# The imports below take most of a second, and most runs have nothing to build.


def _gather(folder: Path, model: Model, scratch: Path) -> Path:
    if isinstance(model.source, Local):
        return model.source.folder
    from firmware_app.engines.preparation.download import download

    download(model.source, folder / DOWNLOADS / model.name, scratch)
    return folder / DOWNLOADS / model.name


def _convert(how: Conversion, sources: Path, target: Path, scratch: Path) -> None:
    from firmware_app.engines.preparation.chat_gguf import write_chat_gguf
    from firmware_app.engines.preparation.int8 import write_int8
    from firmware_app.engines.preparation.quantise import quantise
    from firmware_app.engines.preparation.speaker_onnx import write_speaker_onnx
    from firmware_app.engines.preparation.whisper_ggml import write_whisper_ggml

    try:
        if how.format == "ggml":
            write_whisper_ggml(sources, target, how.quantisation)
        elif how.format == "npz":
            write_int8(sources, target, how.adapter_path)
        elif how.format == "onnx":
            write_speaker_onnx(sources, target)
        else:
            write_chat_gguf(sources, scratch / "unquantised.gguf", target.stem, how.adapter_path)
            quantise(scratch / "unquantised.gguf", target, how.quantisation)
    except UnusableError as error:
        raise UsherError(f"Cannot convert the model: {error}") from error
