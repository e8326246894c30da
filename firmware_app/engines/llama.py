"""The chat model, on llama.cpp."""

import codecs
import ctypes
import logging
import random
import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp
from jinja2 import TemplateError

# The high-level Llama class cannot stop in mid-prompt or drop the middle of its cache.
from llama_cpp._internals import LlamaBatch, LlamaContext, LlamaModel, LlamaSampler
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Message, Role
from firmware_app.contracts.settings import Talk
from firmware_app.engines.prompt_cache import PromptCache

_MARK = "\ue000"  # stands in for words that have not been said yet

TURN_OPENING_TOKENS = 6  # at most; they say whose turn follows the persona, which varies
MIN_MOVED_TOKENS = 16  # a shorter match is chance, and quick to read again

BATCH_TOKENS = 32
ROW_TOKENS = 4  # llama.cpp reads this many at once and the rest singly, so 16 are quicker than 14
_CONTROL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str, control_tokens: Iterable[str]) -> None:
        self._format = Jinja2ChatFormatter(source, eos_token=eos, bos_token=bos)
        self._control = re.compile("|".join(map(re.escape, control_tokens)) or "(?!)")
        self._takes_system = self._keeps("system", "user")
        self._takes_any_order = self._keeps(
            "system", "user", "assistant", "assistant", "system", "user"
        )

    def render(self, messages: Sequence[Message], begun: str = "") -> str:
        if not self._takes_any_order:
            messages = _alternating(messages, self._takes_system)
        return self._formatted(messages) + self._control.sub(" ", begun)

    def _formatted(self, messages: Sequence[Message]) -> str:
        # A typed "<|im_end|>" must not end the visitor's turn and start one of their making.
        turns: list[Any] = [
            {"role": message.role, "content": self._control.sub(" ", message.content)}
            for message in messages
        ]
        return self._format(messages=turns, enable_thinking=False).prompt

    def _keeps(self, *roles: Role) -> bool:
        """Some families refuse a system message, or any break in the alternation of turns."""
        try:
            text = self._formatted([Message(role, _MARK) for role in roles])
            return text.count(_MARK) == len(roles)
        except (TemplateError, ValueError):
            return False

    def render_opening(self, messages: Sequence[Message]) -> str:
        """The text up to where the visitor's next words will stand."""
        begun = ""
        if messages and messages[-1].role == "user":
            messages, begun = messages[:-1], messages[-1].content
        return self.render([*messages, Message("user", begun + _MARK)]).rpartition(_MARK)[0]


def _alternating(messages: Sequence[Message], takes_system: bool) -> list[Message]:
    """System text goes to the user's side, and neighbours on one side are joined."""
    turns: list[Message] = []
    for message in messages:
        opens = message.role == "system" and takes_system and not turns
        is_first_word = all(turn.role == "system" for turn in turns)
        role = message.role if opens or message.role == "assistant" else "user"
        if role == "assistant" and is_first_word:
            continue  # there is no turn for it to follow
        if turns and turns[-1].role == role:
            turns[-1] = Message(role, f"{turns[-1].content}\n\n{message.content}")
        else:
            turns.append(Message(role, message.content))
    return turns


@dataclass(frozen=True)
class Reuse:
    """Keep `head` tokens, drop the next `dropped`, and slide the `moved` after those forward."""

    head: int
    dropped: int = 0
    moved: int = 0


def plan_reuse(cached: Sequence[int], wanted: Sequence[int], can_move: bool) -> Reuse:
    """When the oldest turn leaves the history, the later ones move up and need no re-reading."""
    head = _shared_length(cached, wanted)
    best = Reuse(head)
    if can_move and head < len(wanted):
        for start in range(head + 1, len(cached)):
            if cached[start] == wanted[head]:
                moved = _shared_length(cached[start:], wanted[head:])
                if moved >= max(MIN_MOVED_TOKENS, best.moved + 1):
                    best = Reuse(head, start - head, moved)
    return best


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


