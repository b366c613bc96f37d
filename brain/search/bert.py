"""A BERT encoder as an ONNX graph, built from safetensors.

The hub cannot be counted on for ONNX files, and PyTorch would add gigabytes to the install.
"""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


class _Graph:
    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self.weights = {
            re.sub(r"^(?:bert|roberta)\.", "", name): value for name, value in weights.items()
        }
        self.config = config
        self.reranks = "classifier.out_proj.weight" in weights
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

    def dense(self, x: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        eight_bits = self.reranks and name.startswith("encoder.")
        product = (
            self.coarse(x, weight) if eight_bits else self.op("MatMul", x, self.constant(weight))
        )
        return self.op("Add", product, self.constant(self.weights[f"{name}.bias"]))

    def coarse(self, x: str, weight: Any) -> str:
        """A product in integers, which is quicker. Seven bits, as older processors overflow."""
        scale = np.abs(weight).max(axis=0) / 63 + 1e-12
        whole = self.constant(np.round(weight / scale), np.int8)
        return self.op(
            "DynamicQuantizeMatMul", x, whole, self.constant(scale), domain="com.microsoft"
        )

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.constant(self.weights[f"{name}.{p}"]) for p in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=self.config["layer_norm_eps"])

    def embeddings(self) -> str:
        # The vocabulary is most of the model. Half precision halves it at no measurable cost.
        table = self.constant(self.weights["embeddings.word_embeddings.weight"], np.float16)
        words = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        first = 2 * (self.config["model_type"] == "xlm-roberta")  # where its positions start
        offsets = (
            self.weights["embeddings.position_embeddings.weight"][first:]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        length = self.op("Shape", "ids", start=1)
        places = self.op("Slice", self.constant(offsets), self.constant([0], np.int64), length)
        return self.norm(self.op("Add", words, places), "embeddings.LayerNorm")

    def attention(self, x: str, penalty: str, name: str) -> str:
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        split = self.constant([0, 0, heads, width // heads], np.int64)

        def project(part: str, order: list[int]) -> str:
            projected = self.op("Reshape", self.dense(x, f"{name}.self.{part}"), split)
            return self.op("Transpose", projected, perm=order)

        scores = self.op("MatMul", project("query", [0, 2, 1, 3]), project("key", [0, 2, 3, 1]))
        scores = self.op("Div", scores, self.constant(math.sqrt(width // heads)))
        shares = self.op("Softmax", self.op("Add", scores, penalty), axis=-1)
        mixed = self.op("MatMul", shares, project("value", [0, 2, 1, 3]))
        mixed = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        joined = self.op("Reshape", mixed, self.constant([0, 0, width], np.int64))
        output = self.op("Add", self.dense(joined, f"{name}.output.dense"), x)
        return self.norm(output, f"{name}.output.LayerNorm")

    def layer(self, x: str, penalty: str, name: str) -> str:
        x = self.attention(x, penalty, f"{name}.attention")
        wide = self.op("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        output = self.op("Add", self.dense(wide, f"{name}.output.dense"), x)
        return self.norm(output, f"{name}.output.LayerNorm")


def convert(config_file: Path, weights_file: Path, target: Path) -> None:
    """Write a graph from `ids` and `mask` to one vector per token, or for a reranker one logit."""
    graph = _Graph(load_file(weights_file), json.loads(config_file.read_text()))
    padding = graph.op("Sub", graph.constant(1), "mask")
    penalty = graph.op("Mul", padding, graph.constant(-1e9))
    penalty = graph.op("Unsqueeze", penalty, graph.constant([1, 2], np.int64))
    x = graph.embeddings()
    for number in range(graph.config["num_hidden_layers"]):
        x = graph.layer(x, penalty, f"encoder.layer.{number}")
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, ["batch", "tokens"]),
        helper.make_tensor_value_info("mask", TensorProto.FLOAT, ["batch", "tokens"]),
    ]
    shape: list[str | int] = ["batch", "tokens", "width"]
    if graph.reranks:
        start = graph.op("Gather", x, graph.constant(0, np.int64), axis=1)
        x = graph.dense(
            graph.op("Tanh", graph.dense(start, "classifier.dense")), "classifier.out_proj"
        )
        shape = ["batch", 1]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, shape)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    # Weights in a file of their own are mapped into memory, and so shared between processes.
    onnx.save(model, target, save_as_external_data=True, location="weights.bin")
