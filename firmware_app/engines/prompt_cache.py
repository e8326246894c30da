"""Keeps on disk what the chat model made of the persona, which takes seconds to read."""

import ctypes
import hashlib
import logging
import os
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
from llama_cpp._internals import LlamaContext

log = logging.getLogger(__name__)

STATE = "state"
MOST_FILES = 3  # a trait that drifts to and fro changes the persona's words
LEAST_FREE_BYTES = 500_000_000  # the room is left to what cannot be made again


class PromptCache:
    def __init__(self, folder: Path, model: Path, context: LlamaContext) -> None:
        self._folder, self._context = folder, context
        status = model.stat()
        self._reader = f"{model} {status.st_size} {status.st_mtime_ns} {llama_cpp.__version__}"

    def restore(self, tokens: Sequence[int]) -> bool | None:
        """None if no whole file is there. After False, the context may have lost what it held."""
        try:
            # llama.cpp aborts on a state that is cut short, so the archive's checksum goes first.
            with zipfile.ZipFile(self._path(tokens)) as archive:
                state = archive.read(STATE)
        except (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile):
            return None
        start = ctypes.cast(ctypes.c_char_p(state), ctypes.POINTER(ctypes.c_uint8))
        return bool(llama_cpp.llama_state_seq_set_data(self._context.ctx, start, len(state), 0))

    def save(self, tokens: Sequence[int]) -> None:
        """The context must hold these tokens and no others, so nothing of a visitor's is kept."""
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self._context.ctx, 0))()
        size = llama_cpp.llama_state_seq_get_data(self._context.ctx, state, len(state), 0)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for old in sorted(self._folder.iterdir(), key=os.path.getmtime)[: 1 - MOST_FILES]:
                old.unlink()
            if size and shutil.disk_usage(self._folder).free > LEAST_FREE_BYTES:
                with zipfile.ZipFile(self._path(tokens), "w") as archive:
                    archive.writestr(zipfile.ZipInfo(STATE), memoryview(state).cast("B")[:size])
        except OSError as error:
            log.warning("The persona's prompt was not kept: %s", error.strerror)

    def _path(self, tokens: Sequence[int]) -> Path:
        return self._folder / hashlib.sha256(f"{self._reader} {tokens}".encode()).hexdigest()[:24]
