"""From sources to a model: check them, track them, and train by the recipe asked for."""

import dataclasses
import hashlib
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
from training.curriculum import NOT_STILL, Curriculum, in_order
from training.examples.example import Example
from training.examples.gather import Survey, drawn_examples, survey, track_all
from training.examples.tracking import CachedTracker
from training.networks.head import SUMMARY, head_of
from training.public import may_teach, public_source
from training.sources import Source

DEFAULT = "default"
NETWORKS = (DEFAULT, "1", "2", "3", "4", "5", "landmark-cnn")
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
        if moving and not (self.joined and label in NOT_STILL.get(alphabet, ())):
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
    unseen = [e for e in examples if e.gesture in request.leave_out]
    held = [e for e in examples if _named(e.signer, request.validate)]
    aside = {*unseen, *held}
    examples = [example for example in examples if example not in aside]
    curriculum = _curriculum(examples, request)

    if request.base:
        model, facts = adapt(request.base, examples, request.seed), {"note": "Adapted to its last signers."}
    elif request.joined:
        model, facts = _joined(request, curriculum, examples, held, unseen, tracker)
    else:
        model, facts = _plain(request, curriculum, examples, held)
    earlier = request.base.card if request.base else {}
    card = make_card(examples, model.labels, request.alphabet, earlier, seed=request.seed, **facts)
    return dataclasses.replace(model, card=card)


def _joined(
    request: Request,
    curriculum: Curriculum,
    examples: list[Example],
    held: list[Example],
    unseen: list[Example],
    tracker: CachedTracker,
) -> tuple[Model, dict]:
    from training.examples.inputs import STYLE
    from training.networks.export import THRESHOLD, export
    from training.networks.joined import BRANCHES, EPOCHS, GATE, Trainer

    pictured = [example for example in examples if example.picture is not None]
    covered = set(curriculum.labels[request.alphabet]) <= {
        curriculum.letter(e, request.alphabet) for e in pictured
    }
    examples = examples + drawn_examples(curriculum.labels, tracker, share=min(1, len(examples) / 2000))
    folder = _checkpoints(request, curriculum, examples, held)
    trainer = Trainer(curriculum, examples, held, request.epochs or EPOCHS, request.seed, folder)
    # A letter that comes only from tables would always lose the vote of the branches that see pictures.
    results = {name: trainer.letter_branch(name) for name in (BRANCHES if covered else ["landmarks"])}
    results[GATE] = trainer.gate(unseen)
    trained = {name: network for name, (network, _) in results.items()}
    network, summary = export(trained, curriculum, request.alphabet, examples)
    labels = (*curriculum.labels[request.alphabet], NOTHING)
    model = Model(
        "the new model",
        network,
        request.alphabet,
        labels,
        STYLE,
        THRESHOLD,
        {},
        {SUMMARY: summary.to_bytes()},
    )
    return model, {
        "network": "Architecture 5, joined with landmark and feature branches"
        if covered
        else "Landmark branch",
        "note": _note(request),
        "history": results["crop" if covered else "landmarks"][1],
        "branch_histories": {name: history for name, (_, history) in results.items()},
    }


def _plain(
    request: Request, curriculum: Curriculum, examples: list[Example], held: list[Example]
) -> tuple[Model, dict]:
    from training.networks.plain import train_plain

    folder = _checkpoints(request, curriculum, examples, held)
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
            name, [*found - {NOTHING, *NOT_STILL.get(name, ())}] if request.joined else [*found]
        )
    if len(labels[request.alphabet]) < (1 if request.base else 2):
        raise FingerspellError(
            f"hands were found for {len(labels[request.alphabet])} letters of {request.alphabet.upper()}; "
            "give folders such as LETTER/1.jpg or SIGNER/LETTER/1.jpg, with a whole hand in each picture"
        )
    return Curriculum({name: known for name, known in labels.items() if known})


def _checkpoints(
    request: Request, curriculum: Curriculum, examples: list[Example], held: list[Example]
) -> Path:
    """One folder for these examples, these options and this code. Both alphabets' models share it."""
    digest = hashlib.sha256(
        repr((request.network, request.epochs, request.seed, curriculum, len(held))).encode()
    )
    for example in examples:
        digest.update(
            f"{example!r} {len(example.hands)}".encode(errors="replace") + example.hands[0].points.tobytes()
        )
    here = Path(__file__).parent
    for code in sorted([here / "curriculum.py", *here.glob("examples/*.py"), *here.glob("networks/*.py")]):
        digest.update(code.read_bytes() if code.stem not in ("export", "head") else b"")
    return request.cache / "checkpoints" / digest.hexdigest()[:16]


def _note(request: Request) -> str:
    if aside := sorted(request.leave_out | request.validate):
        return f"Trained without {', '.join(aside)}."
    return "Trained on everyone in its data, so its own accuracy cannot be measured on them."


def _named(signer: str, names: frozenset[str]) -> bool:
    """Whether the signer is named, or a folder above or below, or is a group that mixes named signers in."""
    source = signer.partition("/")[0]
    mixes = (
        public_source(signer) and signer.endswith("/mixed") and any(n.startswith(f"{source}/") for n in names)
    )
    return bool(mixes) or bool(names & {signer, *signer.split("/")})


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
    expected = in_order(request.alphabet, [*counts, *load_alphabet(request.alphabet).still_letters])
    if few := [f"{label} ({counts[label]})" for label in expected if counts[label] < FEW_EXAMPLES]:
        _say(f"fewer than {FEW_EXAMPLES} examples of {', '.join(few)}; record more to read them well")


def _say_some(messages: Sequence[str], most: int = 30) -> None:
    for message in messages[:most]:
        _say(message)
    if len(messages) > most:
        _say(f"and {len(messages) - most} more like these")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
