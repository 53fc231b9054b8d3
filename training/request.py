"""What `train` is asked to make, and which of the data that allows."""

import functools
from dataclasses import dataclass
from pathlib import Path

from appliance.alphabets import Alphabet, shipped_alphabet, shipped_names
from appliance.alphabets.alphabet import LONGEST_SIGN, REST, is_printable
from appliance.reading.model import Model
from appliance.sighting import NOT_LETTERS
from training.examples.curriculum import borrowings, not_letters
from training.networks import DEFAULT
from training.public import may_teach
from training.signers import may_include
from training.sources import Source, left_out


@dataclass(frozen=True)
class Request:
    alphabet: Alphabet
    """What is known of it already, under the name that it is to have."""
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
    taken_for: str = ""
    """Another alphabet, whose data counts as this one's."""
    order: tuple[str, ...] = ()
    """Of the letters, as they were recorded."""
    moving: frozenset[str] = frozenset()
    still: frozenset[str] = frozenset()
    """A letter that is in neither is as the alphabet has it, or else as its clips show."""
    draw: frozenset[str] = frozenset()
    """Letters to teach as they were recorded, though the alphabet has a drawn hand for them."""
    without: frozenset[str] = frozenset()

    @property
    def joined(self) -> bool:
        return self.network == DEFAULT and not self.base

    @property
    def is_new(self) -> bool:
        """Whether it is another alphabet than it starts from, so that its recordings replace what was."""
        name = self.alphabet.name
        return self.base.alphabet.lower() != name.lower() if self.base else name not in shipped_names()

    @functools.cached_property
    def alphabets(self) -> dict[str, Alphabet]:
        """This one, and those that are trained together with it."""
        lenders = borrowings(self.alphabet) if self.joined else ()
        return {name: shipped_alphabet(name) for name in lenders} | {self.alphabet.name: self.alphabet}

    def alphabet_of(self, source: Source) -> str:
        """Empty for a gesture."""
        if source.gesture:
            return ""
        return self.alphabet.name if source.alphabet in ("", self.taken_for) else source.alphabet

    def moves(self, label: str) -> bool:
        return label in self.moving or (label in self.alphabet.movements and label not in self.still)

    def redraws(self, sign: str) -> bool:
        """Whether its recordings make the hand that is taught."""
        is_known = sign in self.alphabet.poses or sign in self.alphabet.movements
        return self.is_new or sign in self.draw or not is_known

    def objection(self, source: Source, signer: str, label: str) -> str:
        """Why not to learn anything from a file, or from a row of one; or else ""."""
        its = self.alphabet_of(source)
        takes_gestures = self.joined and self.alphabet.name in left_out("other", "alphabets")
        if not (its in self.alphabets or (source.gesture and takes_gestures)):
            return f"not {self.alphabet.name.upper()}"
        if is_named(signer, self.leave_out) or (its == self.alphabet.name and label in self.without):
            return "left out"
        if source.is_public and not (self.any_terms or may_teach(signer, label)):
            return "for measuring only (--any-terms uses them)"
        if not is_printable(label, LONGEST_SIGN) or label == REST or " " in label:
            return "not named for a letter"
        if source.gesture or label in NOT_LETTERS or label in self.alphabets[its].letters:
            return ""
        if its == self.alphabet.name and (self.is_new or label in self.moving | self.still):
            return ""
        return f"not one letter of {its.upper()} (--still or --moving adds one)"

    def objection_as_still(self, source: Source, label: str) -> str:
        """Why not to learn it as a still letter, or else ""."""
        if source.gesture or self.every_label:
            return ""
        alphabet = self.alphabets[self.alphabet_of(source)]
        moves = self.moves(label) if alphabet is self.alphabet else label in alphabet.movements
        if moves and not (self.joined and source.is_public and label in not_letters(alphabet)):
            return "one instant of a moving letter"
        return ""


def is_named(signer: str, names: frozenset[str]) -> bool:
    return any(may_include(signer, name) for name in names)
