"""`python -m scripts.bench.arm.observe FOLDER` gives each engine the same work on any processor,
and writes what came of it. Emulated, a turn takes minutes, so the modules' clock stands still."""

import asyncio
import json
import platform
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import soundfile

from firmware_app.admin.console.live_view import AT_REST, FaceRenderer
from firmware_app.admin.knowledge import open_library
from firmware_app.bench.hearing import NOTHING_EXPECTED, POCKETSPHINX, Listener
from firmware_app.contracts.camera import Square
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.devices.replayed.camera import film_frames
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.faces import LiteFaceModels
from firmware_app.engines.loading import Loaders
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.control.cues import Typed
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings, profile_name
from scripts.bench import samples
from scripts.bench.year_visits import SkippingClock, hall, storage_in

NOTES = (
    "The lift is behind the shop, and it stops at every floor.",
    "Dogs on leads are welcome in the garden, but not in the glasshouse.",
    "The café serves hot food until 3 pm.",
    "Wheelchairs can be borrowed free of charge at the ticket desk.",
)
QUESTIONS = (
    "Is there an elevator?",
    "Can I bring my spaniel?",
    "Am I too late for lunch?",
    "Do you sell stamps?",
)
RECORDING = POCKETSPHINX / "librivox" / "sense_and_sensibility_01_austen_64kb-0880.wav"
PORTRAIT = ".venv/lib/*/site-packages/skimage/data/astronaut.png"  # NASA's, in the public domain
CONDUCT_LINES, TOKENS = 40, 8


class StillClock(SkippingClock):
    """Only a wait moves it."""

    def __init__(self, start: datetime) -> None:
        super().__init__(start)
        self._offset_s = 0.0

    def monotonic(self) -> float:
        return self._offset_s


class Observer:
    def __init__(self, data: Path, out: Path) -> None:
        self._data, self._out, self._settings = data, out, load_settings(data)
        self._paths = locate(models_folder(), profile_name(), self._settings.models)
        self._loaders = Loaders(self._paths, self._settings, cache=None)

    def steps(self) -> Iterator[Callable[[], Any]]:
        yield from (self.frame, self.face, self.hearing, self.answer, self.writing)
        yield from (self.intents, self.ranker, self.judge, self.other_language)

    @cached_property
    def _text(self) -> TextModels:
        return self._loaders.text()

    @cached_property
    def _listener(self) -> Listener:
        return Listener(self._paths, self._settings)

    def frame(self) -> None:
        (self._out / "frame.jpg").write_bytes(FaceRenderer().live(AT_REST, self._settings.look))

    def face(self) -> list[list[float]]:
        models = LiteFaceModels(self._paths.faces)
        [(picture, _)] = film_frames(next(Path().glob(PORTRAIT)))
        height, width, _ = picture.shape
        found = models.detect(picture, Square(width / 2, height / 2, max(width, height)))
        return [list(models.inspect(picture, each).square) for each in found]

    def hearing(self) -> dict[str, Any]:
        heard = self._listener.transcript(read_sound(RECORDING, HEARING_RATE), NOTHING_EXPECTED)
        return {"text": heard.text, "confidence": heard.confidence}

    def answer(self) -> dict[str, Any]:
        clock = StillClock(datetime(2030, 5, 14, 11))
        (guide := self._data / "guide.md").write_text("\n\n".join(NOTES), "utf-8")
        with open_library(self._data, clock) as library:
            library.add([guide])

        async def ask() -> str:
            async with hall(storage, self._settings, self._text, random.Random(0)) as there:
                there.modules.cues.post(typed := Typed(QUESTIONS[0]))
                return (await asyncio.wrap_future(typed.reply)).text

        with storage_in(self._data, clock, TroubleList()) as storage:
            text = clock.run(ask())
        *_, speech = self._loaders.voice().stream(text, 1.0)
        soundfile.write(self._out / "answer.wav", speech.samples, speech.rate)
        return {"text": text}

    def writing(self) -> str:
        talker = self._loaders.talker(self._paths.talk)
        asked, temperature = [Message("user", "Count to ten.")], self._settings.talk.temperature
        pieces = talker.reply(asked, "One, two, three,", temperature, bool)
        return "".join(islice(pieces, TOKENS))

    def intents(self) -> list[list[float]]:
        rows = samples.CONDUCT_CHECK.read_text("utf-8").splitlines()
        lines = [json.loads(row)["say"] for row in random.Random(0).sample(rows, CONDUCT_LINES)]
        return [list(self._text.intents.read(line).chances.values()) for line in lines]

    def ranker(self) -> list[list[float]]:
        return [list(map(float, self._text.ranker.scores(each, NOTES))) for each in QUESTIONS]

    def judge(self) -> list[list[float]]:
        """Each question with its own note, and with the one before."""
        return [
            [float(self._text.judge.score(question, NOTES[at - back])) for back in (0, 1)]
            for at, question in enumerate(QUESTIONS)
        ]

    def other_language(self) -> str:
        whisper = self._listener.hearers.others
        assert whisper
        return whisper.language_of(read_sound(RECORDING, HEARING_RATE))


def main() -> None:
    (out := Path(sys.argv[1])).mkdir(exist_ok=True)
    language.load()
    seen: dict[str, Any] = {"machine": platform.machine()}
    with tempfile.TemporaryDirectory(prefix="usher-") as data:
        for step in Observer(Path(data), out).steps():
            began = time.monotonic()
            seen[step.__name__] = step()
            print(f"{step.__name__}: {time.monotonic() - began:.0f} s", flush=True)
            (out / "seen.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main()
