"""A second hearing with Parakeet, a Conformer that gives each token's chance in each 80 ms.

It writes no capitals or punctuation. But it invents little, and can say how well any words fit.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import TensorProto
from tokenizers import Tokenizer

from firmware_app.contracts.speech import Samples
from firmware_app.engines.graph import MICROSOFT, Graph
from firmware_app.engines.mel import mel_filters
from firmware_app.engines.weights import Weights

# In samples, as the model was trained.
FRAME, HOP, FFT = 400, 160, 512
PRE_EMPHASIS = 0.97
QUIET_AFTER = 3200  # or the last word is often lost
IMPOSSIBLE = -1e9

Floats = NDArray[np.float32]


class TokenChances:
    """The log of each token's chance in each frame. The last token is the blank."""

    def __init__(self, frames: Floats, tokenizer: Any) -> None:
        self._frames, self._tokenizer, self._blank = frames, tokenizer, frames.shape[1] - 1
        best = frames.argmax(axis=1)
        is_new = (best != self._blank) & (np.diff(best, prepend=self._blank) != 0)
        self.text: str = tokenizer.decode(best[is_new].tolist()).strip()
        self.confidence = float(np.exp(frames.max(axis=1)[is_new].mean())) if self.text else 0.0

    def fits(self, texts: Sequence[str]) -> list[float]:
        """The forward sum of connectionist temporal classification, for all the texts at once."""
        spelt = [list(self._tokenizer.encode(text).ids) for text in texts]
        states = np.full((len(spelt), 2 * max(map(len, spelt)) + 3), self._blank)
        for row, ids in zip(states, spelt, strict=True):
            row[1 : 2 * len(ids) : 2] = ids
        skips = np.where(states[:, 2:] != states[:, :-2], 0.0, IMPOSSIBLE)
        sums = np.full(states.shape, IMPOSSIBLE)
        sums[:, 0] = 0.0
        for frame in self._frames:
            before = sums.copy()
            sums[:, 1:] = np.logaddexp(sums[:, 1:], before[:, :-1])
            sums[:, 2:] = np.logaddexp(sums[:, 2:], before[:, :-2] + skips)
            sums += frame[states]
        ends = (row[: 2 * len(ids) + 1][-2:] for row, ids in zip(sums, spelt, strict=True))
        return [float(np.logaddexp.reduce(each)) for each in ends]


