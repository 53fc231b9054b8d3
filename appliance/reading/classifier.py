"""Scoring one hand with a model."""

import functools

import numpy as np

from appliance.errors import ModelError
from appliance.reading.model import FIRST_TRACKER, Model
from appliance.reading.pruning import branch_of
from appliance.translation import _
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
            raise ModelError(
                _("{name}: LiteRT cannot load it; copy or export it again", name=model.name)
            ) from error
        shapes = [tuple(details["shape"][1:].tolist()) for details in self._network.inputs]
        self.inputs = _input_names(model, shapes)
        if "features" in self.inputs and model.tracker != FIRST_TRACKER:
            raise ModelError(
                _(
                    "{name}: it needs the tracker {tracker}; upgrade Fingerspell",
                    name=model.name,
                    tracker=model.tracker,
                )
            )
        classes = int(self._network.outputs[0]["shape"][-1])
        if classes != len(model.labels):
            raise ModelError(
                _(
                    "{name}: it has {outputs} outputs but {labels} labels",
                    name=model.name,
                    outputs=classes,
                    labels=len(model.labels),
                )
            )

    def score(self, pixels: np.ndarray, hand: Hand) -> dict[str, float]:
        """The probability of each label."""
        return self._scores(self.outputs(pixels, hand), 0)

    def score_pose(self, pose: np.ndarray) -> dict[str, float]:
        """The same from the landmark branch alone, for recordings that hold no pictures."""
        if "pose" not in self.inputs:
            raise ModelError(
                _("{name}: it reads pictures only; give it photos or clips", name=self.model.name)
            )
        network, blanks = self._landmark_branch
        return self._scores(network.run(pose, *blanks), -1)

    def prepare_for_poses(self) -> None:
        """Load what `score_pose` needs now, and not in the middle of a letter."""
        if "pose" in self.inputs:
            self._landmark_branch  # noqa: B018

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
    def _landmark_branch(self) -> tuple[Network, list[np.ndarray]]:
        """The network without what it does to pictures, and zeros in place of what that work gives."""
        network = self._network
        if self.inputs != ("pose",):
            network = Network(branch_of(self.model.network, self.inputs.index("pose")))
        return network, [np.zeros(details["shape"][1:], np.float32) for details in network.inputs[1:]]

    @functools.cached_property
    def _landmarker(self) -> Landmarker:
        return Landmarker()

    def _scores(self, outputs: list[np.ndarray], row: int) -> dict[str, float]:
        scores = outputs[0].reshape(-1, len(self.model.labels))[row]
        return dict(zip(self.model.labels, scores.tolist(), strict=True))


def _input_names(model: Model, shapes: list[tuple[int, ...]]) -> tuple[str, ...]:
    if model.inputs:
        if shapes != [_SHAPES[name] for name in model.inputs]:
            raise ModelError(
                _(
                    "{name}: its network does not take the inputs that it names; train it again",
                    name=model.name,
                )
            )
        return model.inputs
    names = {shape: name for name, shape in _SHAPES.items()}
    for shape in shapes:
        if shape not in names:
            raise ModelError(
                _(
                    "{name}: it takes an input of shape {shape}; train it on {crop} crops",
                    name=model.name,
                    shape=shape,
                    crop=CROP,
                )
            )
    return tuple(names[shape] for shape in shapes)
