"""Real hands, bent and turned into each form of their letter. They cost no drawing and no tracking."""

from collections.abc import Sequence

import numpy as np

from appliance.vision.hand import Hand
from training.examples import vary
from training.examples.curriculum import Curriculum
from training.examples.example import REPOSED, Example
from training.examples.inputs import Sampler
from training.forms import forms_of

HANDS = 600  # of each form
DEPTH_KEPT = (0.5, 1.0)  # the tracker sees a hand flatter than it is


def reposed_examples(curriculum: Curriculum, real: Sequence[Example]) -> list[Example]:
    examples = []
    for name, labels in curriculum.labels.items():
        for letter in labels:
            sampler = Sampler([example for example in real if curriculum.letter(example, name) == letter])
            for form in forms_of(curriculum.alphabets[name], letter):
                rng = form.random()
                wanted, poses = form.poses(rng, HANDS), sampler.tracked_poses(rng, sampler.draw(rng, HANDS))
                wanted[..., 2] *= rng.uniform(*DEPTH_KEPT, (HANDS, 1))
                bent = vary.grafted(poses, wanted, rng.uniform(0.75, 1, (HANDS, 5)))
                hands = [
                    Hand(points, left=False) for points in vary.turned_like(bent, wanted).astype(np.float32)
                ]
                examples.append(Example(name, letter, REPOSED, hands))
    return examples
