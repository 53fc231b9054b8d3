"""The default recipe: from tracked examples to one alphabet's model."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from appliance.reading.model import QUICK_TRACKER, Model
from appliance.sighting import NOTHING
from training.examples.curriculum import Curriculum
from training.examples.drawn import drawn_examples
from training.examples.example import Example
from training.examples.inputs import STYLE
from training.examples.reposed import reposed_examples
from training.examples.tracking import CachedTracker
from training.networks.export import THRESHOLD, export
from training.networks.fitting import checkpoint_folder
from training.networks.head import SUMMARY
from training.networks.joined import BRANCHES, EPOCHS, GATE, Trainer

FULL_SIZE = 2000  # examples, from which the whole number of drawn hands is added


@dataclass(frozen=True)
class Material:
    curriculum: Curriculum
    examples: Sequence[Example]
    validation: Sequence[Example] = ()


def train_default(
    alphabet: str, material: Material, tracker: CachedTracker, epochs: int | None, seed: int
) -> tuple[Model, dict[str, Any]]:
    """The model, and what its card should say of its training."""
    curriculum, held = material.curriculum, material.validation
    pictured = {curriculum.letter(e, alphabet) for e in material.examples if e.picture is not None}
    covered = set(curriculum.labels[alphabet]) <= pictured
    share = min(1, len(material.examples) / FULL_SIZE)
    real = sorted(material.examples, key=_content)  # so that the order of the folders changes nothing
    examples = [*real, *drawn_examples(curriculum, tracker, share), *reposed_examples(curriculum, real)]
    options = (epochs, seed, curriculum, len(held), [each.forms for each in curriculum.alphabets.values()])
    folder = checkpoint_folder(tracker.folder, options, examples)
    trainer = Trainer(curriculum, examples, held, epochs or EPOCHS, seed, folder)
    # A letter that comes only from tables would always lose the vote of the branch that sees pictures.
    results = {name: trainer.letter_branch(name) for name in (BRANCHES if covered else ["landmarks"])}
    results[GATE] = trainer.gate()
    trained = {name: network for name, (network, _) in results.items()}
    network, summary = export(trained, curriculum, alphabet, examples)
    labels, attachments = (*curriculum.labels[alphabet], NOTHING), {SUMMARY: summary.to_bytes()}
    inputs = tuple(BRANCHES[name].input for name in trained if name != GATE)
    model = Model("the new model", network, alphabet, labels, STYLE, THRESHOLD, {}, attachments)
    model = dataclasses.replace(model, inputs=inputs, tracker=QUICK_TRACKER)
    return model, {
        "network": "Architecture 5, joined with a landmark branch" if covered else "Landmark branch",
        "history": results["crop" if covered else "landmarks"][1],
        "branch_histories": {name: history for name, (_, history) in results.items()},
    }


def _content(example: Example) -> tuple[str, str, bytes]:
    return example.alphabet, example.label, example.hands[0].points.tobytes()
