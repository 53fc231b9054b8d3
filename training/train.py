"""From sources to a model: check them, track them, train by the recipe asked for, and add the alphabet."""

import collections
import dataclasses
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from appliance.alphabets import Alphabet
from appliance.errors import FingerspellError
from appliance.reading.model import Model
from appliance.sighting import NOTHING
from training.adapt import adapt
from training.alphabets import assembly
from training.alphabets.checks import misread_letters
from training.alphabets.recorded_strokes import Moves, find_moves
from training.alphabets.weights import with_weights
from training.card import make_card
from training.examples.curriculum import Curriculum, in_order, not_letters
from training.examples.example import Example
from training.examples.tracking import CachedTracker
from training.gather import Survey, survey, track_all
from training.movements.photos import poses_in
from training.networks import DEFAULT
from training.networks.head import head_of
from training.public import public_source
from training.request import Request, is_named
from training.sources import Source

FEW_EXAMPLES = 10
FEW_STROKES = 4
MOST_NAMED = 12  # of those left out; the card lists in full who was learned from


def train(sources: Sequence[Source], request: Request) -> Model:
    if request.base:
        head_of(request.base)  # refuse before the slow part
    moves = find_moves(sources, request) if request.network == DEFAULT else Moves()
    request = dataclasses.replace(request, moving=request.moving | {*moves.strokes})
    found = _survey(sources, moves, request)
    tracker = CachedTracker(request.cache)
    examples, handless = track_all(found, tracker, varied=request.network == DEFAULT)
    _say_some([f"{source.path}: no hand found" for source in handless if source.label != NOTHING])
    held = [e for e in examples if is_named(e.signer, request.validate)]
    aside = {*held, *(e for e in examples if e.gesture and is_named(e.gesture, request.leave_out))}
    examples = [example for example in examples if example not in aside]
    hands = _hands_by_letter(examples, request.alphabet.name)
    alphabet = assembly.with_still_letters(request, hands)

    if request.base:
        model, alphabet = _adapted(request.base, request, alphabet, examples)
        facts: dict[str, Any] = {"note": "Adapted to its last signers."}
    elif request.joined:
        from training.recipe import Material, train_default

        material = Material(_curriculum(examples, request, alphabet), examples, held)
        model, facts = train_default(alphabet.name, material, tracker, request.epochs, request.seed)
        facts["note"] = _note(request)
    else:
        model, facts = _plain(request, _curriculum(examples, request, alphabet), examples, held)
    model = _carrying(model, alphabet)
    if moves.strokes:
        hands = {**hands, **poses_in(moves.photos, tracker)}
        alphabet = assembly.with_movements(model, request, moves.strokes, hands)
    model = _carrying(model, with_weights(alphabet, request, hands, moves.strokes))
    if request.network == DEFAULT:
        _say_some([*misread_letters(model, hands, request.base)])

    used = [*(source for source, _ in found.pictured), *found.tables, *moves.sources, *moves.photos]
    used = [source for source in used if not is_named(source.signer, request.validate)]
    earlier = request.base.card if request.base else {}
    return dataclasses.replace(
        model, card=make_card(examples, used, model, earlier, seed=request.seed, **facts)
    )


