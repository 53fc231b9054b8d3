"""The default recipe: two branches that vote on the letter, and one that asks whether it is one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from training.backend import start_afresh
from training.examples import inputs
from training.examples.curriculum import Curriculum, chances
from training.examples.example import Example
from training.examples.non_letters import LetterOrNot
from training.networks import branches
from training.networks.fitting import Batch, Course, History, annealed, fit

GATE = "gate"
EPOCHS = 30
SMOOTHING = 0.08  # some labels are wrong, and no branch should be able to overrule the others alone


@dataclass(frozen=True)
class Branch:
    input: str
    """As a model file names it."""
    build: Callable[[int], Any]
    plain: Callable[[Example], np.ndarray]
    varied: Callable[[inputs.Sampler, np.random.Generator, np.ndarray], np.ndarray]
    batch: int
    passes: float
    """How many times an epoch draws each example, on average."""
    least_steps: int
    """In an epoch, so that a small data set still gets enough of them."""
    rate: float


BRANCHES = {
    "landmarks": Branch(
        "pose", branches.landmark_branch, inputs.pose, inputs.Sampler.poses, 256, 3.5, 40, 3e-3
    ),
    "crop": Branch("crop", branches.crop_branch, inputs.crop, inputs.Sampler.crops, 32, 0.2, 8, 3e-3),
}
GESTURE_WEIGHT = 0.15  # SPACE and DELETE are rare, and must not take a doubtful letter
GATE_PASSES = 1.5
NEAR_EMPHASIS = 4  # how much oftener the crop branch is shown the letters that have near ones


@dataclass
class Trainer:
    curriculum: Curriculum
    training: Sequence[Example]
    validation: Sequence[Example]
    epochs: int
    seed: int
    folder: Path

    def letter_branch(self, name: str) -> tuple[Any, History]:
        branch = BRANCHES[name]
        examples, held = (self._teaching(group, name) for group in (self.training, self.validation))
        targets = self.curriculum.targets(examples)
        drawing = chances(examples)
        # Otherwise a letter that two alphabets share would be thought twice as likely as the others.
        masses = drawing @ targets
        targets *= (masses.mean() / np.maximum(masses, 1e-9)).clip(0.5, 2).astype(np.float32)
        targets[:, self.curriculum.gestures] *= GESTURE_WEIGHT
        if name == "crop":
            drawing *= np.where(targets @ self.curriculum.has_near > 0, NEAR_EMPHASIS, 1)
        sampler = inputs.Sampler(examples, drawing / drawing.sum())
        steps = max(branch.least_steps, round(branch.passes * len(examples) / branch.batch))

        def batches(rng: np.random.Generator) -> Iterator[Batch]:
            for drawn in sampler.draw(rng, steps, branch.batch):
                yield branch.varied(sampler, rng, drawn), targets[drawn]

        validation = plain_batches(held, branch.plain, self.curriculum.targets)
        course = Course(name, self.epochs, steps, batches, validation, self.curriculum.sizes, SMOOTHING)
        return self._fit(branch, course)

    def gate(self) -> tuple[Any, History]:
        """The branch that tells a letter from any other gesture, by its landmarks."""
        branch = BRANCHES["landmarks"]
        source = LetterOrNot(self.training, self.curriculum)
        steps = max(branch.least_steps, round(GATE_PASSES * len(self.training) / branch.batch))

        def batches(rng: np.random.Generator) -> Iterator[Batch]:
            poses, targets = source.epoch(rng, steps * branch.batch)
            return zip(np.split(poses, steps), np.split(targets, steps), strict=True)

        validation = plain_batches(self.validation, branch.plain, source.targets)
        heads = [2] * len(self.curriculum.labels)
        return self._fit(branch, Course(GATE, self.epochs, steps, batches, validation, heads))

    def _teaching(self, examples: Sequence[Example], name: str) -> list[Example]:
        useful = self.curriculum.targets(examples).sum(axis=1) > 0
        seen = (name == "landmarks" or example.picture is not None for example in examples)
        return [example for example, *wanted in zip(examples, useful, seen, strict=True) if all(wanted)]

    def _fit(self, branch: Branch, course: Course) -> tuple[Any, History]:
        start_afresh(self.seed)
        network = branch.build(sum(course.heads))
        optimizer = annealed(branch.rate, course.epochs * course.steps)
        return network, fit(network, optimizer, course, self.seed, self.folder)


def plain_batches(
    examples: Sequence[Example],
    plain: Callable[[Example], np.ndarray],
    targets: Callable[[Sequence[Example]], np.ndarray],
    size: int = 32,
) -> Callable[[], Iterator[Batch]]:
    parts = [examples[start : start + size] for start in range(0, len(examples), size)]
    return lambda: ((np.array([plain(example) for example in part]), targets(part)) for part in parts)
