"""Scoring one hand with a model."""

import numpy as np

from appliance.errors import ModelError
from appliance.reading.model import Model
from appliance.vision import annotate
from appliance.vision.hand import Hand
from appliance.vision.network import Network

CROP = (annotate.SIZE, annotate.SIZE, 3)
POSE = (21, 3)


class Classifier:
    """Feeds each of the network's inputs by its shape, so every kind of model runs through here."""

    def __init__(self, model: Model, threads: int = 1) -> None:
        self.model = model
        try:
            self._network = Network(model.network, threads)
        except (ValueError, RuntimeError) as error:
            raise ModelError(f"{model.name}: LiteRT cannot load it; copy or export it again") from error
        self._shapes = [tuple(details["shape"][1:].tolist()) for details in self._network.inputs]
        for shape in self._shapes:
            if shape not in (CROP, POSE):
                raise ModelError(f"{model.name}: it takes an input of shape {shape}; train it on {CROP} crops")
        classes = int(self._network.outputs[0]["shape"][-1])
        if classes != len(model.labels):
            raise ModelError(f"{model.name}: it has {classes} outputs but {len(model.labels)} labels")

    def score(self, pixels: np.ndarray, hand: Hand) -> dict[str, float]:
        """The probability of each label."""
        inputs = {POSE: hand.pose}
        if CROP in self._shapes:
            inputs[CROP] = annotate.annotate(pixels, hand, self.model.annotation) * np.float32(1 / 255)
        return self._run(inputs, 0)

    def score_pose(self, pose: np.ndarray) -> dict[str, float]:
        """The same from the landmark branch alone, for recordings that hold no pictures."""
        if POSE not in self._shapes:
            raise ModelError(f"{self.model.name}: it reads pictures only; give it photos or clips")
        return self._run({POSE: pose}, -1)

    def _run(self, inputs: dict[tuple[int, ...], np.ndarray], row: int) -> dict[str, float]:
        arrays = [inputs[shape] if shape in inputs else np.zeros(shape, np.float32) for shape in self._shapes]
        scores = self._network.run(*arrays)[0].reshape(-1, len(self.model.labels))[row]
        return dict(zip(self.model.labels, scores.tolist(), strict=True))
