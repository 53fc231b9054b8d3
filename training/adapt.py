"""A teacher's own model: a shipped one whose last layer has also learned a few recordings."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from training.curriculum import chances
from training.examples.example import Example
from training.networks.head import SUMMARY, Summary, head_of

# Set by judgement, and checked on the tuning signers.
REHEARSAL = 3.0  # how much keeping the old answers counts, against learning the recordings
STIFFNESS = 0.02
_IMAGINED = 8000
_DOUBT = 0.02  # the share of a recording's target that stays with the old answer, so none is fitted for ever


def adapt(base: Model, examples: Sequence[Example], seed: int) -> Model:
    """Learn the examples, while answering as before on strangers imagined from the model's own summary."""
    network = bytearray(base.network)
    weights, biases = head_of(network, base)
    rows = np.r_[: len(base.labels) - 1, -1]  # the letters, and "not a letter"
    classifier = Classifier(base)
    seen = [
        (
            classifier.outputs(example.picture, hand)[1],
            base.labels.index(example.label),
            chance / len(example.hands),
        )
        for example, chance in zip(examples, chances(examples), strict=True)
        for hand in example.hands
        if example.picture is not None
    ]
    recorded, labels, shares = (np.array(column) for column in zip(*seen, strict=True))
    imagined = Summary.from_bytes(base.attachments[SUMMARY]).imagine(np.random.default_rng(seed), _IMAGINED)
    embeddings = np.vstack([recorded, imagined])
    shares = np.append(shares, np.full(_IMAGINED, REHEARSAL / _IMAGINED))[:, None]

    old = embeddings @ weights[rows].T + biases[rows]
    nothing = expit(old[:, -1:])
    wanted = np.hstack([softmax(old[:, :-1], axis=1) * (1 - nothing), nothing])
    wanted[: len(labels)] = _DOUBT * wanted[: len(labels)] + (1 - _DOUBT) * np.eye(len(rows))[labels]
    centre = imagined.mean(axis=0)
    centred = embeddings - centre

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = old + centred @ change.reshape(len(rows), -1).T.astype(np.float32)
        letters, gate, a_letter = log_softmax(logits[:, :-1], axis=1), logits[:, -1:], 1 - wanted[:, -1:]
        losses = np.hstack([-wanted[:, :-1] * letters, np.logaddexp(0, gate) - wanted[:, -1:] * gate])
        slopes = np.hstack([a_letter * np.exp(letters), expit(gate)]) - wanted
        gradient = (shares * slopes).T.astype(np.float32) @ centred
        return (
            shares * losses
        ).sum() + STIFFNESS * change @ change / 2, gradient.ravel() + STIFFNESS * change

    found = minimize(
        loss, np.zeros(weights[rows].size), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    )
    change = found.x.reshape(len(rows), -1)
    weights[rows] += change
    biases[rows] -= change @ centre
    return dataclasses.replace(base, network=bytes(network))
