"""Scoring one hand with a model."""

import functools

import numpy as np

from appliance.errors import ModelError
from appliance.reading.model import Model
from appliance.vision import annotate
from appliance.vision.hand import Hand
from appliance.vision.landmarks import FEATURES, Landmarker
from appliance.vision.network import Network
from appliance.vision.region import Region

CROP = (annotate.SIZE, annotate.SIZE, 3)
POSE = (21, 3)
_SHAPES = {"crop": CROP, "pose": POSE, "features": FEATURES}


class Classifier:
    """Feeds the network the inputs that its model names, so every kind of model runs through here."""

    def __init__(self, model: Model, threads: int = 1) -> None:
        self.model = model
        try:
            self._network = Network(model.network, threads)
        except (ValueError, RuntimeError) as error:
            raise ModelError(f"{model.name}: LiteRT cannot load it; copy or export it again") from error
        self._shapes = [tuple(details["shape"][1:].tolist()) for details in self._network.inputs]
        self.inputs = _input_names(model, self._shapes)
        classes = int(self._network.outputs[0]["shape"][-1])
        if classes != len(model.labels):
            raise ModelError(f"{model.name}: it has {classes} outputs but {len(model.labels)} labels")

    def score(self, pixels: np.ndarray, hand: Hand) -> dict[str, float]:
        """The probability of each label."""
        return self._scores(self.outputs(pixels, hand), 0)

    def score_pose(self, pose: np.ndarray) -> dict[str, float]:
        """The same from the landmark branch alone, for recordings that hold no pictures."""
        if "pose" not in self.inputs:
            raise ModelError(f"{self.model.name}: it reads pictures only; give it photos or clips")
        inputs = [pose if shape == POSE else np.zeros(shape, np.float32) for shape in self._shapes]
        return self._scores(self._network.run(*inputs), -1)

    def outputs(self, pixels: np.ndarray, hand: Hand) -> list[np.ndarray]:
        """All that the network gives out: the scores first, then whatever training keeps for itself."""
        return self._network.run(*(self._input(name, pixels, hand) for name in self.inputs))

    def _input(self, name: str, pixels: np.ndarray, hand: Hand) -> np.ndarray:
        if name == "pose":
            return hand.pose
        if name == "crop":
            return annotate.annotate(pixels, hand, self.model.annotation)
        if hand.features is None:  # the hand comes from another tracker
            hand = self._landmarker.locate(pixels, Region.of_landmarks(hand.points)).hand
        assert hand.features is not None
        return hand.features

    @functools.cached_property
    def _landmarker(self) -> Landmarker:
        return Landmarker()

    def _scores(self, outputs: list[np.ndarray], row: int) -> dict[str, float]:
        scores = outputs[0].reshape(-1, len(self.model.labels))[row]
        return dict(zip(self.model.labels, scores.tolist(), strict=True))


def _input_names(model: Model, shapes: list[tuple[int, ...]]) -> tuple[str, ...]:
    if model.inputs:
        if shapes != [_SHAPES[name] for name in model.inputs]:
            raise ModelError(f"{model.name}: its network does not take {', '.join(model.inputs)}, as it says")
        return model.inputs
    names = {shape: name for name, shape in _SHAPES.items()}
    for shape in shapes:
        if shape not in names:
            raise ModelError(f"{model.name}: it takes an input of shape {shape}; train it on {CROP} crops")
    return tuple(names[shape] for shape in shapes)
