"""The default model's last layer, which turns its embedding into scores. It needs no TensorFlow.

Its rows are each letter's logit, then each letter's logit from the landmarks alone, then the logit of
"not a letter". A teacher's own model is the same file with a new layer here.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from appliance.errors import ModelError
from appliance.reading.model import Model
from training.packing import packed

SUMMARY = "embeddings.npz"
_DIRECTIONS = 96


def head_of(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The layer's weights and biases."""
    network = schema.ModelT.InitFromPackedBuf(model.network)
    layer = network.subgraphs[0].operators[_place_of_head(network, model)]
    tensors = (network.subgraphs[0].tensors[index] for index in layer.inputs[1:])
    weights, biases = (network.buffers[tensor.buffer].data.view(np.float32) for tensor in tensors)
    return weights.reshape(len(biases), -1).copy(), biases.copy()


def with_head(model: Model, weights: np.ndarray, biases: np.ndarray) -> bytes:
    """The network with that last layer, which may have rows for more or fewer letters."""
    network = schema.ModelT.InitFromPackedBuf(model.network)
    graph, at = network.subgraphs[0], _place_of_head(network, model)
    layer, count = graph.operators[at], len(biases) // 2
    for index, values in zip(layer.inputs[1:], (weights, biases), strict=True):
        graph.tensors[index].shape = list(values.shape)
        network.buffers[graph.tensors[index].buffer].data = _bytes(values.astype(np.float32))
    outdated = {int(layer.outputs[0])}
    for operator in graph.operators[at + 1 :]:
        if outdated.intersection(operator.inputs):
            outdated.update(map(int, operator.outputs))
            graph.operators.remove(operator)

    def tensor(shape: Sequence[int], values: np.ndarray | None = None) -> int:
        made, buffer = schema.TensorT(), schema.BufferT()
        made.shape, made.name, made.buffer = list(shape), f"head/{len(graph.tensors)}", len(network.buffers)
        if values is not None:
            buffer.data = _bytes(values)
            made.type = schema.TensorType.INT32 if values.dtype == np.int32 else schema.TensorType.FLOAT32
        network.buffers.append(buffer)
        graph.tensors.append(made)
        return len(graph.tensors) - 1

    def whole(*numbers: int) -> int:
        return tensor([len(numbers)], np.array(numbers, np.int32))

    def apply(name: str, inputs: Sequence[int], shape: Sequence[int], **options: float) -> int:
        code, operator = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = getattr(schema.BuiltinOperator, name.upper())
        operator.opcodeIndex, operator.inputs, operator.outputs = (
            len(network.operatorCodes),
            inputs,
            [tensor(shape)],
        )
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{name}Options")
            operator.builtinOptions = getattr(schema, f"{name}OptionsT")(**options)
        network.operatorCodes.append(code)
        graph.operators.append(operator)
        return operator.outputs[0]

    layer.outputs = [logits := tensor((1, len(biases)))]
    letters = apply("Slice", [logits, whole(0, 0), whole(1, 2 * count)], (1, 2 * count))
    letters = apply("Reshape", [letters, whole(1, 2, count)], (1, 2, count))
    letters = apply("Softmax", [letters], (1, 2, count), beta=1.0)
    gate = apply("Logistic", [apply("Slice", [logits, whole(0, 2 * count), whole(1, 1)], (1, 1))], (1, 1))
    ones = tensor((1, 2, 1), np.ones(2, np.float32))
    nothing = apply("Mul", [ones, gate], (1, 2, 1), fusedActivationFunction=0)
    something = apply("Sub", [ones, nothing], (1, 2, 1), fusedActivationFunction=0)
    letters = apply("Mul", [letters, something], (1, 2, count), fusedActivationFunction=0)
    graph.outputs = [
        apply("Concatenation", [letters, nothing], (1, 2, count + 1), axis=2),
        *graph.outputs[1:],
    ]
    return packed(network)


def _place_of_head(network: schema.ModelT, model: Model) -> int:
    graph, rows = network.subgraphs[0], 2 * len(model.labels) - 1
    for index, operator in reversed(list(enumerate(graph.operators if SUMMARY in model.attachments else ()))):
        shapes = [graph.tensors[tensor].shape for tensor in operator.inputs[1:] if tensor >= 0]
        if [shape[0] for shape in shapes if shape is not None and len(shape)] == [rows, rows]:
            return index
    raise ModelError(f"{model.name}: only a model of the default kind can be adapted; use --from lsm or asl")


def _bytes(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values).reshape(-1).view(np.uint8)


@dataclass(frozen=True)
class Summary:
    """Where the training hands lay in the embedding, as averages: enough to imagine others like them."""

    means: np.ndarray
    """A row for each label, and for each form that it has been adapted to."""
    spread: np.ndarray
    """The main directions in which hands stray from their label's mean, each a deviation long."""

    @classmethod
    def of(cls, embeddings: np.ndarray, classes: np.ndarray) -> "Summary":
        _, members = np.unique(classes, return_inverse=True)
        means = np.array([embeddings[members == member].mean(axis=0) for member in range(members.max() + 1)])
        _, sizes, directions = np.linalg.svd(embeddings - means[members], full_matrices=False)
        return cls(means, (sizes[:, None] * directions)[:_DIRECTIONS] / len(embeddings) ** 0.5)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Summary":
        with np.load(io.BytesIO(content)) as file:
            return cls(file["means"].astype(np.float32), file["spread"].astype(np.float32))

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez(content, means=self.means.astype(np.float16), spread=self.spread.astype(np.float16))
        return content.getvalue()

    def imagine(self, rng: np.random.Generator, count: int, like: np.ndarray | None = None) -> np.ndarray:
        """Embeddings of strangers, who stray further than the training hands, and toward other letters.

        They make each of the labels; or else whatever is made in the embeddings that they are `like`.
        """
        own, other = (rng.choice(rows, count) for rows in (self.means if like is None else like, self.means))
        strayed = 1.3 * rng.normal(size=(count, len(self.spread))) @ self.spread
        toward = rng.uniform(0, 0.45 if like is None else 0.3, (count, 1))
        return (own + toward * (other - own) + strayed).clip(0).astype(np.float32)
