"""The pieces of a Transformer as ONNX nodes. Activations are [tokens, width], and are never padded."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import compose, helper, numpy_helper

from idiomsmith.models.onnx.weights import Weights

FLOAT, INT = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64


def quantise(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """int8 values, and a scale for each row.

    An x86 CPU without VNNI adds neighbouring products in 16 bits, so each pair of neighbours must fit int8 too.
    """
    pairs = matrix[:, :-1:2] + matrix[:, 1::2]
    scales = np.maximum(np.abs(matrix).max(axis=1), np.abs(pairs).max(axis=1, initial=1e-12)) / 127
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class Graph:
    """Methods add nodes and return the name of their result."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self.weights, self.heads = weights, heads
        self._graph = helper.make_graph([], "idiomsmith", [], [])

    def input(self, name: str, kind: int, rank: int) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def output(self, name: str, value: str, rank: int) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, FLOAT, [None] * rank))

    def op(self, kind: str, *inputs: str | float | list[int] | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._graph.node.append(helper.make_node(kind, names, [name := f"n{len(self._graph.node)}"], **attributes))
        return name

    def _constant(self, value: float | list[int] | np.ndarray | np.generic) -> str:
        array = np.asarray(value, np.float32 if type(value) is float else np.int64 if type(value) is list else None)
        self._graph.initializer.append(numpy_helper.from_array(array, name := f"c{len(self._graph.initializer)}"))
        return name

    def embed(self, ids: str, table: str) -> str:
        if not self.weights.int8:
            return self.op("Gather", self.weights[table], ids)
        values, scales = quantise(self.weights[table])
        return self.op(
            "Mul", self.op("Cast", self.op("Gather", values, ids), to=FLOAT), self.op("Gather", scales[:, None], ids)
        )

    def project(self, x: str, *layers: str, positive: bool = False) -> list[str]:
        """`x` through each of some linear layers."""
        if self.weights.int8:
            products = self._int8_products(x, layers, positive)
        else:
            products = [self.op("MatMul", x, self.weights[f"{layer}.weight"].T) for layer in layers]
        return [
            self.op("Add", y, self.weights[f"{layer}.bias"]) if f"{layer}.bias" in self.weights else y
            for layer, y in zip(layers, products, strict=True)
        ]

    def _int8_products(self, x: str, layers: tuple[str, ...], positive: bool) -> list[str]:
        """Each token is quantised by its own largest value: one token's outlier then costs the others no precision,
        and a token's result does not depend on what is computed beside it.
        """
        largest = self.op("Max", self.op("ReduceMax", x if positive else self.op("Abs", x), [-1]), 1e-12)
        step, zero = (1 / 255, np.uint8(0)) if positive else (1 / 127, np.uint8(128))
        small = self.op("QuantizeLinear", self.op("Div", x, largest), step, zero)
        results = []
        for layer in layers:
            values, scales = quantise(self.weights[f"{layer}.weight"])
            product = self.op("MatMulIntegerToFloat", small, values.T, step, scales, zero, domain="com.microsoft")
            results.append(self.op("Mul", product, largest))
        return results

    def linear(self, x: str, layer: str, positive: bool = False) -> str:
        return self.project(x, layer, positive=positive)[0]

    def layer_norm(self, x: str, layer: str, epsilon: float) -> str:
        return self.op(
            "LayerNormalization", x, self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"], epsilon=epsilon
        )

    def rms_norm(self, x: str, layer: str, epsilon: float) -> str:
        return self.op("SimplifiedLayerNormalization", x, self.weights[f"{layer}.weight"], epsilon=epsilon, axis=-1)

    def activate(self, x: str, name: str) -> str:
        if name == "relu":
            return self.op("Relu", x)
        return self.op("Gelu", x, approximate={"gelu": "none", "gelu_new": "tanh"}[name])

    def split_heads(self, x: str) -> str:
        """[tokens, width] -> [heads, tokens, width / heads]"""
        return self.op("Transpose", self.op("Reshape", x, [0, self.heads, -1]), perm=[1, 0, 2])

    def attend(self, query: str, keys: str, values: str, scale: float, bias: str | None = None) -> str:
        """`keys` and `values` have their heads split; `query` and the result do not."""
        scores = self.op("FusedMatMul", self.split_heads(query), keys, transB=1, alpha=scale, domain="com.microsoft")
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, bias) if bias else scores), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])

    def attend_within(self, lengths: str, query: str, keys: str, values: str, scale: float) -> str:
        """Sequences of those lengths lie end to end, and each attends to itself as if it were alone."""
        body = Graph(self.weights, self.heads)
        q, k, v = (body.input(name, FLOAT, 2) for name in "qkv")
        body.output("mixed", body.attend(q, body.split_heads(k), body.split_heads(v), scale), 2)
        apart = [self.op("SplitToSequence", it, lengths) for it in (query, keys, values)]
        mixed = self.op("SequenceMap", *apart, body=compose.add_prefix_graph(body._graph, f"{query}."))
        return self.op("ConcatFromSequence", mixed, axis=0)

    def remember(self, name: str, x: str) -> str:
        """Keys or values of the new tokens, appended to those of the earlier ones."""
        joined = self.op("Concat", self.input(f"past.{name}", FLOAT, 3), self.split_heads(x), axis=1)
        self.output(f"present.{name}", joined, 3)
        return joined

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=9)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights", size_threshold=65536)
