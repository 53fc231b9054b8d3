"""Taking inner channels out of a network's blocks, and making up for them with those that stay."""

from collections.abc import Sequence

import numpy as np

from tools.tracker.graph import OPS, Layer, run

DEAD_SPREAD = 0.002  # a tenth of one int8 step of a channel that is clipped at 6
CHANNEL_MULTIPLE = 16  # XNNPACK works on this many at once


def thin(layers: list[Layer], cuts: Sequence[np.ndarray], kept: float) -> None:
    """`kept` is a share of the channels in each block that any of the cuts moves."""
    for place in (place for place, layer in enumerate(layers) if layer.kind == OPS.DEPTHWISE_CONV_2D):
        spatial, after = layers[place : place + 2]
        (widening,) = (layer for layer in layers if [layer.output] == spatial.inputs)
        source = after.output if after.kind == OPS.MEAN else spatial.output
        readers = [layer for layer in layers if layer.inputs == [source]]
        mean, covariance = _moments(layers[: place + 2], source, cuts)
        weights = np.concatenate([reader.kernel.reshape(-1, len(mean)) for reader in readers])
        live = np.count_nonzero(covariance.diagonal() > DEAD_SPREAD**2)
        count = min(int(np.ceil(kept * live / CHANNEL_MULTIPLE)) * CHANNEL_MULTIPLE, len(mean))
        best = _most_telling(covariance, weights, count)
        stand_ins = np.linalg.solve(covariance[np.ix_(best, best)], covariance[best]).T
        widening.kernel, widening.bias = widening.kernel[best], widening.bias[best]
        spatial.kernel, spatial.bias = spatial.kernel[..., best], spatial.bias[best]
        for reader in readers:
            reader.bias = np.float32(reader.bias + (reader.kernel @ (mean - stand_ins @ mean[best])).ravel())
            reader.kernel = np.float32(reader.kernel @ stand_ins)


def _moments(layers: list[Layer], tensor: int, cuts: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The mean of its channels, and their covariance with a little noise, which keeps it invertible."""
    batches = (np.concatenate(cuts[start : start + 32]) for start in range(0, len(cuts), 32))
    values = (np.asarray(run(layers, batch)[tensor]) for batch in batches)
    rows = np.concatenate(
        [value.reshape(-1, value.shape[-1])[:: 1 + value[0].size // 50_000] for value in values]
    )
    return rows.mean(axis=0), np.cov(rows.T) + np.eye(rows.shape[1]) * DEAD_SPREAD**2 / 2


def _most_telling(covariance: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """One by one, the channel that tells most of what is still unknown about the next layer's output."""
    unknown, kept = covariance.copy(), list[int]()
    shared = weights @ unknown
    for _ in range(count):
        told = np.square(shared).sum(axis=0) / (unknown.diagonal() + 1e-3)
        told[kept] = -1
        kept.append(best := int(told.argmax()))
        share = unknown[best] / unknown[best, best]
        shared -= np.outer(shared[:, best], share)
        unknown -= np.outer(unknown[:, best], share)
    return sorted(kept)
