"""Pipecat services for Usher's recogniser and for llama.cpp, and its Piper one, tuned."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from llama_cpp import Llama
from pipecat.frames.frames import (
    Frame,
    LLMContextFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TranscriptionFrame,
)
from pipecat.processors.frame_processor import FrameDirection
from pipecat.services.llm_service import LLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.settings import LLMSettings, STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.utils.time import time_now_iso8601

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.loading import open_recogniser
from firmware_app.language import language

HEARING_RATE = 16_000
CONTEXT_TOKENS = 4096
SPARE_TOKENS = 768  # for the history and the turn
REPLY_TOKENS = 48
TEMPERATURE = 0.2
TALK_NICENESS = 5  # voicing the first sentence matters more than writing the second


class RecogniserService(SegmentedSTTService):
    """Usher's own engine, so that neither program hears faster than the other."""

    wants_wav_segments = False

    def __init__(self, path: Path, threads: int) -> None:
        super().__init__(settings=STTSettings(model=path.stem, language="en"), ttfs_p99_latency=1.0)
        self._recogniser = open_recogniser(path, threads)

    async def run_stt(self, audio: bytes) -> AsyncIterator[Frame]:
        samples = np.frombuffer(audio, np.int16).astype(np.float32) / np.float32(32768)
        heard = await asyncio.to_thread(self._recogniser.transcribe, samples, (), lambda: False)
        if text := language.hearing.spoken_words(heard.text):
            yield TranscriptionFrame(text, self._user_id, time_now_iso8601())


class LlamaCppService(LLMService):
    """`Llama` keeps what it last read, and reads only where the next prompt differs."""

    def __init__(self, path: Path, threads: int) -> None:
        unused = {field.name: None for field in fields(LLMSettings) if field.name != "extra"}
        super().__init__(settings=LLMSettings(**unused))
        self._llama = Llama(
            str(path),
            n_ctx=CONTEXT_TOKENS,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=False,  # on a CPU it slows a turn after a prompt this long
            use_mmap=False,
            verbose=False,
        )
        self._thread = ThreadPoolExecutor(1, initializer=_lower_priority)
        self._busy = asyncio.Lock()  # reading ahead must not come between a reply's tokens

    def check_fits(self, messages: list[dict[str, str]]) -> None:
        text = "\n".join(message["content"] for message in messages)
        if len(self._llama.tokenize(text.encode())) > CONTEXT_TOKENS - SPARE_TOKENS:
            raise UsherError("The venue does not fit in the peer's prompt. Use a smaller one.")

    async def read_ahead(self, messages: list[dict[str, str]]) -> None:
        """Leave only the visitor's next words to be read."""
        pieces = self._complete([*messages, {"role": "user", "content": ""}], max_tokens=1)
        async with self._busy:
            await asyncio.wrap_future(self._thread.submit(list, pieces))

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        await self.push_frame(LLMFullResponseStartFrame())
        pieces = self._complete(list(frame.context.get_messages()), REPLY_TOKENS)
        loop = asyncio.get_running_loop()
        try:
            async with self._busy:  # a token at a time, so that an interruption stops the model
                while piece := await loop.run_in_executor(self._thread, next, pieces, ""):
                    await self.push_frame(LLMTextFrame(piece))
        finally:
            await self.push_frame(LLMFullResponseEndFrame())

    def _complete(self, messages: list[Any], max_tokens: int) -> Iterator[str]:
        chunks: Any = self._llama.create_chat_completion(
            messages, stream=True, max_tokens=max_tokens, temperature=TEMPERATURE
        )
        for chunk in chunks:
            if piece := chunk["choices"][0]["delta"].get("content"):
                yield piece


class TunedPiperService(PiperTTSService):
    def __init__(self, path: Path, threads: int) -> None:
        super().__init__(download_dir=path.parent, settings=self.Settings(voice=path.stem))
        # Pipecat offers no session options, and by default onnxruntime's idle threads spin.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._voice.session = onnxruntime.InferenceSession(
            path, options, providers=["CPUExecutionProvider"]
        )
        list(self._voice.synthesize("The first sentence is slow, so it is said to nobody."))
        self.native_rate: int = self._voice.config.sample_rate


def _lower_priority() -> None:
    thread = threading.get_native_id()
    os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, 0) + TALK_NICENESS)
