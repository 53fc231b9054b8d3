"""From sources to a model: check them, track them, and train by the recipe asked for."""

import dataclasses
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from appliance.alphabets import load_alphabet
from appliance.errors import FingerspellError
from appliance.reading.model import Model
from appliance.sighting import NOTHING
from training.adapt import adapt
from training.card import make_card
from training.curriculum import Curriculum, in_order, not_letters
from training.examples.example import Example
from training.examples.gather import Survey, survey, track_all
from training.examples.tracking import CachedTracker
from training.networks import DEFAULT
from training.networks.head import head_of
from training.public import may_teach
from training.signers import may_include
from training.sources import Source

FEW_EXAMPLES = 10


@dataclass(frozen=True)
class Request:
    alphabet: str
    cache: Path
    network: str = DEFAULT
    base: Model | None = None
    leave_out: frozenset[str] = frozenset()
    """Signers, sources and kinds of gesture that are not learned from."""
    validate: frozenset[str] = frozenset()
    """The same, but scored after every epoch."""
    epochs: int | None = None
    seed: int = 0
    any_terms: bool = False
    every_label: bool = False
    """Keep one instant of a moving letter as a class, as the second paper does."""

    @property
    def joined(self) -> bool:
        return self.network == DEFAULT and not self.base

    def objection(self, alphabet: str, signer: str, label: str, gesture: str) -> str:
        if alphabet != self.alphabet and not self.joined:
            return f"not {self.alphabet.upper()}"
        if _named(signer, self.leave_out):
            return "left out"
        if not (self.any_terms or may_teach(signer, label)):
            return "for measuring only (--any-terms uses them)"
        moving = label in load_alphabet(alphabet).moving_letters and not self.every_label
        if moving and not (self.joined and label in not_letters(load_alphabet(alphabet))):
            return "one instant of a moving letter"
        return f"not a label of {self.base.name}" if self.base and label not in self.base.labels else ""


def train(sources: Sequence[Source], request: Request) -> Model:
    if request.base:
        head_of(bytearray(request.base.network), request.base)  # refuse before the slow part
    found = survey(sources, request.alphabet, request.objection)
    if request.base or request.network.isdigit():
        found.skipped["landmark rows, which have no picture"] += len(found.rows)
        found.rows.clear()
    _report(found, request)
    tracker = CachedTracker(request.cache)
    examples, handless = track_all(found, tracker, varied=request.network == DEFAULT)
    _say_some([f"{source.path}: no hand found" for source in handless if source.label != NOTHING])
    unseen = [e for e in examples if e.gesture and _named(e.gesture, request.leave_out)]
    held = [e for e in examples if _named(e.signer, request.validate)]
    aside = {*unseen, *held}
    examples = [example for example in examples if example not in aside]
    curriculum = _curriculum(examples, request)

    if request.base:
        model, facts = adapt(request.base, examples, request.seed), {"note": "Adapted to its last signers."}
    elif request.joined:
        from training.recipe import Material, train_default

        material = Material(curriculum, examples, held, unseen)
        model, facts = train_default(request.alphabet, material, tracker, request.epochs, request.seed)
        facts["note"] = _note(request)
    else:
        model, facts = _plain(request, curriculum, examples, held)
    earlier = request.base.card if request.base else {}
    card = make_card(examples, model.labels, request.alphabet, earlier, seed=request.seed, **facts)
    return dataclasses.replace(model, card=card)


def _plain(
    request: Request, curriculum: Curriculum, examples: list[Example], held: list[Example]
) -> tuple[Model, dict]:
    from training.networks.fitting import checkpoint_folder
    from training.networks.plain import train_plain

    options = (request.network, request.epochs, request.seed, curriculum, len(held))
    folder = checkpoint_folder(request.cache, options, examples)
    network, history = train_plain(
        request.network, curriculum, examples, held, request.epochs, request.seed, folder
    )
    name = f"Architecture {request.network}" if request.network.isdigit() else "Landmark CNN"
    model = Model("the new model", network, request.alphabet, curriculum.labels[request.alphabet])
    return model, {"network": name, "note": _note(request), "history": history}


def _curriculum(examples: Sequence[Example], request: Request) -> Curriculum:
    labels = {}
    for name in sorted({example.alphabet for example in examples} - {""} | {request.alphabet}):
        found = {example.label for example in examples if example.alphabet == name}
        labels[name] = in_order(
            load_alphabet(name),
            [*found - {NOTHING, *not_letters(load_alphabet(name))}] if request.joined else [*found],
        )
    if len(labels[request.alphabet]) < (1 if request.base else 2):
        raise FingerspellError(
            f"hands were found for {len(labels[request.alphabet])} letters of {request.alphabet.upper()}; "
            "give folders such as LETTER/1.jpg or SIGNER/LETTER/1.jpg, with a whole hand in each picture"
        )
    labels = {name: known for name, known in labels.items() if known}
    return Curriculum(labels, {name: load_alphabet(name) for name in labels})


def _note(request: Request) -> str:
    if aside := sorted(request.leave_out | request.validate):
        return f"Trained without {', '.join(aside)}."
    return "Trained on everyone in its data, so its own accuracy cannot be measured on them."


def _named(signer: str, names: frozenset[str]) -> bool:
    return any(may_include(signer, name) for name in names)


def _report(found: Survey, request: Request) -> None:
    _say_some(found.unreadable)
    for reason, count in (+found.skipped).items():
        _say(f"skipping {count}: {reason}")
    counts = found.counts(request.alphabet)
    if not counts:
        raise FingerspellError(
            f"nothing to learn {request.alphabet.upper()} from; give folders such as LETTER/1.jpg or "
            "SIGNER/LETTER/1.jpg, or name another --alphabet"
        )
    expected = in_order(
        load_alphabet(request.alphabet), [*counts, *load_alphabet(request.alphabet).still_letters]
    )
    if few := [f"{label} ({counts[label]})" for label in expected if counts[label] < FEW_EXAMPLES]:
        _say(f"fewer than {FEW_EXAMPLES} examples of {', '.join(few)}; record more to read them well")


def _say_some(messages: Sequence[str], most: int = 30) -> None:
    for message in messages[:most]:
        _say(message)
    if len(messages) > most:
        _say(f"and {len(messages) - most} more like these")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
