"""Times the engines. It runs in a process of its own, since one that was built for another
processor, or that runs out of memory, ends its process without an exception."""

import json
import sys
import time
from dataclasses import dataclass
from itertools import islice

import soxr
from pydantic import TypeAdapter

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.settings import Talk
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.engines.preparation.locate import ModelPaths

SENTENCE = "Could you tell me where the nearest lift is, and when you close today?"
TASK = "Count from one to fifty, in words."
BEGUN = "One, two, three,"
TOKENS = 24


@dataclass(frozen=True)
class Trial:
    paths: ModelPaths
    talk: Talk
    threads: int


def _voice_and_hearing(paths: ModelPaths, threads: int) -> dict[str, float]:
    """Each as a share of the sentence's own length."""
    from firmware_app.engines.loading import open_recogniser
    from firmware_app.engines.piper import PiperSpeaker

    voice, recogniser = PiperSpeaker(paths.voice, threads), open_recogniser(paths.hear, threads)
    began = time.monotonic()
    speech = voice.speak(SENTENCE, 1.0)
    spoken_at = time.monotonic()
    heard = soxr.resample(speech.samples, speech.rate, HEARING_RATE)
    recogniser.transcribe(heard, (), lambda: False)
    return {
        "voice_share": round((spoken_at - began) / speech.duration_s, 2),
        "hearing_share": round((time.monotonic() - spoken_at) / speech.duration_s, 2),
    }


def _tokens_per_s(trial: Trial) -> float:
    from firmware_app.engines.llama import LlamaTalker

    talker = LlamaTalker(trial.paths.talk, trial.talk, trial.threads, trial.paths.gpu)
    pieces = talker.reply([Message("user", TASK)], BEGUN, lambda: False)
    next(pieces, None)  # which includes reading the prompt
    began = time.monotonic()
    count = len(list(islice(pieces, TOKENS)))
    return round(max(count, 1) / (time.monotonic() - began), 1)


def main() -> None:
    trial = TypeAdapter(Trial).validate_json(sys.stdin.read())
    import llama_cpp

    try:
        figures = _voice_and_hearing(trial.paths, trial.threads)
        figures["tokens_per_s"] = _tokens_per_s(trial)
    except UsherError as error:
        sys.exit(str(error))
    print(json.dumps(figures | {"gpu": llama_cpp.llama_supports_gpu_offload()}))


if __name__ == "__main__":
    main()
