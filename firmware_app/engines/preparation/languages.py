"""The models that are needed only when other languages are turned on."""

from collections.abc import Sequence
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation.manifest import (
    Condition,
    Model,
    examine,
    read_other_voices,
    read_translator,
)
from firmware_app.engines.preparation.prepare import prepare_each
from firmware_app.engines.preparation.progress import say


def find_translator(folder: Path) -> Path | None:
    return _if_ready(folder, read_translator())


def find_voice(folder: Path, code: str) -> Path | None:
    voice = read_other_voices().get(code)
    return _if_ready(folder, voice) if voice else None


def prepare_languages(folder: Path, codes: Sequence[str], *, quick: bool) -> None:
    """With `quick`, a voice is tried only with the first download, so no start needs a network."""
    is_first = not find_translator(folder)
    prepare_each(folder, [read_translator()], quick=quick)
    for code, voice in read_other_voices().items():
        if code in codes and (is_first or not quick):
            try:
                prepare_each(folder, [voice], quick=quick)
            except UsherError as error:
                say(f"Going on with eSpeak NG in place of the voice {voice.name}. {error}")


def _if_ready(folder: Path, model: Model) -> Path | None:
    try:
        is_ready = examine(folder, model) is Condition.READY
    except OSError:
        return None
    return folder / model.name / model.file if is_ready else None
