"""Keeps on disk what the chat model made of the persona, which takes seconds to read."""

import hashlib
import logging
import os
import shutil
from collections.abc import Sequence
from ctypes import byref, c_size_t
from pathlib import Path

import llama_cpp
from llama_cpp._internals import LlamaContext

log = logging.getLogger(__name__)

MOST_FILES = 3  # a trait that drifts to and fro changes the persona's words
LEAST_FREE_BYTES = 500_000_000  # the room is left to what cannot be made again


class PromptCache:
    def __init__(self, folder: Path, model: Path, context: LlamaContext) -> None:
        self._folder, self._context = folder, context
        status = model.stat()
        self._reader = f"{model} {status.st_size} {status.st_mtime_ns} {llama_cpp.__version__}"

    def restore(self, tokens: Sequence[int]) -> bool | None:
        """None if there is no file. If it gives False, the context may have lost what it held."""
        if not os.access(path := self._path(tokens), os.R_OK):
            return None
        found, count = (llama_cpp.llama_token * len(tokens))(), c_size_t()
        size = llama_cpp.llama_state_seq_load_file(
            self._context.ctx, os.fsencode(path), 0, found, len(tokens), byref(count)
        )
        return bool(size) and found[: count.value] == list(tokens)

    def save(self, tokens: Sequence[int]) -> None:
        """The context must hold these tokens and no others, so nothing of a visitor's is kept."""
        unfinished = self._folder / "unfinished"
        held = (llama_cpp.llama_token * len(tokens))(*tokens)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for old in sorted(self._folder.iterdir(), key=os.path.getmtime)[: 1 - MOST_FILES]:
                old.unlink()
            if shutil.disk_usage(self._folder).free < LEAST_FREE_BYTES:
                return
            if llama_cpp.llama_state_seq_save_file(
                self._context.ctx, os.fsencode(unfinished), 0, held, len(tokens)
            ):
                with unfinished.open("rb") as file:
                    os.fsync(file.fileno())  # llama.cpp would not notice a gap in it
                unfinished.replace(self._path(tokens))
        except OSError as error:
            log.warning("The persona's prompt was not kept: %s", error.strerror)

    def _path(self, tokens: Sequence[int]) -> Path:
        return self._folder / hashlib.sha256(f"{self._reader} {tokens}".encode()).hexdigest()[:24]
