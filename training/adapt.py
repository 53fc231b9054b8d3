"""A teacher's own model: a shipped one whose last layer has also learned a few recordings."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.sighting import NOTHING
from training.examples.curriculum import chances
from training.examples.example import Example
from training.networks.head import SUMMARY, Summary, head_of, with_head

# Set by judgement, and checked on the tuning signers.
REHEARSAL = 3.0  # how much keeping the old answers counts, against learning the recordings
STIFFNESS = 0.02
NOVELTY = 6.0  # how much strangers making new forms would count, if every letter had one
GATE_MARGIN = 5.0  # in logits: how clearly those strangers must pass the gate
READ_ALREADY = 0.5  # the mean score at which the recordings of a letter are in a form that the model knows
_IMAGINED = 8000
_DOUBT = 0.02  # the share of a recording's target that stays with the old answer, so none is fitted for ever


class _Group(NamedTuple):
    """Hands to fit: the scores wanted for each, and how much each counts."""

    embeddings: np.ndarray
    wanted: np.ndarray
    shares: np.ndarray
    gate_margin: float = 0.0


def adapt(
    base: Model, examples: Sequence[Example], labels: Sequence[str], replaced: Collection[str], seed: int
) -> tuple[Model, dict[str, str]]:
    """Learn the examples, while answering as before on strangers imagined from the model's own summary.

    `labels` are the new model's, with NOTHING last. Those `replaced` lose their old forms.
    Also returns the label that each old label's handshape now has.
    """
    rng, summary = np.random.default_rng(seed), Summary.from_bytes(base.attachments[SUMMARY])
    weights, biases = head_of(base)
    recorded, made, shares = _embedded(base, examples, weights.shape[1])
    old = _scores(recorded @ weights.T + biases)[:, 0]
    readings = {label: old[made == label].mean(axis=0) for label in labels if label in made}
    heirs = _heirs(base.labels, labels, replaced, readings)
    inherit = np.array(
        [[heirs[old_label] == label for label in labels] for old_label in base.labels], np.float32
    )

    strangers = summary.imagine(rng, _IMAGINED)
    wanted = _scores(np.vstack([recorded, strangers]) @ weights.T + biases) @ inherit
    exactly = np.eye(len(labels), dtype=np.float32)
    truth = exactly[[labels.index(label) for label in made]]
    wanted[: len(made)] = _DOUBT * wanted[: len(made)] + (1 - _DOUBT) * truth[:, None]
    groups = [
        _Group(recorded, wanted[: len(made)], shares),
        _Group(strangers, wanted[len(made) :], np.full(_IMAGINED, REHEARSAL / _IMAGINED)),
    ]
    novel = [
        label
        for label, reading in readings.items()
        if label != NOTHING and (reading @ inherit)[labels.index(label)] < READ_ALREADY
    ]
    gates, no_letter = ~weights[:-1].any(axis=0), summary.means[(summary.means @ weights[-1]).argmax()]
    for label in novel:
        like = summary.imagine(rng, count := _IMAGINED // len(labels), like=recorded[made == label])
        # The gate may take this form for no letter, and a stranger's version of it more surely still.
        like[:, gates] += rng.random((count, 1)) * (no_letter - like)[:, gates]
        scores = np.tile(exactly[labels.index(label)], (count, 2, 1))
        groups.append(_Group(like, scores, np.full(count, NOVELTY / _IMAGINED), GATE_MARGIN))

    rows = _first_rows(base.labels, labels, heirs, readings)
    free = _free_weights(weights, len(labels) - 1)
    weights, biases = _fitted(rows @ weights, rows @ biases, free, groups)
    means = np.vstack([summary.means, *(recorded[made == label].mean(axis=0) for label in novel)])
    attachments = {**base.attachments, SUMMARY: dataclasses.replace(summary, means=means).to_bytes()}
    network, inputs = with_head(base, weights, biases), Classifier(base).inputs
    changes: dict[str, Any] = {
        "network": network,
        "labels": tuple(labels),
        "attachments": attachments,
        "inputs": inputs,
    }
    return dataclasses.replace(base, own_alphabet=None, **changes), heirs


def _embedded(
    base: Model, examples: Sequence[Example], width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each reading of each example: its embedding, its label, and how much it counts."""
    classifier = Classifier(base)
    seen = [
        (classifier.outputs(example.picture, hand)[1], example.label, chance / len(example.hands))
        for example, chance in zip(examples, chances(examples) if examples else (), strict=True)
        for hand in example.hands
        if example.picture is not None
    ]
    embeddings, labels, shares = ([row[column] for row in seen] for column in range(3))
    return np.array(embeddings, np.float32).reshape(-1, width), np.array(labels, str), np.array(shares)


