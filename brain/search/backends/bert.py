"""A BERT encoder as an ONNX graph, built from safetensors.

The hub cannot be counted on for ONNX files, and PyTorch would add gigabytes to the install.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from brain.search.backends import token_table


class _Graph:
    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self.weights = {
            re.sub(r"^(?:bert|roberta)\.", "", name): value.astype(np.float32, copy=False)
            for name, value in weights.items()
        }
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, dtype: Any = np.float32) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def fused(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.op(kind, *inputs, domain="com.microsoft", **attributes)

    def dense(self, x: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"].T, self.constant(self.weights[f"{name}.bias"])
        if not name.startswith("encoder."):
            return self.op("Add", self.op("MatMul", x, self.constant(weight)), bias)
        # A product in integers is quicker. Seven bits, as eight overflow on older processors.
        scale = np.abs(weight).max(axis=0) / 63 + 1e-12
        whole = self.constant(np.round(weight / scale), np.int8)
        return self.fused("DynamicQuantizeMatMul", x, whole, self.constant(scale), "", bias)

    def norm(self, x: str, added: str, name: str) -> str:
        scale, bias = (self.constant(self.weights[f"{name}.{p}"]) for p in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.fused("SkipLayerNormalization", x, added, scale, bias, epsilon=epsilon)

    def embeddings(self) -> str:
        words = self.op("Cast", "words", to=TensorProto.FLOAT)
        first = 2 if self.config["model_type"] == "xlm-roberta" else 0  # where its positions start
        offsets = (
            self.weights["embeddings.position_embeddings.weight"][first:]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        length = self.op("Shape", "words", start=1, end=2)
        places = self.op("Slice", self.constant(offsets), self.constant([0], np.int64), length)
        return self.norm(words, places, "embeddings.LayerNorm")

    def layer(self, asking: str, x: str, name: str) -> str:
        """New values for the tokens in `asking`, which look at all those in `x`."""
        query = self.dense(asking, f"{name}.attention.self.query")
        key, value = (self.dense(x, f"{name}.attention.self.{part}") for part in ("key", "value"))
        heads = self.config["num_attention_heads"]
        mixed = self.fused("MultiHeadAttention", query, key, value, num_heads=heads)
        mixed = self.dense(mixed, f"{name}.attention.output.dense")
        x = self.norm(mixed, asking, f"{name}.attention.output.LayerNorm")
        wide = self.op("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        return self.norm(self.dense(wide, f"{name}.output.dense"), x, f"{name}.output.LayerNorm")

    def first_token(self, x: str) -> str:
        return self.op("Gather", x, self.constant([0], np.int64), axis=1)


def convert(config_file: Path, weights_file: Path, target: Path) -> None:
    """Write a graph from texts' `words` to a vector per token, or for a reranker one logit.

    The vocabulary is most of the model, and goes beside it: see `token_table.py`.
    """
    graph = _Graph(load_file(weights_file), json.loads(config_file.read_text()))
    reranks = "classifier.out_proj.weight" in graph.weights
    x, layers = graph.embeddings(), graph.config["num_hidden_layers"]
    for number in range(layers):
        asking = graph.first_token(x) if reranks and number == layers - 1 else x
        x = graph.layer(asking, x, f"encoder.layer.{number}")
    if reranks:
        x = graph.op("Tanh", graph.dense(x, "classifier.dense"))
        x = graph.dense(x, "classifier.out_proj")
    token_table.write(target.parent, graph.weights["embeddings.word_embeddings.weight"])
    shape = ["texts", "tokens", graph.config["hidden_size"]]
    inputs = [helper.make_tensor_value_info("words", TensorProto.FLOAT16, shape)]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["texts", None, None])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    # Weights in a file of their own are not copied while they are loaded.
    onnx.save(model, target, save_as_external_data=True, location="weights.bin")
