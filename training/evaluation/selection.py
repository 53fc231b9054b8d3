"""Which of the data counts in an evaluation, and why the rest does not."""

import collections
from collections.abc import Iterable, Sequence

from appliance.alphabets import shipped_names
from appliance.reading.model import Model
from appliance.sighting import NOT_LETTERS
from training.card import private_signers_learned
from training.signers import ROLES, check_names, is_crowd, may_include, same_signer, with_roles
from training.sources import Source, left_out


class Selection:
    """Says yes or no to each file and row, and counts each no under its reason."""

    def __init__(self, models: Sequence[Model], signers: Sequence[str] = ()) -> None:
        self._alphabet = models[0].manual_alphabet
        shared = [label for label in models[0].labels if all(label in model.labels for model in models)]
        known = {*self._alphabet.still_letters, *shared} - {*NOT_LETTERS}
        self.letters = [
            label for label in dict.fromkeys([*self._alphabet.letters, *shared]) if label in known
        ]
        """The still letters, and any moving one that every model reads from a single picture."""
        self._roles = [name.lower() for name in signers if name.lower() in ROLES]
        self._named = signers
        self._wanted = with_roles(signers, [self._alphabet.name])
        self._everyone = not signers
        self._met: set[str] = set()
        self.skipped: collections.Counter[str] = collections.Counter()

    def takes_file(self, source: Source) -> bool:
        """For a table or a file of strokes, each row is still to be asked about."""
        if (alphabet := source.alphabet) and self._alphabet.name in {*shipped_names()} - {alphabet}:
            return self.skip(f"files of {alphabet.upper()}")
        if source.kind in ("table", "strokes"):
            return True
        if source.gesture and self._roles:
            # Gestures are left out by kind, whoever made them.
            role = "test" if source.gesture in left_out("other", "test") else "tune"
            return source.kind == "clip" or role in self._roles
        return self.takes_signer(source.signer) and (source.kind == "clip" or self.takes_label(source.label))

    def takes_signer(self, signer: str) -> bool:
        self._met.add(signer)
        return self._everyone or any(same_signer(name, signer) for name in self._wanted)

    def takes_label(self, label: str) -> bool:
        if label in self.letters or label in NOT_LETTERS:
            return True
        if label in self._alphabet.movements:
            return self.skip("pictures of moving letters")
        return self.skip(f"pictures labelled {label}, which is no letter of {self._alphabet.name.upper()}")

    def skip(self, reason: str) -> bool:
        self.skipped[reason] += 1
        return False

    def check_names(self) -> None:
        """Once all has been asked about: a name that matched nobody is probably mistyped."""
        check_names(self._named, self._met)


def in_training(
    model: Model, signers: Iterable[str], sources: Iterable[Source] = ()
) -> dict[str, str] | None:
    """Each of the signers whom the model learned from, or may have, with the name that its card gives.

    That name is a crowd's, such as `equipo3/mixed`, where it cannot be known. None if the card lists nobody.
    """
    if not isinstance(listed := model.card.get("signers"), list):
        return None
    return {signer: signer for signer in sorted(private_signers_learned(model, sources))} | {
        signer: names[0]
        for signer in sorted(set(signers))
        if (names := sorted((name for name in map(str, listed) if may_include(name, signer)), key=is_crowd))
    }