def _scores(logits: np.ndarray) -> np.ndarray:
    """Hands × 2 × labels: from all the branches, and from the landmarks alone."""
    nothing = np.repeat(expit(logits[:, None, -1:]), 2, axis=1)
    return np.concatenate(
        [softmax(logits[:, :-1].reshape(len(logits), 2, logits.shape[1] // 2), 2) * (1 - nothing), nothing], 2
    )


def _heirs(
    old: Sequence[str], labels: Sequence[str], replaced: Collection[str], readings: Mapping[str, np.ndarray]
) -> dict[str, str]:
    """A handshape that loses its letter goes to the one that was recorded with it, or is no letter."""
    heirs = {}
    for column, label in enumerate(old):
        claims = {
            name: reading[column] for name, reading in readings.items() if reading[column] >= READ_ALREADY
        }
        kept = label == NOTHING or (label in labels and label not in replaced)
        heirs[label] = label if kept else max(claims, key=claims.__getitem__, default=NOTHING)
    return heirs


def _first_rows(
    old: Sequence[str], labels: Sequence[str], heirs: Mapping[str, str], readings: Mapping[str, np.ndarray]
) -> np.ndarray:
    """The new layer's rows as mixes of the old: a letter's own, or those that its recordings were read as."""
    mixes = np.zeros((len(labels) - 1, len(old) - 1))
    for mix, label in zip(mixes, labels, strict=False):
        mix += [heirs[old_label] == label for old_label in old[:-1]]
        mix += 0 if mix.any() else readings[label][:-1] + 1e-9
    mixes /= mixes.sum(axis=1, keepdims=True)
    rows = np.pad(np.kron(np.eye(2), mixes), (0, 1))
    rows[-1, -1] = 1
    return rows.astype(np.float32)


def _free_weights(weights: np.ndarray, count: int) -> np.ndarray:
    """Which weights may change. The scores from the landmarks alone must not come to depend on a picture."""
    free = np.ones((2 * count + 1, weights.shape[1]), np.float32)
    free[count:] = weights[len(weights) // 2 :].any(axis=0)
    return free


def _fitted(
    weights: np.ndarray, biases: np.ndarray, free: np.ndarray, groups: Sequence[_Group]
) -> tuple[np.ndarray, np.ndarray]:
    embeddings = np.concatenate([group.embeddings for group in groups])
    wanted = np.concatenate([group.wanted for group in groups])
    shares = np.concatenate([group.shares for group in groups])[:, None]
    first = embeddings @ weights.T + biases
    first[:, -1] += np.concatenate([np.full(len(group.shares), group.gate_margin) for group in groups])
    centre = embeddings.mean(axis=0)
    centred = np.hstack([embeddings - centre, np.ones((len(embeddings), 1), np.float32)])
    free = np.hstack([free, np.ones((len(free), 1), np.float32)])
    letters, nothing = wanted[..., :-1], wanted[:, 0, -1:]

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = first + centred @ change.reshape(free.shape).T.astype(np.float32)
        logs, gate = log_softmax(logits[:, :-1].reshape(letters.shape), axis=2), logits[:, -1:]
        losses = -(letters * logs).sum(axis=(1, 2))[:, None] + np.logaddexp(0, gate) - nothing * gate
        slopes = (letters.sum(axis=2, keepdims=True) * np.exp(logs) - letters).reshape(len(logits), -1)
        gradient = (shares * np.hstack([slopes, expit(gate) - nothing])).T.astype(np.float32) @ centred
        cost = (shares * losses).sum() + STIFFNESS * change @ change / 2
        return cost, (gradient * free).ravel() + STIFFNESS * change

    found = minimize(loss, np.zeros(free.size), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    change = found.x.reshape(free.shape)
    return weights + change[:, :-1], biases + change[:, -1] - change[:, :-1] @ centre
