"""T5 and its gated descendants as an encoder graph and a decoder graph."""

from typing import Any

import numpy as np

from idiomsmith.models.onnx.graph import FLOAT, INT, Graph
from idiomsmith.models.onnx.weights import Weights


def build(config: dict[str, Any], weights: Weights) -> dict[str, Graph]:
    t5 = _T5(config, weights)
    return {"encoder": t5.encoder(), "decoder": t5.decoder()}


class _T5:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.config, self.weights = config, weights
        self.epsilon = config.get("layer_norm_epsilon", 1e-6)
        self.decoder_layers = config.get("num_decoder_layers") or config["num_layers"]

    def encoder(self) -> Graph:
        g = Graph(self.weights, self.config["num_heads"])
        x = g.embed(g.input("ids", INT, 1), "shared.weight")
        positions = g.input("positions", INT, 1)
        bias = self._position_bias(g, "encoder", positions, positions)
        for number in range(self.config["num_layers"]):
            layer = f"encoder.block.{number}.layer"
            attention = f"{layer}.0.SelfAttention"
            q, k, v = g.project(self._norm(g, x, f"{layer}.0"), *(f"{attention}.{name}" for name in "qkv"))
            x = g.op("Add", x, g.linear(g.attend(q, g.split_heads(k), g.split_heads(v), 1.0, bias), f"{attention}.o"))
            x = self._feed_forward(g, x, f"{layer}.1")
        x = g.rms_norm(x, "encoder.final_layer_norm", self.epsilon)
        names = [(number, name) for number in range(self.decoder_layers) for name in "kv"]
        layers = [f"decoder.block.{number}.layer.1.EncDecAttention.{name}" for number, name in names]
        for (number, name), value in zip(names, g.project(x, *layers), strict=True):
            g.output(f"source.{number}{name}", g.split_heads(value), 3)
        return g

    def decoder(self) -> Graph:
        g = Graph(self.weights, self.config["num_heads"])
        x = g.embed(g.input("ids", INT, 1), "shared.weight")
        bias = self._position_bias(g, "decoder", g.input("positions", INT, 1), g.input("all_positions", INT, 1))
        bias = g.op("Add", bias, g.input("mask", FLOAT, 2))
        for number in range(self.decoder_layers):
            layer = f"decoder.block.{number}.layer"
            own, cross = f"{layer}.0.SelfAttention", f"{layer}.1.EncDecAttention"
            q, k, v = g.project(self._norm(g, x, f"{layer}.0"), *(f"{own}.{name}" for name in "qkv"))
            mixed = g.attend(q, g.remember(f"{number}k", k), g.remember(f"{number}v", v), 1.0, bias)
            x = g.op("Add", x, g.linear(mixed, f"{own}.o"))
            k, v = (g.input(f"source.{number}{name}", FLOAT, 3) for name in "kv")
            mixed = g.attend(g.linear(self._norm(g, x, f"{layer}.1"), f"{cross}.q"), k, v, 1.0)
            x = self._feed_forward(g, g.op("Add", x, g.linear(mixed, f"{cross}.o")), f"{layer}.2")
        x = g.rms_norm(x, "decoder.final_layer_norm", self.epsilon)
        g.output("states", x, 2)
        if self.config.get("scale_decoder_outputs", self.config.get("tie_word_embeddings", True)):
            x = g.op("Mul", x, self.config["d_model"] ** -0.5)
        logits = g.linear(x, "lm_head" if "lm_head.weight" in self.weights else "shared")
        g.output("log_probabilities", g.op("LogSoftmax", logits), 2)
        return g

    def _norm(self, g: Graph, x: str, layer: str) -> str:
        return g.rms_norm(x, f"{layer}.layer_norm", self.epsilon)

    def _feed_forward(self, g: Graph, x: str, layer: str) -> str:
        dense, normed = f"{layer}.DenseReluDense", self._norm(g, x, layer)
        kind = self.config.get("feed_forward_proj", "relu")
        if kind == "gated-gelu":
            gate, value = g.project(normed, f"{dense}.wi_0", f"{dense}.wi_1")
            hidden = g.op("Mul", g.activate(gate, "gelu_new"), value)
        else:
            hidden = g.activate(g.linear(normed, f"{dense}.wi"), kind)
        return g.op("Add", x, g.linear(hidden, f"{dense}.wo", positive=kind == "relu"))

    def _position_bias(self, g: Graph, stack: str, queries: str, keys: str) -> str:
        """[heads, queries, keys], looked up by how far each key is from each query."""
        learnt = self.weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        reach = self.config.get("relative_attention_max_distance", 128)
        table = learnt[_buckets(np.arange(-reach, reach + 1), len(learnt), reach, both_ways=stack == "encoder")].T
        offsets = g.op("Sub", g.op("Unsqueeze", keys, [0]), g.op("Unsqueeze", queries, [1]))
        rows = g.op("Add", g.op("Clip", offsets, np.int64(-reach), np.int64(reach)), np.int64(reach))
        return g.op("Gather", table, rows, axis=1)


def _buckets(offsets: np.ndarray, count: int, reach: int, both_ways: bool) -> np.ndarray:
    """Near offsets have a bucket each, and far ones share buckets of logarithmically growing width."""
    if both_ways:
        return (offsets > 0) * (count // 2) + _buckets(-np.abs(offsets), count // 2, reach, both_ways=False)
    distance, exact = np.maximum(-offsets, 0), count // 2
    far = exact + np.log(np.maximum(distance, 1) / exact) / np.log(reach / exact) * (count - exact) + 1e-6
    return np.where(distance < exact, distance, np.minimum(far.astype(np.int64), count - 1))
