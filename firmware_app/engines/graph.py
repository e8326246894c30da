"""Assembles 8-bit ONNX graphs without PyTorch."""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from firmware_app.engines.onnx_options import session_options
from firmware_app.engines.weights import Weights

MICROSOFT = "com.microsoft"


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
