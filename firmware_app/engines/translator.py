"""Translates with a language model on llama.cpp, several sentences at a time."""

import itertools
import tomllib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError

AT_ONCE = 8
CONTEXT_TOKENS = 2560
BATCH_TOKENS = 32
MOST_TOKENS = 110  # of a sentence
GROWTH, SPARE_TOKENS = 1.6, 10  # a translation that grows by more has begun to ramble
_EXAMPLES = AT_ONCE  # the sequence that holds them, which every other shares


class LlamaTranslator:
    """It takes memory only between `load` and `unload`."""

    def __init__(self, find: Callable[[], Path | None], threads: int, gpu: bool) -> None:
        self._find, self._threads, self._gpu = find, threads, gpu
        self._loaded: _Loaded | None = None

    def is_installed(self) -> bool:
        return bool(self._loaded or self._find())

    def load(self) -> None:
        self._ready()

    def unload(self) -> None:
        if loaded := self._loaded:
            self._loaded = None
            loaded.stack.close()

    def translate(
        self, texts: Sequence[str], source: str, target: str, cancelled: Callable[[], bool]
    ) -> list[str] | None:
        done: list[str] = []
        for first in range(0, len(texts), AT_ONCE):
            prompts = [_prompt(text, source, target) for text in texts[first : first + AT_ONCE]]
            if (written := self._ready().complete(prompts, cancelled)) is None:
                return None
            done += written
        return done

    def _ready(self) -> "_Loaded":
        if not self._loaded:
            if not (path := self._find()):
                raise UsherError("The model that translates is missing. Run `usher models`.")
            self._loaded = _Loaded(path, self._threads, self._gpu)
        return self._loaded


def _prompt(text: str, source: str, target: str) -> str:
    """A line break in the text would begin an example of its writer's own."""
    from babel import Locale

    named = Locale("en").languages
    return f"{named[source]}: {' '.join(text.split())}\n{named[target]}:"


def _opening() -> str:
    given = tomllib.loads((bundled.MODELS / "translating.toml").read_text("utf-8"))
    shown = (
        f"{_prompt(text, source, target)} {translated}\n\n"
        for source, text, target, translated in given["examples"]
    )
    return f"{given['task']}\n\n{''.join(shown)}"


class _Loaded:
    def __init__(self, path: Path, threads: int, gpu: bool) -> None:
        from llama_cpp._internals import LlamaBatch

        from firmware_app.engines.llama import load_context

        self.stack = ExitStack()
        self._model, self._context = load_context(path, CONTEXT_TOKENS, threads, gpu, AT_ONCE + 1)
        self._batch = LlamaBatch(n_tokens=BATCH_TOKENS, embd=0, n_seq_max=1)
        for part in (self._model, self._context, self._batch):
            self.stack.enter_context(closing(part))
        self._opening = self._tokens(_opening())
        self._read([(_EXAMPLES, at, token, False) for at, token in enumerate(self._opening)])

    def complete(self, prompts: Sequence[str], cancelled: Callable[[], bool]) -> list[str] | None:
        """Each prompt's likeliest continuation, to the end of its line."""
        begins, whole = len(self._opening), [""] * len(prompts)
        tokens = {n: self._tokens(prompt) for n, prompt in enumerate(prompts)}
        tokens = {n: each for n, each in tokens.items() if len(each) <= MOST_TOKENS}
        lengths = {n: len(each) for n, each in tokens.items()}
        try:
            following: dict[int, int] = {}
            for n, each in tokens.items():
                self._context.kv_cache_seq_cp(_EXAMPLES, n, -1, -1)
                following |= self._read(
                    [(n, begins + at, token, at + 1 == len(each)) for at, token in enumerate(each)]
                )
                if cancelled():
                    return None
            while following:
                going = []
                for n, token in following.items():
                    tokens[n].append(token)
                    line, ends, _ = self._text(tokens[n][lengths[n] :]).partition("\n")
                    if ends or token == self._model.token_eos():
                        whole[n] = line.strip()
                    elif len(tokens[n]) - lengths[n] < GROWTH * lengths[n] + SPARE_TOKENS:
                        going.append((n, begins + len(tokens[n]) - 1, token, True))
                if cancelled():
                    return None
                following = self._read(going)
            return whole
        finally:
            for n in tokens:  # nothing of a visitor's words is left for the next
                self._context.kv_cache_seq_rm(n, -1, -1)

    def _read(self, items: Sequence[tuple[int, int, int, bool]]) -> dict[int, int]:
        """Each is a sequence, a position, a token, and whether to give the token that follows."""
        import numpy as np

        following, batch = {}, self._batch.batch
        for first in range(0, len(items), BATCH_TOKENS):
            part = items[first : first + BATCH_TOKENS]
            batch.n_tokens = len(part)
            for row, (sequence, position, token, predicts) in enumerate(part):
                batch.token[row], batch.pos[row], batch.logits[row] = token, position, predicts
                batch.seq_id[row][0], batch.n_seq_id[row] = sequence, 1
            self._context.decode(self._batch)
            for row in itertools.compress(itertools.count(), (each[3] for each in part)):
                odds = self._context.get_logits_ith(row)
                best = np.ctypeslib.as_array(odds, (self._model.n_vocab(),)).argmax()
                following[part[row][0]] = int(best)
        return following

    def _tokens(self, text: str) -> list[int]:
        return list(self._model.tokenize(text.encode(), add_bos=False, special=False))

    def _text(self, tokens: list[int]) -> str:
        return str(self._model.detokenize(tokens).decode("utf-8", "replace"))
