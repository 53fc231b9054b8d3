"""Joining the trained branches into one network for one alphabet."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from appliance.reading.classifier import CROP
from appliance.sighting import NOTHING
from appliance.vision.network import Network
from training.backend import taking_bytes, tf, to_tflite
from training.examples.curriculum import Curriculum
from training.examples.example import Example
from training.examples.inputs import Sampler
from training.networks.branches import fold_normalization
from training.networks.head import Summary
from training.networks.joined import BRANCHES, GATE

# Chosen on the tuning signers.
LANDMARKS_ALONE = 1.3  # over 1, to undo the doubt that smoothed labels teach
LANDMARKS_VOTE = 1.1
CROP_VOTE = 0.3
GATE_OFFSET = -2.0  # strangers' letters look odder than those that the gate learned from
THRESHOLD = 0.8

# Only the convolutions are int8. The rest costs little, and landmarks need their precision.
_FLOAT_OPERATORS = (
    *(
        "FULLY_CONNECTED",
        "BATCH_MATMUL",
        "ADD",
        "SUB",
        "MUL",
        "DIV",
        "SUM",
        "SQRT",
        "RSQRT",
        "SQUARE",
        "MEAN",
    ),
    *(
        "TRANSPOSE",
        "RESHAPE",
        "CONCATENATION",
        "PACK",
        "SLICE",
        "STRIDED_SLICE",
        "SOFTMAX",
        "LOGISTIC",
        "LOG",
    ),
)


def export(
    trained: Mapping[str, Any], curriculum: Curriculum, alphabet: str, examples: Sequence[Example]
) -> tuple[bytes, Summary]:
    """The network, and the summary that lets it be adapted later.

    It takes an input for each branch. It gives the scores as two rows, from all branches and from the
    landmarks alone, with NOTHING last; and then its embedding.
    """
    names = [name for name in BRANCHES if name in trained]
    bodies = {name: fold_normalization(branch) for name, branch in trained.items()}
    weights, biases = _head(trained, curriculum, alphabet)
    count = len(curriculum.labels[alphabet])

    def network(*given: Any) -> list[Any]:
        fed = dict(zip(names, given, strict=True)) | {GATE: given[0]}
        embedding = tf.concat([body(fed[name], training=False) for name, body in bodies.items()], axis=1)
        logits = tf.nn.bias_add(embedding @ weights, biases)
        nothing = tf.sigmoid(tf.slice(logits, (0, 2 * count), (1, 1)))
        letters = tf.nn.softmax(tf.reshape(tf.slice(logits, (0, 0), (1, 2 * count)), (2, count)))
        scores = tf.concat([letters * (1 - nothing), nothing * tf.ones((2, 1))], axis=1)
        return [tf.reshape(scores, (1, 2, count + 1)), embedding]

    labelled = {
        example: label
        for example in examples
        if example.picture is not None or len(names) == 1
        if (
            label := NOTHING
            if curriculum.is_no_letter(example, alphabet)
            else curriculum.letter(example, alphabet)
        )
    }
    sampler, rng = Sampler(list(labelled)), np.random.default_rng(0)

    def sample(size: int) -> tuple[np.ndarray, list[list[np.ndarray]]]:
        drawn = sampler.draw(rng, size)
        columns = [BRANCHES[name].varied(sampler, rng, drawn)[:, None] for name in names]
        return drawn, [list(row) for row in zip(*columns, strict=True)]

    shapes = [trained[name].input_shape[1:] for name in names]
    content = to_tflite(
        network, shapes, sample(200)[1] if len(names) > 1 else None, keep_float=_FLOAT_OPERATORS
    )
    content = taking_bytes(content, CROP)
    exported = Network(content)
    classes, embeddings = [], []
    for _ in range(min(20, 1 + len(labelled) // 100)):
        drawn, rows = sample(200)
        classes += [labelled[sampler.examples[index]] for index in drawn]
        embeddings += [exported.run(*(part[0] for part in row))[1] for row in rows]
    return content, Summary.of(np.array(embeddings), np.array(classes))


def _head(trained: Mapping[str, Any], curriculum: Curriculum, alphabet: str) -> tuple[np.ndarray, np.ndarray]:
    """One dense layer in place of the branches' own last layers, laid out as `head` describes."""
    columns = curriculum.columns(alphabet)
    pick = np.eye(sum(curriculum.sizes))[:, columns]
    vote = LANDMARKS_VOTE if "crop" in trained else LANDMARKS_ALONE
    # For each branch, the matrix from its own outputs to the head's.
    mixes = {
        "landmarks": np.hstack([vote * pick, LANDMARKS_ALONE * pick, 0 * pick[:, :1]]),
        "crop": CROP_VOTE * np.hstack([pick, 0 * pick, 0 * pick[:, :1]]),
    }
    mixes[GATE] = np.zeros((2 * len(curriculum.labels), mixes["landmarks"].shape[1]))
    pair = 2 * list(curriculum.labels).index(alphabet)
    mixes[GATE][pair : pair + 2, -1] = -1, 1
    kernels, biases = zip(*(branch.layers[-1].get_weights() for branch in trained.values()), strict=True)
    mix = np.vstack([mixes[name] for name in trained])
    bias = np.concatenate(biases) @ mix
    bias[-1] += GATE_OFFSET
    return (block_diag(*kernels) @ mix).astype(np.float32), bias.astype(np.float32)
