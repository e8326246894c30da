"""Speech to text with Moonshine. Unlike Whisper, it reads only as much sound as there is."""

import math
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper
from tokenizers import Tokenizer

from firmware_app.contracts.engines import Transcript
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.engines.graph import MICROSOFT
from firmware_app.engines.onnx_options import session_from, session_options
from firmware_app.engines.preparation.int8 import MATRIX_STEPS

DECODER = "decoder_model_merged_quantized.onnx"
SOUND = "encoder_hidden_states"
START, END = 1, 2  # tokens
MAX_TOKENS_PER_S = 7  # faster than anyone speaks: it only ends a loop
# It hears a short word better with little silence before it, and the last word with some after.
QUIET_BEFORE_S, QUIET_AFTER_S = 0.15, 0.6
QUIET_BELOW_PEAK = 0.1
# In log odds, for the first token of a name that is expected, and for each that goes on with it.
NAME_BEGUN, NAME_CONTINUED = 2.0, 4.0
# It follows so many readings, while they are within these log odds. Clear speech leaves only one.
BEAMS, WITHIN = 3, 1.5


Past = Mapping[str, NDArray[np.float32]]  # each layer's keys and values


@dataclass(frozen=True)
class _Reading:
    score: float  # the log of its chance
    tokens: tuple[int, ...]
    chances: tuple[float, ...]
    past: Past


class MoonshineRecogniser:
    def __init__(self, encoder: Path, threads: int) -> None:
        """The decoder and the tokenizer lie beside the encoder."""
        try:
            described = str(encoder.with_name("tokenizer.json"))
            self._tokenizer = Tokenizer.from_file(described).compile()
            self._encoder = session_from(_with_8_bit_layers(encoder), session_options(threads))
            # A step of the decoder is over before a second thread would wake.
            self._reader, self._decoder = (
                session_from(part, session_options(1))
                for part in _decoder_parts(encoder.with_name(DECODER))
            )
        except Exception as error:  # protobuf, tokenizers and onnxruntime share no narrower base
            raise UsherError(f"{encoder} is not a model that loads. Run `usher models`.") from error
        self._nothing_yet = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if ".decoder." in each.name
        }
        silence = np.zeros(HEARING_RATE, np.float32)
        self.transcribe(silence, (), lambda: False)  # the first run is slow

    def transcribe(
        self, samples: Samples, names: Sequence[str], cancelled: Callable[[], bool]
    ) -> Transcript:
        if cancelled():
            return Transcript("", 0.0)
        padded = _framed(samples)
        (encoded,) = self._encoder.run(None, {"input_values": padded[None]})
        read = self._reader.run(None, {SOUND: encoded})
        sound = {
            each.name.replace("present", "past_key_values"): values
            for each, values in zip(self._reader.get_outputs(), read, strict=True)
        }
        expected = [self._tokenizer.encode(name).ids for name in names]
        expected = [[token for token in name if token != START] for name in expected]
        longest = len(padded) / HEARING_RATE * MAX_TOKENS_PER_S + 4
        going, ended = [_Reading(0.0, (START,), (), self._nothing_yet)], list[_Reading]()
        while going:
            if cancelled():
                return Transcript("", 0.0)
            longer = [each for one in going for each in self._extended(one, sound, expected)]
            kept = sorted(longer, key=lambda each: -each.score)[:BEAMS]
            least = max(each.score for each in ended + kept) - WITHIN
            going = []
            for each in (each for each in kept if each.score > least):
                is_over = each.tokens[-1] == END or len(each.tokens) > longest
                (ended if is_over else going).append(each)
        best, *rivals = sorted(ended, key=lambda each: -each.score)
        return replace(self._read(best, best), rivals=tuple(self._read(r, best) for r in rivals))

    def _read(self, reading: _Reading, best: _Reading) -> Transcript:
        text, chances = self._tokenizer.decode(list(reading.tokens[1:-1])), reading.chances[:-1]
        sureness = statistics.geometric_mean(chances), min(chances), min(chances[-2:])
        return Transcript(text.strip(), *sureness, behind=best.score - reading.score)

    def _extended(
        self, reading: _Reading, sound: Past, expected: Sequence[Sequence[int]]
    ) -> Iterator[_Reading]:
        """By each of the likeliest next tokens."""
        step = {"input_ids": [reading.tokens[-1:]], **sound, **reading.past}
        logits, *present = self._decoder.run(None, step)
        past = dict(zip(self._nothing_yet, present, strict=True))
        odds = logits[0, -1]
        if not reading.chances:  # or one short answer in five is lost. For a noise it writes "You"
            odds[END] = -np.inf
        for token, bonus in favoured(reading.tokens, expected).items():
            odds[token] += bonus
        weights = np.exp(odds - odds.max())
        for token in np.flatnonzero(weights > math.exp(-WITHIN)).tolist():
            chance = float(weights[token] / weights.sum())
            score = reading.score + math.log(chance)
            yield _Reading(score, (*reading.tokens, token), (*reading.chances, chance), past)


