"""Times the engines. It runs in a process of its own, since one that was built for another
processor, or that runs out of memory, ends its process without an exception."""

import json
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

import soxr
from pydantic import TypeAdapter

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.engines import loading
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.modules.domain.search.ranking import RANKED
from firmware_app.runtime.worker import ThreadWorker

SENTENCE = "Could you tell me where the nearest lift is, and when you close today?"
NOTE = "Section: Getting around Note: The lift is behind the shop, and it stops at every floor."
TASK = "Count from one to fifty, in words."
BEGUN = "One, two, three,"
TOKENS = 24


@dataclass(frozen=True)
class Trial:
    paths: ModelPaths
    settings: Settings


def _voice_and_hearing(loaders: loading.Loaders) -> dict[str, float]:
    """Each as a share of the sentence's own length. Hearing is timed as when it is unsure."""
    voice, hearers = loaders.voice(), loaders.hearers()
    began = time.monotonic()
    *_, speech = voice.stream(SENTENCE, 1.0)
    spoken_at = time.monotonic()
    heard = soxr.resample(speech.samples, speech.rate, HEARING_RATE)
    heard = hearers.room.dried(heard) if hearers.room else heard
    hearers.sentences.log_odds(hearers.recogniser.transcribe(heard, (), bool).text)
    if hearers.second:
        hearers.second.hear(heard, bool)
    return {
        "voice_share": round((spoken_at - began) / speech.duration_s, 2),
        "hearing_share": round((time.monotonic() - spoken_at) / speech.duration_s, 2),
    }


def _search(loaders: loading.Loaders) -> dict[str, float]:
    """For an answer that needs the judge to read one passage."""
    models, began = loaders.text(), time.monotonic()
    models.ranker.scores(SENTENCE, [NOTE] * RANKED)
    models.judge.score(SENTENCE, NOTE)
    return {"search_s": round(time.monotonic() - began, 2)}


def _writing(loaders: loading.Loaders, trial: Trial) -> dict[str, float]:
    talker = loaders.talker(trial.paths.talk)
    pieces = talker.reply([Message("user", TASK)], BEGUN, trial.settings.talk.temperature, bool)
    next(pieces, None)  # which includes reading the prompt
    began = time.monotonic()
    count = len(list(islice(pieces, TOKENS)))
    return {"tokens_per_s": round(max(count, 1) / (time.monotonic() - began), 1)}


def measure(trial: Trial) -> dict[str, float]:
    """Each engine is loaded as the appliance loads it, and runs at the same priority."""
    loaders = loading.Loaders(trial.paths, trial.settings, cache=None)
    figures: dict[str, float] = {}
    for niceness, job in (
        (loading.HEARING_NICENESS, partial(_voice_and_hearing, loaders)),
        (loading.TEXT_NICENESS, partial(_search, loaders)),
        (loading.DELIBERATION_NICENESS, partial(_writing, loaders, trial)),
    ):
        with closing(ThreadWorker("trial", niceness)) as worker:
            figures |= worker.submit(job).result()
    return figures


def main() -> None:
    trial = TypeAdapter(Trial).validate_json(sys.stdin.read())
    import llama_cpp

    try:
        figures = measure(trial)
    except UsherError as error:
        sys.exit(str(error))
    print(json.dumps(figures | {"gpu": llama_cpp.llama_supports_gpu_offload()}))


if __name__ == "__main__":
    main()
