"""Which of the data counts in an evaluation, and why the rest does not."""

import collections
from collections.abc import Iterable, Sequence

from appliance.alphabets import load_alphabet
from appliance.errors import FingerspellError
from appliance.reading.model import SHIPPED_ALPHABETS, Model, clean_label
from appliance.sighting import NOT_LETTERS
from training.sources import Source, left_out

ROLES = ("test", "tune")
_CROWDS = ("MIXED", "MANY", "UNKNOWN")  # folders that may hold anyone in their source


class Selection:
    """Says yes or no to each file and row, and counts each no under its reason."""

    def __init__(self, models: Sequence[Model], signers: Sequence[str] = ()) -> None:
        self._alphabet = load_alphabet(models[0].alphabet, models[0].labels)
        shared = [label for label in models[0].labels if all(label in model.labels for model in models)]
        known = {*self._alphabet.still_letters, *shared} - {*NOT_LETTERS}
        self.letters = [
            label for label in dict.fromkeys([*self._alphabet.letters, *shared]) if label in known
        ]
        """The still letters, and any moving one that every model reads from a single picture."""
        self._roles = [name.lower() for name in signers if name.lower() in ROLES]
        self._named = [name for name in signers if name.lower() not in ROLES]
        self._wanted = self._named + [
            name for role in self._roles for name in left_out(self._alphabet.name, role)
        ]
        self._everyone = not signers
        self._met: set[str] = set()
        self.skipped: collections.Counter[str] = collections.Counter()

    def takes_file(self, source: Source) -> bool:
        """For a table or a file of strokes, each row is still to be asked about."""
        if (alphabet := source.alphabet) and self._alphabet.name in {*SHIPPED_ALPHABETS} - {alphabet}:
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
        for name in self._named:
            if not any(same_signer(name, signer) for signer in self._met):
                examples = ", ".join(sorted(self._met)[:3])
                raise FingerspellError(f"--signers: nobody here is called {name}; give names like {examples}")


def same_signer(first: str, second: str) -> bool:
    """Names depend on the folder that was given, so `itesm/s01` is also `s01`, and is part of `itesm`."""
    short, long = sorted((_parts(first), _parts(second)), key=len)
    return short in (long[: len(short)], long[-len(short) :])


def in_training(model: Model, signers: Iterable[str]) -> dict[str, str] | None:
    """Each of the signers whom the model learned from, or may have, with the name that its card gives.

    That name is a crowd's, such as `equipo3/mixed`, where it cannot be known. None if the card lists nobody.
    """
    if not isinstance(listed := model.card.get("signers"), list):
        return None
    trained = [str(name) for name in listed]
    people = [(name, name) for name in trained] + [
        (name.rpartition("/")[0], name) for name in trained if is_crowd(name)
    ]
    return {
        signer: names[0]
        for signer in sorted(set(signers))
        if (names := [name for person, name in people if same_signer(person, signer)])
    }


def is_crowd(signer: str) -> bool:
    return _parts(signer)[-1] in _CROWDS


def _parts(signer: str) -> list[str]:
    return clean_label(signer).strip("/").split("/")
