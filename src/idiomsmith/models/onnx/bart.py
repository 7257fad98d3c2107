"""BART as an encoder graph and a decoder graph."""

from typing import Any

from idiomsmith.models.onnx.graph import FLOAT, INT, Graph
from idiomsmith.models.onnx.weights import Weights

_EPSILON = 1e-5
_POSITION_OFFSET = 2


def build(config: dict[str, Any], weights: Weights) -> dict[str, Graph]:
    return {"encoder": _encoder(config, weights), "decoder": _decoder(config, weights)}


def _encoder(config: dict[str, Any], weights: Weights) -> Graph:
    g = Graph(weights, config["encoder_attention_heads"])
    scale = (config["d_model"] / g.heads) ** -0.5
    x = _embed(g, config, "encoder")
    for number in range(config["encoder_layers"]):
        layer = f"encoder.layers.{number}"
        q, k, v = g.project(x, *(f"{layer}.self_attn.{name}_proj" for name in "qkv"))
        x = _add_attention(g, x, g.attend(q, g.split_heads(k), g.split_heads(v), scale), f"{layer}.self_attn")
        x = _feed_forward(g, config, x, layer)
    g.heads = config["decoder_attention_heads"]
    for number in range(config["decoder_layers"]):
        for name in "kv":
            g.output(
                f"source.{number}{name}",
                g.split_heads(g.linear(x, f"decoder.layers.{number}.encoder_attn.{name}_proj")),
                3,
            )
    return g


def _decoder(config: dict[str, Any], weights: Weights) -> Graph:
    g = Graph(weights, config["decoder_attention_heads"])
    scale = (config["d_model"] / g.heads) ** -0.5
    x, mask = _embed(g, config, "decoder"), g.input("mask", FLOAT, 2)
    for number in range(config["decoder_layers"]):
        layer = f"decoder.layers.{number}"
        q, k, v = g.project(x, *(f"{layer}.self_attn.{name}_proj" for name in "qkv"))
        mixed = g.attend(q, g.remember(f"{number}k", k), g.remember(f"{number}v", v), scale, mask)
        x = _add_attention(g, x, mixed, f"{layer}.self_attn")
        k, v = (g.input(f"source.{number}{name}", FLOAT, 3) for name in "kv")
        x = _add_attention(
            g, x, g.attend(g.linear(x, f"{layer}.encoder_attn.q_proj"), k, v, scale), f"{layer}.encoder_attn"
        )
        x = _feed_forward(g, config, x, layer)
    g.output("states", x, 2)
    logits = g.linear(x, "shared")
    if "final_logits_bias" in weights:
        logits = g.op("Add", logits, weights["final_logits_bias"])
    g.output("log_probabilities", g.op("LogSoftmax", logits), 2)
    return g


def _embed(g: Graph, config: dict[str, Any], stack: str) -> str:
    x = g.embed(g.input("ids", INT, 1), "shared.weight")
    if config.get("scale_embedding"):
        x = g.op("Mul", x, config["d_model"] ** 0.5)
    places = g.op(
        "Gather", g.weights[f"{stack}.embed_positions.weight"][_POSITION_OFFSET:], g.input("positions", INT, 1)
    )
    return g.layer_norm(g.op("Add", x, places), f"{stack}.layernorm_embedding", _EPSILON)


def _add_attention(g: Graph, x: str, mixed: str, attention: str) -> str:
    return g.layer_norm(g.op("Add", x, g.linear(mixed, f"{attention}.out_proj")), f"{attention}_layer_norm", _EPSILON)


def _feed_forward(g: Graph, config: dict[str, Any], x: str, layer: str) -> str:
    hidden = g.activate(g.linear(x, f"{layer}.fc1"), config.get("activation_function", "gelu"))
    return g.layer_norm(g.op("Add", x, g.linear(hidden, f"{layer}.fc2")), f"{layer}.final_layer_norm", _EPSILON)
