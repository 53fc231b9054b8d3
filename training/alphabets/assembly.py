"""Putting what was recorded into an alphabet: first its still letters, then its moving ones."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from appliance.alphabets import DEFAULT_ALPHABET, REST, Alphabet, CannotSpellError, shipped_alphabet
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.sighting import NOT_LETTERS
from training.alphabets import likeness, movements
from training.alphabets.poses import drawable, turned_like
from training.request import Request
from training.strokes import Stroke

# The mean scores at which a moving letter has a still one's handshape: as its own, and in some people.
STARTS_AS, ALSO_AS = 0.45, 0.08

Hands = Mapping[str, np.ndarray]
"""For each letter, the poses that the tracker found in its pictures."""


def with_still_letters(request: Request, hands: Hands) -> Alphabet:
    """The alphabet with the recorded still letters in it, and without what is to be left out."""
    start = request.alphabet
    recorded = [letter for letter in hands if letter not in NOT_LETTERS and not request.moves(letter)]
    letters = [
        letter
        for letter in placed_in_order(start.letters, recorded, request.order)
        if letter not in request.without
    ]
    drawn = [letter for letter in recorded if request.redraws(letter) or letter in start.movements]
    poses = {REST: shipped_alphabet(DEFAULT_ALPHABET).poses[REST]}
    poses |= {sign: pose for sign, pose in start.poses.items() if sign not in request.without}
    thumbs = {
        letter: place
        for letter, place in start.thumb_places.items()
        if letter in letters and letter not in drawn
    }
    # A form that is recorded beside a known one, or in its place, differs from it however alike they look.
    taken = {*(thumbs if request.is_new else start.thumb_places).values()}
    for letter in drawn:
        poses[letter] = drawable(hands[letter])
        known = likeness.known_thumb(hands[letter], poses[letter])
        if known and known[0] not in taken:
            thumbs[letter], poses[letter] = known[0], turned_like(known[1], poses[letter])
    tables = {
        sign: table
        for sign, table in start.movement_tables.items()
        if sign not in (*recorded, *request.without) and _can_spell(letters, sign)
    }
    still = {letter: poses[letter] for letter in letters if letter in poses and letter not in tables}
    groups = (tuple(each for each in group if each in letters and each not in drawn) for group in start.near)
    return dataclasses.replace(
        start,
        letters=tuple(letters),
        poses=poses,
        near=(*(group for group in groups if len(group) > 1), *likeness.near_pairs(still, drawn)),
        thumb_places=thumbs,
        greeting=start.greeting if _can_spell(letters, start.greeting) else "",
        movement_tables=_rebased(tables, {letter: letter for letter in still}, poses),
    )


def with_heirs(alphabet: Alphabet, start: Alphabet, heirs: Mapping[str, str]) -> Alphabet:
    """Each movement that it kept starts from the letter that has that handshape now, if any has."""
    bases = {old: new for old, new in heirs.items() if new in alphabet.still_letters}
    kept = {sign: start.movement_tables[sign] for sign in alphabet.movement_tables}
    return dataclasses.replace(alphabet, movement_tables=_rebased(kept, bases, alphabet.poses))


def with_movements(
    model: Model, request: Request, strokes: Mapping[str, Sequence[Stroke]], hands: Hands
) -> Alphabet:
    """The model's alphabet, with a movement for each of those signs. Its weights are yet to train."""
    alphabet, classifier = model.manual_alphabet, Classifier(model)
    tables, poses, letters = dict(alphabet.movement_tables), dict(alphabet.poses), []
    for sign, own in strokes.items():
        if sign in tables and not request.redraws(sign):
            continue  # its strokes still teach the network
        starts = movements.starting_poses(own)
        pose = drawable(starts)
        # A doubled name suggests its own letter first; otherwise the model says which letter it starts as.
        seen = np.concatenate([starts, hands.get(sign, starts)])
        guesses = (sign[0] if sign == sign[0] * 2 else None, likeness.read_as(classifier, seen, STARTS_AS))
        if base := _same_handshape(pose, alphabet, [letter for letter in guesses if letter not in strokes]):
            pose = turned_like(poses[base], pose)
        table = movements.movement_table(own, pose, base)
        scores = likeness.mean_scores(classifier, seen)
        others = [letter for letter in alphabet.still_letters if letter != base and letter not in strokes]
        table["also_made_with"] = {
            letter: round(2 * scores[letter], 2) for letter in others if scores.get(letter, 0) >= ALSO_AS
        }
        if sign in tables and not request.is_new:
            table = {**tables[sign], "variants": [*table["variants"], *tables[sign]["variants"]]}
        tables[sign], poses[sign] = table, pose
        letters += [] if base and sign == base * 2 else [sign]
    remaining = {letter: letter for letter in alphabet.letters if letter not in tables}
    return dataclasses.replace(
        alphabet,
        letters=tuple(placed_in_order(alphabet.letters, letters, request.order)),
        poses=poses,
        movement_tables=_rebased(tables, remaining, poses),
    )


def placed_in_order(letters: Sequence[str], further: Iterable[str], recorded: Sequence[str]) -> list[str]:
    """The letters, with each further one where it was recorded, or else where a dictionary would have it."""
    ordered = list(letters)
    for letter in sorted({*further} - {*letters}, key=_dictionary_key):
        if letter in recorded and {*ordered} <= {*recorded}:
            earlier = [each for each in ordered if each in recorded[: recorded.index(letter)]]
        else:
            earlier = [each for each in ordered if _dictionary_key(each) < _dictionary_key(letter)]
        ordered.insert(ordered.index(earlier[-1]) + 1 if earlier else 0, letter)
    return ordered


def _dictionary_key(letter: str) -> tuple[bool, int, str]:
    """CH follows C, Ñ follows N, and numbers come last, with 10 after 9."""
    return letter.isdecimal(), int(letter) if letter.isdecimal() else 0, unicodedata.normalize("NFD", letter)


def _same_handshape(pose: np.ndarray, alphabet: Alphabet, letters: Iterable[str | None]) -> str | None:
    """The first of those that is a still letter drawn with that handshape."""
    for letter in letters:
        drawn = alphabet.poses.get(letter) if letter and letter in alphabet.still_letters else None
        if drawn is not None and likeness.handshapes_apart(pose, drawn) < likeness.MOVED_HANDSHAPE_PALMS:
            return letter
    return None


def _rebased(
    tables: Mapping[str, Mapping], bases: Mapping[str, str], poses: Mapping[str, np.ndarray]
) -> dict[str, Mapping]:
    """With the still letters that they name changed as `bases` says. One left with no hand is dropped."""
    rebased: dict[str, Mapping] = {}
    for sign, table in tables.items():
        changed = {key: value for key, value in table.items() if key != "base"}
        if table.get("base") in bases:
            changed["base"] = bases[table["base"]]
        if "also_made_with" in table:
            names = {**{other: other for other in tables}, **bases}
            others = table["also_made_with"].items()
            changed["also_made_with"] = {names[other]: share for other, share in others if other in names}
        doubles_another = sign == table.get("base", "") * 2 and changed.get("base") != table["base"]
        if ("base" in changed or sign in poses) and not doubles_another:
            rebased[sign] = changed
    return rebased


def _can_spell(letters: Sequence[str], word: str) -> bool:
    try:
        Alphabet.bare("letters", letters).signs(word)
    except CannotSpellError:
        return False
    return True