def favoured(written: Sequence[int], names: Sequence[Sequence[int]]) -> dict[int, float]:
    bonuses = {name[0]: NAME_BEGUN for name in names}
    for name in names:
        for length in range(1, len(name)):
            if list(written[-length:]) == list(name[:length]):
                bonuses[name[length]] = NAME_CONTINUED
    return bonuses


def _framed(samples: Samples) -> Samples:
    size = np.abs(np.pad(samples, (0, 1)))
    begins = int(np.argmax(size >= QUIET_BELOW_PEAK * size.max()))
    kept = samples[max(0, begins - int(QUIET_BEFORE_S * HEARING_RATE)) :]
    return np.pad(kept, (0, int(QUIET_AFTER_S * HEARING_RATE)))


def _with_8_bit_layers(path: Path) -> bytes:
    """Its matrices then take a quarter of the memory, and it hears as well."""
    model = onnx.load(path)
    model.opset_import.append(onnx.helper.make_opsetid(MICROSOFT, 1))
    stored = {each.name: each for each in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "MatMul" and (matrix := stored.get(node.input[1])):
            name, values = matrix.name, numpy_helper.to_array(matrix)
            scales = np.abs(values).max(axis=0) / MATRIX_STEPS
            matrix.CopyFrom(numpy_helper.from_array(np.rint(values / scales).astype("i1"), name))
            model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            node.op_type, node.domain = "DynamicQuantizeMatMul", MICROSOFT
            node.input.append(f"{name}.scales")
    model.graph.ClearField("value_info")
    return bytes(model.SerializeToString())


def _decoder_parts(path: Path) -> tuple[bytes, bytes]:
    """One reads the sound for the other, which takes a step.

    As published it has a whole decoder for the first step and another for the rest, and a session
    would hold the weights for each."""
    model = onnx.load(path)
    model.opset_import.append(onnx.helper.make_opsetid(MICROSOFT, 1))
    branches = {attribute.name: attribute.g for attribute in model.graph.node[0].attribute}
    _round_head(branches["then_branch"])
    for node in branches["else_branch"].node:
        # These need only the size of the batch, for which they would run every layer before them.
        if node.op_type == "Shape" and node.output[0].endswith("encoder_attn/Shape_output_0"):
            node.input[0] = SOUND

    def part(branch: onnx.GraphProto, is_of_the_sound: bool) -> bytes:
        outputs = [each for each in branch.output if (".encoder." in each.name) == is_of_the_sound]
        needed, nodes = {each.name for each in outputs}, []
        for node in reversed(branch.node):
            if needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
        inputs = [each for each in model.graph.input if each.name in needed]
        stored = [e for e in (*model.graph.initializer, *branch.initializer) if e.name in needed]
        graph = onnx.helper.make_graph(nodes[::-1], "decoder", inputs, outputs, stored)
        made = onnx.helper.make_model(
            graph, opset_imports=model.opset_import, ir_version=model.ir_version
        )
        return bytes(made.SerializeToString())

    return part(branches["else_branch"], True), part(branches["then_branch"], False)


def _round_head(graph: onnx.GraphProto) -> None:
    """As published, the decoder turns its whole vocabulary table into floats for every token."""
    head = next(node for node in graph.node if "logits" in node.output)
    floats = next(node for node in graph.node if head.input[1] in node.output)
    head.op_type, head.domain = "DynamicQuantizeMatMul", MICROSOFT
    head.input[1:] = floats.input
