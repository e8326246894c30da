"""Synthesises the openings of likely replies ahead of need, into a bounded folder.

Only the operator's sentences and Usher's fixed phrases are kept, never what a model or a visitor
said. The rest of a reply is synthesised while its opening plays.
"""

import asyncio
import hashlib
import logging
import shutil
import zipfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.speech import Phoneme, Speech
from firmware_app.language import language

log = logging.getLogger(__name__)

MAX_BYTES = 120_000_000  # about three quarters of an hour
LEAST_FREE_BYTES = 200_000_000  # the room is left to what cannot be made again
OPENING_WORDS = 5  # they last long enough for the next clause to be synthesised
PACE_TOLERANCE = 0.05  # a smaller change of pace is not heard


class SpeechCache:
    def __init__(
        self,
        folder: Path,
        identify: Callable[[str], str],
        synthesise: Callable[[str, float], Awaitable[Speech]],
        worker: Worker,
    ) -> None:
        """`identify` gives all that decides how a clause sounds. The worker does the writing."""
        self._folder = folder
        self._identify = identify
        self._synthesise = synthesise
        self._worker = worker
        self._texts: Sequence[str] = ()
        self._filling: asyncio.Task[None] | None = None
        self._pace = 1.0
        with suppress(OSError, StopIteration, ValueError):  # all the files share one pace
            self._pace = float(next(folder.iterdir()).name.partition("-")[0])
        self.free = asyncio.Event()  # set while nobody waits for the cores
        self.free.set()

    def get(self, clause: str, pace: float) -> Speech | None:
        """It reads on the caller's thread, since a worker might be in the middle of a clause."""
        if abs(pace - self._pace) > PACE_TOLERANCE:
            return None
        try:
            return _read(path := self._path(clause))
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
            with suppress(OSError):  # a power cut has left it short
                path.unlink()
            return None

    def fill(self, texts: Sequence[str], pace: float) -> None:
        """The likeliest texts come first, and they replace those given before."""
        if texts != self._texts:
            self.close()
            if not self._texts and abs(pace - self._pace) > PACE_TOLERANCE / 2:
                self._pace = round(pace, 3)  # it then stays, whatever the mood when new texts come
            self._texts = texts
            self._filling = asyncio.create_task(self._fill())

    def close(self) -> None:
        if self._filling:
            self._filling.cancel()

    def _path(self, clause: str) -> Path:
        digest = hashlib.sha256(self._identify(clause).encode()).hexdigest()
        return self._folder / f"{self._pace:.3f}-{digest[:24]}.npz"

    async def _fill(self) -> None:
        wanted: dict[Path, str] = {}
        for clause in (clause for text in self._texts for clause in _opening(text)):
            wanted[self._path(clause)] = clause
            await asyncio.sleep(0)
        try:
            sizes = await self._worker.run(partial(_keep_only, self._folder, set(wanted)))
            room = min(MAX_BYTES, shutil.disk_usage(self._folder).free - LEAST_FREE_BYTES)
            for path, clause in wanted.items():
                if room <= 0:
                    if path in sizes:
                        await self._worker.run(partial(path.unlink, missing_ok=True))
                    continue
                if path not in sizes:
                    await self.free.wait()
                    speech = await self._synthesise(clause, self._pace)
                    sizes[path] = await self._worker.run(partial(_write, path, speech))
                room -= sizes[path]
        except Exception:
            log.exception("The speech cache could not be filled")


def _keep_only(folder: Path, wanted: set[Path]) -> dict[Path, int]:
    """Gives the sizes of those that are there."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in set(folder.iterdir()) - wanted:
        path.unlink()
    return {path: path.stat().st_size for path in folder.iterdir()}


def _write(path: Path, speech: Speech) -> int:
    np.savez(
        unfinished := path.with_suffix(".part.npz"),
        samples=speech.samples.astype(np.float16),
        rate=speech.rate,
        symbols=[each.symbol for each in speech.phonemes],
        spans_s=[(each.start_s, each.end_s) for each in speech.phonemes],
    )
    return unfinished.replace(path).stat().st_size


def _read(path: Path) -> Speech:
    with path.open("rb") as file, np.load(file) as kept:
        timed = zip(kept["symbols"].tolist(), kept["spans_s"].tolist(), strict=True)
        phonemes = tuple(Phoneme(symbol, *span_s) for symbol, span_s in timed)
        return Speech(kept["samples"].astype(np.float32), int(kept["rate"]), phonemes)


def _opening(text: str) -> Iterator[str]:
    words = 0
    for clause in language.text.split_clauses(text):
        if words < OPENING_WORDS:
            yield clause
        words += language.text.count_words(clause)
