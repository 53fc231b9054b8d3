"""The default model's last layer, which turns its embedding into scores. It needs no TensorFlow.

Its rows are each letter's logit, then each letter's logit from the landmarks alone, then the logit of
"not a letter". A teacher's own model is the same file with new weights here.
"""

import io
from dataclasses import dataclass

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from appliance.errors import ModelError
from appliance.reading.model import Model

SUMMARY = "embeddings.npz"
_DIRECTIONS = 96


def head_of(network: bytearray, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The layer's weights and biases, as views that write through to `network`."""
    flatbuffer = schema.Model.GetRootAs(network)
    graph, rows = flatbuffer.Subgraphs(0), 2 * len(model.labels) - 1
    for index in reversed(range(graph.OperatorsLength() if SUMMARY in model.attachments else 0)):
        tensors = [
            graph.Tensors(tensor) for tensor in graph.Operators(index).InputsAsNumpy()[1:] if tensor >= 0
        ]
        if [tensor.Shape(0) for tensor in tensors if tensor.ShapeLength()] == [rows, rows]:
            weights, biases = (flatbuffer.Buffers(t.Buffer()).DataAsNumpy().view(np.float32) for t in tensors)
            return weights.reshape(rows, -1), biases
    raise ModelError(f"{model.name}: only a model of the default kind can be adapted; use --from lsm or asl")


@dataclass(frozen=True)
class Summary:
    """Where the training hands lay in the embedding, as averages: enough to imagine others like them."""

    means: np.ndarray
    """A row for each label."""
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

    def imagine(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Embeddings of strangers, who stray further than the training hands, and toward other letters."""
        own, other = self.means[rng.integers(len(self.means), size=(2, count))]
        strayed = 1.3 * rng.normal(size=(count, len(self.spread))) @ self.spread
        return (own + rng.uniform(0, 0.45, (count, 1)) * (other - own) + strayed).clip(0).astype(np.float32)