class ParakeetRecogniser:
    """Each block is a session of its own, since a session holds its weights thrice as it starts."""

    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        config = json.loads(path.with_name("config.json").read_bytes())["encoder_config"]
        self._tokenizer = Tokenizer.from_file(str(path.with_name("tokenizer.json"))).compile()
        self._width, self._heads = config["hidden_size"], config["num_attention_heads"]
        self._filters = mel_filters(config["num_mel_bins"], FFT).T
        self._blocks = []
        graph = Graph(weights)
        self._subsampling = graph.start(("mel",), _subsampled(graph, self._width), threads)
        for number in range(config["num_hidden_layers"]):
            graph = Graph(weights)
            x = _block(graph, f"encoder.layers.{number}", self._width, self._heads)
            if number == config["num_hidden_layers"] - 1:
                x = graph.op("LogSoftmax", graph.exact_linear(x, "ctc_head"))
            self._blocks.append(graph.start(("x", "distances", "shifts"), x, threads))

    def hear(self, samples: Samples, cancelled: Callable[[], bool]) -> TokenChances | None:
        (x,) = self._subsampling.run(None, {"mel": self._mel(samples)[None, None]})
        positions = self._positions(x.shape[1])
        for session in self._blocks:
            if cancelled():
                return None
            (x,) = session.run(None, {"x": x, **positions})
        return TokenChances(x[0], self._tokenizer)

    def _mel(self, samples: Samples) -> Floats:
        sharpened = np.diff(samples, prepend=0) + (1 - PRE_EMPHASIS) * np.append(0, samples[:-1])
        padded = np.pad(sharpened, (FRAME // 2, FRAME // 2 + QUIET_AFTER))
        frames = sliding_window_view(padded, FRAME)[::HOP] * np.hanning(FRAME)
        power = np.square(np.abs(np.fft.rfft(frames, FFT)))
        mel = np.log(power @ self._filters + 2**-24)
        return np.asarray((mel - mel.mean(axis=0)) / (mel.std(axis=0) + 1e-5), np.float32)

    def _positions(self, count: int) -> dict[str, Floats]:
        """A vector for each distance between frames, and which of them each pair of frames has."""
        rates = 10_000 ** -(np.arange(0, self._width, 2) / self._width)
        angles = np.arange(count - 1, -count, -1)[:, None] * rates
        distances = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(1, -1, self._width)
        shifts = count - 1 - np.arange(count)[:, None] + np.arange(count)
        return {
            "distances": distances.astype(np.float32),
            "shifts": np.tile(shifts.astype(np.float32), (1, self._heads, 1, 1)),
        }


def _subsampled(graph: Graph, width: int) -> str:
    x = "mel"
    for number in (0, 2, 3, 5, 6):
        kernel, bias = _parts(graph, f"encoder.subsampling.layers.{number}", "weight", "bias")
        if kernel.shape[-1] == 1:
            x = graph.op("Relu", graph.op("Conv", x, kernel, bias))
        else:
            groups = len(kernel) if number else 1
            x = graph.op("Conv", x, kernel, bias, strides=[2, 2], pads=[1] * 4, group=groups)
            x = x if number else graph.op("Relu", x)
    x = graph.op("Reshape", graph.op("Transpose", x, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))
    return graph.op("Mul", graph.exact_linear(x, "encoder.subsampling.linear"), _number(width**0.5))


def _block(graph: Graph, layer: str, width: int, heads: int) -> str:
    def normalised(x: str, name: str) -> str:
        return graph.op(
            "LayerNormalization", x, *_parts(graph, f"{layer}.{name}", "weight", "bias")
        )

    def fed_forward(x: str, name: str) -> str:
        wide = _swish(graph, graph.linear(normalised(x, f"norm_{name}"), f"{layer}.{name}.linear1"))
        half = graph.op("Mul", graph.linear(wide, f"{layer}.{name}.linear2"), _number(0.5))
        return graph.op("Add", x, half)

    x = fed_forward("x", "feed_forward1")
    heeded = _attention(graph, normalised(x, "norm_self_att"), f"{layer}.self_attn", width, heads)
    x = graph.op("Add", x, heeded)
    x = graph.op("Add", x, _convolution(graph, normalised(x, "norm_conv"), f"{layer}.conv", width))
    return normalised(fed_forward(x, "feed_forward2"), "norm_out")


def _attention(graph: Graph, x: str, layer: str, width: int, heads: int) -> str:
    def by_head(x: str, order: list[int]) -> str:
        return graph.op(
            "Transpose", graph.op("Reshape", x, np.array([0, 0, heads, -1])), perm=order
        )

    query, key, value = (graph.linear(x, f"{layer}.{part}_proj") for part in "qkv")
    for_content, for_distance = (
        graph.op("Add", query, bias.ravel()) for bias in _parts(graph, layer, "bias_u", "bias_v")
    )
    distances = by_head(graph.linear("distances", f"{layer}.relative_k_proj"), [0, 2, 3, 1])
    scores = graph.op("MatMul", by_head(for_distance, [0, 2, 1, 3]), distances)
    shifts = graph.op("Cast", "shifts", to=TensorProto.INT64)
    bias = graph.op("GatherElements", scores, shifts, axis=3)
    bias = graph.op("Mul", bias, _number((width / heads) ** -0.5))
    given = (for_content, key, value, "", "", bias)
    mixed = graph.op("MultiHeadAttention", *given, num_heads=heads, domain=MICROSOFT)
    return graph.linear(mixed, f"{layer}.o_proj")


def _convolution(graph: Graph, x: str, layer: str, width: int) -> str:
    both = graph.linear(x, f"{layer}.pointwise_conv1")
    values, gates = (
        graph.op("Slice", both, *np.array([[at], [at + width], [2]])) for at in (0, width)
    )
    x = graph.op("Transpose", graph.op("Mul", values, graph.op("Sigmoid", gates)), perm=[0, 2, 1])
    kernel, bias = _parts(graph, f"{layer}.depthwise_conv", "weight", "bias")
    x = graph.op("Conv", x, kernel, bias, group=width, pads=[kernel.shape[-1] // 2] * 2)
    norm = _parts(graph, f"{layer}.norm", "weight", "bias", "running_mean", "running_var")
    x = graph.op("Transpose", graph.op("BatchNormalization", x, *norm), perm=[0, 2, 1])
    return graph.linear(_swish(graph, x), f"{layer}.pointwise_conv2")


def _swish(graph: Graph, x: str) -> str:
    return graph.op("QuickGelu", x, alpha=1.0, domain=MICROSOFT)


def _parts(graph: Graph, layer: str, *names: str) -> list[Floats]:
    return [graph.weights.whole(f"{layer}.{name}") for name in names]


def _number(value: float) -> Floats:
    return np.array(value, np.float32)
