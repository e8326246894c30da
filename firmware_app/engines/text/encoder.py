"""Assembles 8-bit ONNX graphs without PyTorch, and runs a BERT model on one text or a pair."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, Truncation

from firmware_app.engines.onnx_options import session_options
from firmware_app.engines.preparation.text_int8 import ADAPTER
from firmware_app.engines.text.weights import Weights

MICROSOFT = "com.microsoft"

MAX_TOKENS = 160


class Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: Weights) -> None:
        self._nodes: list[NodeProto] = []
        self._small: list[TensorProto] = []
        self._large: dict[str, NDArray[Any]] = {}
        self.weights = weights

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, x: str, layer: str) -> str:
        values, scales = self.weights.quantised(f"{layer}.weight")
        name = f"{layer}.bias"
        bias = [self.weights.whole(name)] if name in self.weights.names else []
        return self.op("DynamicQuantizeMatMul", x, values.T, scales, "", *bias, domain=MICROSOFT)

    def exact_linear(self, x: str, layer: str) -> str:
        weight = np.ascontiguousarray(self.weights.whole(f"{layer}.weight").T)
        return self.op("Add", self.op("MatMul", x, weight), self.weights.whole(f"{layer}.bias"))

    def start(self, inputs: tuple[str, ...], output: str, threads: int) -> Any:
        given = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in inputs]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        stored = self._small + [_placeholder(*item) for item in self._large.items()]
        model = helper.make_model(
            helper.make_graph(self._nodes, "text", given, [result], stored),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=9,
        )
        options = session_options(threads)
        # Handed over as arrays: inside the model, the weights would be copied three more times.
        arrays = [onnxruntime.OrtValue.ortvalue_from_numpy(a) for a in self._large.values()]
        options.add_external_initializers(list(self._large), arrays)
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._small) + len(self._large)}"
        if values.size > 10_000:
            self._large[name] = np.ascontiguousarray(values)
        else:
            self._small.append(numpy_helper.from_array(values, name))
        return name


def _placeholder(name: str, values: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(values.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=values.shape)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=name)
    return tensor


def open_tokenizer(weights: Path) -> Any:
    return _tokenizer(weights.with_name("tokenizer.json").read_bytes())


@cache  # several models have the same one
def _tokenizer(described: bytes) -> Any:
    tokenizer = Tokenizer.from_str(described.decode())
    tokenizer.padding = None
    tokenizer.truncation = Truncation(MAX_TOKENS)
    return tokenizer.compile()


class Encoder:
    """Texts go through singly: padding would be wasted work, and would change the rounding."""

    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        config = json.loads(path.with_name("config.json").read_bytes())
        self._tokenizer = open_tokenizer(path)
        self.adapter, self.labels = weights.words(ADAPTER), weights.words("labels")
        table = next(name for name in weights.names if name.endswith("word_embeddings.weight"))
        self._table = weights.table(table)
        self._positions = weights.whole(table.replace("word", "position"))[:MAX_TOKENS].copy()
        self._types = weights.whole(table.replace("word", "token_type"))
        graph, root = Graph(weights), table.removesuffix("embeddings.word_embeddings.weight")
        output = _head(graph, _layers(graph, config, root))
        self._session = graph.start(("x", "where"), output, threads)

    def run(self, *texts: str) -> NDArray[np.float32]:
        encoding = self._tokenizer.encode(
            texts if len(texts) > 1 else texts[0], encode_special_tokens=True
        )
        ids = list(encoding.ids)
        where = self._positions[: len(ids)] + self._types[list(encoding.type_ids)]
        feed = {"x": self._table.rows(ids)[None], "where": where[None]}
        return np.asarray(self._session.run(None, feed)[0][0], np.float32)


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
