"""Asks a very small language model how likely words are to be the end of a sentence.

It has a model of its own, so it neither waits for the chat model nor disturbs its cache.
"""

from pathlib import Path

import numpy as np
from llama_cpp._internals import LlamaBatch

from firmware_app.engines.llama import BATCH_TOKENS, load_context
from firmware_app.language import language

CONTEXT_TOKENS = 256


class SentenceEnds:
    def __init__(self, path: Path, threads: int) -> None:
        self._model, self._context = load_context(path, CONTEXT_TOKENS, threads, gpu=False)
        self._batch = LlamaBatch(n_tokens=BATCH_TOKENS, embd=0, n_seq_max=1)
        marks = language.lines("models.end_marks")
        self._ends = [self._tokens(mark, special=True)[0] for mark in marks]
        opening = self._tokens(language.line("models.lead_up"), special=True)
        self._opening = len(opening)
        self._read(opening, 0)

    def log_odds(self, text: str) -> float:
        self._context.kv_cache_seq_rm(0, self._opening, -1)
        self._read(self._tokens(text, special=False)[-BATCH_TOKENS:], self._opening)
        logits = np.ctypeslib.as_array(self._context.get_logits(), (self._model.n_vocab(),))
        weights = np.exp(logits - logits.max())
        ending = float(weights[self._ends].sum())
        return float(np.log((ending + 1e-9) / (max(0.0, weights.sum() - ending) + 1e-9)))

    def _tokens(self, text: str, special: bool) -> list[int]:
        tokens: list[int] = self._model.tokenize(text.encode(), add_bos=False, special=special)
        return tokens

    def _read(self, tokens: list[int], position: int) -> None:
        if not tokens:  # llama-cpp-python would write outside its batch
            raise ValueError("There are no words to read.")
        self._batch.set_batch(tokens, n_past=position, logits_all=False)
        self._context.decode(self._batch)