class LlamaTalker:
    def __init__(
        self, path: Path, settings: Talk, threads: int, gpu: bool, cache: Path | None = None
    ) -> None:
        self._context_tokens = settings.context_tokens
        self._model, self._context = load_context(path, settings.context_tokens, threads, gpu)
        self._template = _template(self._model, path)
        self._prompt_cache = PromptCache(cache, path, self._context) if cache else None
        self._batch = LlamaBatch(n_tokens=BATCH_TOKENS, embd=0, n_seq_max=1)
        # Each of these refers to itself, so it would outlive a talker that has been replaced.
        for part in (self._model, self._context, self._batch):
            weakref.finalize(self, part.close).atexit = False  # a thread may be hung in it
        self._seeds = random.Random(settings.seed or None)
        self._cached: list[int] = []
        kinds = llama_cpp.llama_model_is_recurrent, llama_cpp.llama_model_is_hybrid
        self._goes_back = not any(is_kind(self._model.model) for is_kind in kinds)
        self.tokens_read = 0

    def count_tokens(self, messages: Sequence[Message]) -> int:
        return len(self._tokens(self._template.render(messages)))

    def count_text(self, text: str) -> int:
        return len(self._model.tokenize(text.encode(), add_bos=False, special=False))

    def read_ahead(self, messages: Sequence[Message], cancelled: Callable[[], bool]) -> None:
        tokens = self._tokens(self._template.render_opening(messages))
        if (persona := self._restore_persona(messages, tokens)) and self._prompt_cache:
            self._rewind(persona, may_move=False)
            self._read(persona, cancelled)
            if self._cached == persona:
                self._prompt_cache.save(persona)
        self._rewind(tokens)
        self._read(tokens, cancelled)

    def keep_only(self, messages: Sequence[Message]) -> None:
        if messages:  # later tokens that happen to match were computed from the earlier ones
            self._rewind(self._tokens(self._template.render_opening(messages)), may_move=False)
        else:
            self._context.kv_cache_clear()  # this also zeroes the buffers
            self._cached = []

    def reply(
        self,
        messages: Sequence[Message],
        begun: str,
        temperature: float,
        cancelled: Callable[[], bool],
    ) -> Iterator[str]:
        prompt = self._tokens(self._template.render(messages, begun))
        self._restore_persona(messages, prompt)
        self._rewind(prompt[:-1])  # the last token is always read, to predict from
        unread = len(prompt) - len(self._cached)
        if unread % ROW_TOKENS > 1 and self._goes_back:
            self._rewind(self._cached[: unread % ROW_TOKENS - ROW_TOKENS])
        self._read(prompt, cancelled)
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")  # a letter can span tokens
        with closing(LlamaSampler()) as sampler:
            sampler.add_top_k(40)
            sampler.add_penalties(self._model.n_vocab(), 64, 1.1, 0.0, 0.0)
            sampler.add_min_p(0.05)
            sampler.add_temp(temperature)
            sampler.add_dist(self._seeds.getrandbits(31))
            while not cancelled() and len(self._cached) < self._context_tokens:
                token = sampler.sample(self._context)
                if llama_cpp.llama_vocab_is_eog(self._model.vocab, token):
                    return
                yield decoder.decode(self._piece(token))
                self._decode([token])

    def _restore_persona(self, messages: Sequence[Message], prompt: list[int]) -> list[int]:
        """Gives the persona's tokens, with which the prompt begins, if they must still be read."""
        if not (self._prompt_cache and (fixed := [each for each in messages if each.is_fixed])):
            return []
        persona = self._tokens(self._template.render_opening(fixed))[:-TURN_OPENING_TOKENS]
        if self._cached[: len(persona)] == persona or prompt[: len(persona)] != persona:
            return []
        if (is_restored := self._prompt_cache.restore(persona)) is False:
            self.keep_only(())
        if is_restored:
            self._cached = persona
        return [] if is_restored else persona

    def _tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._model.tokenize(text.encode(), add_bos=False, special=True)
        bos = self._model.token_bos()
        return [bos, *tokens] if self._model.add_bos_token() and tokens[:1] != [bos] else tokens

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        size = llama_cpp.llama_token_to_piece(self._model.vocab, token, buffer, 256, 0, False)
        return bytes(buffer.raw[: max(0, size)])

    def _read(self, tokens: list[int], cancelled: Callable[[], bool]) -> None:
        """From where the cache ends. A batch can take a second, so a cancel breaks into it."""
        context = self._context.ctx
        abort = llama_cpp.ggml_abort_callback(lambda _: cancelled())
        llama_cpp.llama_set_abort_callback(context, abort, None)
        try:
            while len(self._cached) < len(tokens) and not cancelled():
                batch = tokens[len(self._cached) :][:BATCH_TOKENS]
                self._decode(batch)
                self.tokens_read += len(batch)
        except RuntimeError:  # llama.cpp has dropped the batch that it was reading
            if not cancelled():
                raise
        finally:
            llama_cpp.llama_set_abort_callback(context, llama_cpp.ggml_abort_callback(), None)

    def _rewind(self, wanted: list[int], may_move: bool = True) -> None:
        """Leave in the cache only what begins `wanted`."""
        context = self._context
        can_move = may_move and llama_cpp.llama_memory_can_shift(context.memory)
        reuse = plan_reuse(self._cached, wanted, can_move)
        kept = reuse.head + reuse.moved
        if kept == len(self._cached):
            return
        resumes = reuse.head + reuse.dropped
        rewound = context.kv_cache_seq_rm(0, resumes + reuse.moved, -1)
        if rewound and reuse.moved:
            rewound = context.kv_cache_seq_rm(0, reuse.head, resumes)
            context.kv_cache_seq_shift(0, resumes, -1, -reuse.dropped)
        if not rewound:  # recurrent and hybrid models cannot go back
            context.kv_cache_clear()
        self._cached = wanted[:kept] if rewound else []

    def _decode(self, tokens: list[int]) -> None:
        self._batch.set_batch(tokens, n_past=len(self._cached), logits_all=False)
        self._context.decode(self._batch)
        self._cached += tokens


