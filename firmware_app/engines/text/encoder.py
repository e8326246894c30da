"""Runs a BERT model on one text or a pair."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from firmware_app.engines.graph import MICROSOFT, Graph
from firmware_app.engines.preparation.int8 import ADAPTER
from firmware_app.engines.weights import Table, Weights

MAX_TOKENS = 160


def open_tokenizer(weights: Path) -> Any:
    return _tokenizer(weights.with_name("tokenizer.json").read_bytes())


@cache  # several models have the same one
def _tokenizer(described: bytes) -> Any:
    tokenizer = Tokenizer.from_str(described.decode())
    tokenizer.padding = None
    tokenizer.truncation = Truncation(MAX_TOKENS)
    return tokenizer.compile()


def embedding_table(weights: Weights) -> Table:
    return weights.table(_table_name(weights))


def _table_name(weights: Weights) -> str:
    return next(str(name) for name in weights.names if name.endswith("word_embeddings.weight"))


class Layers:
    """Texts go through singly: padding would be wasted work, and would change the rounding."""

    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        config = json.loads(path.with_name("config.json").read_bytes())
        table, self._table = _table_name(weights), embedding_table(weights)
        self._positions = weights.whole(table.replace("word", "position"))[:MAX_TOKENS].copy()
        self._types = weights.whole(table.replace("word", "token_type"))
        graph, root = Graph(weights), table.removesuffix("embeddings.word_embeddings.weight")
        output = _head(graph, _layers(graph, config, root))
        self._session = graph.start(("x", "where"), output, threads)

    def run(self, ids: list[int], types: list[int]) -> NDArray[np.float32]:
        where = self._positions[: len(ids)] + self._types[types]
        feed = {"x": self._table.rows(ids)[None], "where": where[None]}
        return np.asarray(self._session.run(None, feed)[0][0], np.float32)


class Encoder:
    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        self._tokenizer, self._layers = open_tokenizer(path), Layers(path, weights, threads)
        self.adapter, self.labels = weights.words(ADAPTER), weights.words("labels")

    def run(self, *texts: str) -> NDArray[np.float32]:
        encoding = self._tokenizer.encode(
            texts if len(texts) > 1 else texts[0], encode_special_tokens=True
        )
        return self._layers.run(list(encoding.ids), list(encoding.type_ids))


def _layers(graph: Graph, config: dict[str, Any], root: str) -> str:
    def normalised(x: str, residual: str, layer: str) -> str:
        scale, bias = (
            graph.weights.whole(f"{layer}.LayerNorm.{part}") for part in ("weight", "bias")
        )
        total = graph.op("Add", x, residual)
        return graph.op("LayerNormalization", total, scale, bias, epsilon=config["layer_norm_eps"])

    x = normalised("x", "where", f"{root}embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"{root}encoder.layer.{number}"
        attended = graph.op(
            "MultiHeadAttention",
            *(graph.linear(x, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")),
            num_heads=config["num_attention_heads"],
            domain=MICROSOFT,
        )
        mixed = graph.linear(attended, f"{layer}.attention.output.dense")
        x = normalised(mixed, x, f"{layer}.attention.output")
        wide = graph.op("Gelu", graph.linear(x, f"{layer}.intermediate.dense"), domain=MICROSOFT)
        x = normalised(graph.linear(wide, f"{layer}.output.dense"), x, f"{layer}.output")
    return x


def _head(graph: Graph, x: str) -> str:
    """The mean of the tokens, or the scores that a fitted head makes of it."""
    mean = graph.op("ReduceMean", x, axes=[1], keepdims=0)
    return graph.exact_linear(mean, "head") if "head.weight" in graph.weights.names else mean
