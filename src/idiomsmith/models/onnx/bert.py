"""BERT, MiniLM or RoBERTa as a graph that gives the last states of the tokens that are `wanted`.

On a CPU it takes several sequences end to end, since fetching the weights is a large part of reading a short one.
"""

from typing import Any

from idiomsmith.models.onnx.graph import INT, Graph
from idiomsmith.models.onnx.weights import Weights


def build(config: dict[str, Any], weights: Weights) -> dict[str, Graph]:
    g = Graph(weights, config["num_attention_heads"])
    scale, epsilon = (config["hidden_size"] / g.heads) ** -0.5, config.get("layer_norm_eps", 1e-12)
    places = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    if config["model_type"] == "roberta":  # which counts its positions on from the id of padding
        places = places[config["pad_token_id"] + 1 :]
    x = g.embed(g.input("ids", INT, 1), "embeddings.word_embeddings.weight")
    x = g.layer_norm(
        g.op("Add", x, g.op("Gather", places, g.input("positions", INT, 1))), "embeddings.LayerNorm", epsilon
    )

    def add(x: str, update: str, output: str) -> str:
        return g.layer_norm(g.op("Add", x, g.linear(update, f"{output}.dense")), f"{output}.LayerNorm", epsilon)

    lengths = g.input("lengths", INT, 1) if weights.int8 else None
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        q, k, v = g.project(x, *(f"{layer}.attention.self.{name}" for name in ("query", "key", "value")))
        if lengths:
            mixed = g.attend_within(lengths, q, k, v, scale)
        else:
            mixed = g.attend(q, g.split_heads(k), g.split_heads(v), scale)
        if number == config["num_hidden_layers"] - 1:  # from here on, no token needs another
            wanted = g.input("wanted", INT, 1)
            x, mixed = g.op("Gather", x, wanted), g.op("Gather", mixed, wanted)
        x = add(x, mixed, f"{layer}.attention.output")
        x = add(x, g.activate(g.linear(x, f"{layer}.intermediate.dense"), config["hidden_act"]), f"{layer}.output")
    g.output("states", x, 2)
    return {"encoder": g}