def _survey(sources: Sequence[Source], moves: Moves, request: Request) -> Survey:
    """The still letters' data, with a report on all of the data."""
    name = request.alphabet.name
    words = {source for source in sources if source.kind == "clip" and source.label in moves.words}
    taken = {*words, *moves.sources, *moves.photos}
    found = survey([source for source in sources if source not in taken], request)
    found.skipped["clips of words (--moving learns one as a letter)"] += len(words)
    if request.base or request.network.isdigit():
        found.skipped["landmark rows, which have no picture"] += len(found.rows)
        found.rows.clear()
        found.tables.clear()
    _say_some([*found.unreadable, *moves.remarks])
    for reason, count in (+found.skipped).items():
        _say(f"skipping {count}: {reason}")
    counts = found.counts(name)
    if not (counts or (request.base and (moves.strokes or request.without))):
        raise FingerspellError(
            f"nothing to learn {name.upper()} from; give folders such as LETTER/1.jpg or "
            "SIGNER/LETTER/1.jpg, or name another --alphabet"
        )
    if unmade := request.moving - {*moves.strokes, *request.alphabet.movements, *request.without}:
        _say(f"leaving out {', '.join(sorted(unmade))}: no stroke or clip shows the movement")
    expected = in_order(
        request.alphabet, [*counts, *(() if request.base else request.alphabet.still_letters)]
    )
    few = [f"{label} ({counts[label]})" for label in expected if counts[label] < FEW_EXAMPLES]
    if few:
        _say(f"fewer than {FEW_EXAMPLES} examples of {', '.join(few)}; record more to read them well")
    if few := [f"{sign} ({len(own)})" for sign, own in moves.strokes.items() if len(own) < FEW_STROKES]:
        _say(f"fewer than {FEW_STROKES} strokes of {', '.join(few)}; record more to read them well")
    return found


def _hands_by_letter(examples: Sequence[Example], alphabet: str) -> Mapping[str, np.ndarray]:
    poses: dict[str, list[np.ndarray]] = collections.defaultdict(list)
    for example in examples:
        if example.alphabet == alphabet:
            poses[example.label] += [hand.pose for hand in example.hands]
    return {label: np.array(own) for label, own in poses.items()}


def _carrying(model: Model, alphabet: Alphabet) -> Model:
    return dataclasses.replace(model, alphabet=alphabet.name, own_alphabet=alphabet)


def _adapted(
    base: Model, request: Request, alphabet: Alphabet, examples: Sequence[Example]
) -> tuple[Model, Alphabet]:
    recorded = {example.label for example in examples}
    kept = {label for label in base.labels if label not in request.without | request.moving}
    labels = in_order(alphabet, [*kept, *recorded])
    if len(labels) < 3:
        raise FingerspellError(
            f"{alphabet.name.upper()} needs at least two still letters; give less --without"
        )
    if not examples and labels == base.labels:
        return base, alphabet
    replaced = recorded if request.is_new else ()
    model, heirs = adapt(base, examples, labels, replaced, request.seed)
    return model, assembly.with_heirs(alphabet, request.alphabet, heirs)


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
    model = Model("the new model", network, request.alphabet.name, curriculum.labels[request.alphabet.name])
    return model, {"network": name, "note": _note(request), "history": history}


def _curriculum(examples: Sequence[Example], request: Request, own: Alphabet) -> Curriculum:
    alphabets, labels = request.alphabets | {own.name: own}, {}
    for name, alphabet in sorted(alphabets.items()):
        found = {example.label for example in examples if example.alphabet == name}
        labels[name] = in_order(
            alphabet, [*found - {NOTHING, *not_letters(alphabet)}] if request.joined else [*found]
        )
    if len(labels[own.name]) < 2:
        raise FingerspellError(
            f"hands were found for {len(labels[own.name])} letters of {own.name.upper()}; "
            "give folders such as LETTER/1.jpg or SIGNER/LETTER/1.jpg, with a whole hand in each picture"
        )
    labels = {name: known for name, known in labels.items() if known}
    return Curriculum(labels, {name: alphabets[name] for name in labels})


def _note(request: Request) -> str:
    """It names only the public data's signers."""
    if not (aside := request.leave_out | request.validate):
        return "Trained on everyone in its data, so its own accuracy cannot be measured on them."
    named = sorted(name for name in aside if "/" in name and public_source(name))
    named = named if len(named) <= MOST_NAMED else []
    others = [f"{len(aside) - len(named)} signers or gestures"] if len(aside) > len(named) else []
    return f"Trained without {', '.join([*named, *others])}."


def _say_some(messages: Sequence[str], most: int = 30) -> None:
    for message in messages[:most]:
        _say(message)
    if len(messages) > most:
        _say(f"and {len(messages) - most} more like these")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
