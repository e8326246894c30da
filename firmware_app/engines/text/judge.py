"""FLAN-T5's encoder, fitted to say whether a passage answers a visitor."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from firmware_app.engines.graph import MICROSOFT, Graph
from firmware_app.engines.text.encoder import MAX_TOKENS
from firmware_app.engines.weights import Weights
from firmware_app.language import language

PIECES = "spiece.model"  # its tokenizer.json gives the same tokens, and takes 30 MB more
CONCERN_DEPTHS = (20, 24)
_POSITION_BIAS = "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"


class Judge:
    """Each block is a session of its own, since a session holds its weights thrice as it starts."""

    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        config = json.loads(path.with_name("config.json").read_bytes())
        self._pieces = SentencePieceProcessor(model_file=str(path.with_name(PIECES)))
        self._table = weights.table("shared.weight")
        by_distance = weights.whole(_POSITION_BIAS)
        self._bias = by_distance[_buckets(len(by_distance))].transpose(2, 0, 1)[None]
        self._blocks = [
            _encoding(Graph(weights), config, number, threads)
            for number in range(config["num_layers"])
        ]
        self._head = weights.whole("head.weight")[0], float(weights.whole("head.bias")[0])

    def score(self, question: str, text: str) -> float:
        *_, x = self._states(language.model_text.for_the_judge(question, text))
        weight, constant = self._head
        return float((x.mean(axis=0) * weight).sum()) + constant

    def states_for_concerns(self, words: str) -> NDArray[np.float32]:
        """The means over the words and over the question that follows them, at two depths."""
        question = language.line("models.concern_question")
        prompt = language.line("models.concern_opinion", words=words, question=question)
        asked = len(self._ids(question))
        means = []
        for depth, x in enumerate(self._states(prompt), 1):
            if depth in CONCERN_DEPTHS:
                x = x / np.sqrt(np.square(x).mean(axis=-1, keepdims=True))
                means += [x[:-asked].mean(axis=0), x[-asked:].mean(axis=0)]
        return np.concatenate(means)

    def _ids(self, text: str) -> list[int]:
        return [*self._pieces.encode(text)[: MAX_TOKENS - 1], self._pieces.eos_id()]

    def _states(self, prompt: str) -> Iterator[NDArray[np.float32]]:
        """Of each token, after each block."""
        x = self._table.rows(ids := self._ids(prompt))[None]
        bias = np.ascontiguousarray(self._bias[..., : len(ids), : len(ids)])
        for session in self._blocks:
            (x,) = session.run(None, {"x": x, "bias": bias})
            yield x[0]


def _encoding(graph: Graph, config: dict[str, Any], number: int, threads: int) -> Any:
    layer = f"encoder.block.{number}.layer"
    normal = _normalised(graph, "x", f"{layer}.0.layer_norm")
    attended = _attention(graph, config, f"{layer}.0.SelfAttention", normal)
    x = _fed_forward(graph, graph.op("Add", "x", attended), f"{layer}.1")
    if number == config["num_layers"] - 1:
        x = _normalised(graph, x, "encoder.final_layer_norm")
    return graph.start(("x", "bias"), x, threads)


def _attention(graph: Graph, config: dict[str, Any], layer: str, x: str) -> str:
    parts = [graph.linear(x, f"{layer}.{part}") for part in "qkv"]
    heads = config["num_heads"]
    mixed = graph.op(
        "MultiHeadAttention", *parts, "", "", "bias", num_heads=heads, scale=1.0, domain=MICROSOFT
    )
    return graph.linear(mixed, f"{layer}.o")


def _fed_forward(graph: Graph, x: str, layer: str) -> str:
    normal, dense = _normalised(graph, x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
    gate = graph.op("FastGelu", graph.linear(normal, f"{dense}.wi_0"), domain=MICROSOFT)
    wide = graph.op("Mul", gate, graph.linear(normal, f"{dense}.wi_1"))
    # A few tokens' values here are thousands of times the rest's, and would set the rounding for
    # all. So each token is scaled to the same range, and scaled back afterwards.
    peak = graph.op("ReduceMax", graph.op("Abs", wide), axes=[-1])
    peak = graph.op("Max", peak, np.array(1e-6, np.float32))
    narrow = graph.linear(graph.op("Div", wide, peak), f"{dense}.wo")
    return graph.op("Add", x, graph.op("Mul", narrow, peak))


def _normalised(graph: Graph, x: str, layer: str) -> str:
    scale = graph.weights.whole(f"{layer}.weight")
    return graph.op("SimplifiedLayerNormalization", x, scale, epsilon=1e-6, axis=-1)


def _buckets(count: int) -> NDArray[np.int64]:
    """T5's classes of distance: half for each side, exact when near and logarithmic up to 128."""
    distance = np.arange(MAX_TOKENS) - np.arange(MAX_TOKENS)[:, None]
    size, side, exact = np.abs(distance), count // 2, count // 4
    far = exact + np.log(np.maximum(size, 1) / exact) / np.log(128 / exact) * (side - exact)
    within = np.where(size < exact, size, np.minimum(far.astype(np.int64), side - 1))
    return np.asarray((distance > 0) * side + within, np.int64)