def load_context(
    path: Path, tokens: int, threads: int, gpu: bool, sequences: int = 1
) -> tuple[LlamaModel, LlamaContext]:
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
    llama_cpp.llama_backend_init()
    try:
        model = _load_model(path, gpu)
        return model, _new_context(model, tokens, threads, gpu, sequences)
    except ValueError as error:
        raise UsherError(
            f"{path} does not load: it is damaged, or too big for this memory. Replace it."
        ) from error


def _load_model(path: Path, gpu: bool) -> LlamaModel:
    params = llama_cpp.llama_model_default_params()
    params.n_gpu_layers = -1 if gpu else 0
    # Weights are repacked for the CPU, so a mapped file would be in memory twice.
    params.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
    # Repacked for Intel's AMX, they reach code that GCC 12 miscompiles: see docs/install.md.
    params.use_extra_bufts = b"AMX" not in llama_cpp.llama_print_system_info()
    return LlamaModel(path_model=str(path), params=params)


def _new_context(
    model: LlamaModel, tokens: int, threads: int, gpu: bool, sequences: int
) -> LlamaContext:
    params = llama_cpp.llama_context_default_params()
    params.n_ctx, params.n_seq_max = tokens, sequences
    params.kv_unified = sequences > 1  # so that they can share how they begin
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.n_threads = params.n_threads_batch = threads
    params.swa_full = True  # or sliding-window models could not rewind
    if not gpu and _key_length(model) % 32 == 0:  # a few tokens are read about a fifth faster so
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        params.type_k = llama_cpp.GGML_TYPE_Q8_0
    return LlamaContext(model=model, params=params)


def _key_length(model: LlamaModel) -> int:
    stated = model.metadata()
    length = stated.get(f"{stated['general.architecture']}.attention.key_length")
    return int(length or model.n_embd() // max(1, llama_cpp.llama_model_n_head(model.model)))


def _template(model: LlamaModel, path: Path) -> ChatTemplate:
    source = model.metadata().get("tokenizer.chat_template")
    if not source:
        raise UsherError(f"{path} has no chat template. Choose an instruct or chat model.")
    bos, eos = (
        model.token_get_text(token) if token >= 0 else ""
        for token in (model.token_bos(), model.token_eos())
    )
    control = (token for token in range(model.n_vocab()) if model.token_get_attr(token) & _CONTROL)
    return ChatTemplate(source, bos, eos, map(model.token_get_text, control))
