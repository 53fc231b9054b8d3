"""The follower's job: to answer as the full landmark network does, from half the pixels."""

from typing import Any

import numpy as np

from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER, Network
from tools.tracker.cuts import cut_of_hand
from tools.tracker.graph import ops, read_layers
from tools.tracker.material import Material
from tools.tracker.teaching import Job, Lesson

KEPT = 1.0  # of each block's live channels. With 0.6 it is a third faster, but misreads strangers more
FROZEN = 12


def job(material: Material, start: bytes) -> Job:
    """The teacher sees the same region, so no label is needed."""
    teacher = Network((NETWORKS_FOLDER / landmarks.FLOAT_NETWORK).read_bytes())

    def lesson(rng: np.random.Generator) -> Lesson:
        picture, region = cut_of_hand(material, rng)
        small, large = (
            landmarks.network_input(picture, region, relight=True, size=size)
            for size in (landmarks.FOLLOWER_SIZE, landmarks.SIZE)
        )
        return small, np.concatenate(teacher.run(large[..., ::-1])[:3])

    return Job(*read_layers(start), lesson, mirrored, loss, FROZEN)


def mirrored(answer: np.ndarray) -> np.ndarray:
    answer = answer.copy()
    answer[:63:3], answer[-1] = landmarks.SIZE - answer[:63:3], 1 - answer[-1]
    return answer


def loss(answers: list[Any], taught: Any) -> Any:
    """Of the shape, the place, the handedness and the presence. Lengths are in the teacher's pixels."""
    points, presence, right = ops.split(taught, [63, 64], axis=1)
    seen = ops.where(presence > landmarks.PRESENT, presence**2, 0)[:, 0]
    error = ops.reshape(answers[0] - points, (-1, 21, 3))
    shift = ops.mean(error, axis=1, keepdims=True)
    shape, place = (ops.mean(ops.abs(each), axis=(1, 2)) for each in (error - shift, shift))
    there, side = ops.binary_crossentropy(presence, answers[1]), ops.binary_crossentropy(right, answers[2])
    return ops.mean(seen * (shape + 0.3 * place + side[:, 0]) + 3 * there[:, 0])
