"""A model's card: who taught it, on what terms, and how.

python -m training.card MODEL    prints it as Markdown
"""

import collections
import hashlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from appliance.reading.model import Model, load_model
from training.examples.example import DRAWN, Example
from training.public import public_source
from training.sources import Source

LIMITS = (
    "It reads fingerspelling, and does not translate a sign language. No Deaf teacher has reviewed its "
    "letters, and its accuracy on children is not measured."
)


def make_card(
    examples: Sequence[Example],
    sources: Sequence[Source],
    model: Model,
    earlier: Mapping[str, Any],
    **facts: Any,
) -> dict[str, Any]:
    """`sources` are the files learned from, and `earlier` is the card of the model that it started from.

    Only the public data's signers are named. Of anyone else it keeps a count, and fingerprints of some files.
    """
    private = [source for source in sources if not source.is_public]
    unnamed = {source.signer for source in private}
    everyone = {e.signer for e in examples} | {source.signer for source in sources if source.label}
    named = {signer for signer in everyone if signer not in unnamed and public_source(signer)}
    # A card of format 1 names everyone, and a pupil there may have the name of a public source.
    public_only = "private_signers" in earlier
    named |= {
        name for name in earlier.get("signers", ()) if public_only or ("/" in name and public_source(name))
    }
    before = earlier.get("private_signers", 0) + len({*earlier.get("signers", ())} - named)
    firsts = {(source.signer, source.label): source for source in reversed(private)}.values()
    own = (e.label for e in examples if e.signer != DRAWN and e.alphabet in (model.alphabet, ""))
    counts = collections.Counter(own) + collections.Counter(earlier.get("class_counts", {}))
    public = {*named, *(source.signer for source in sources if source.is_public)}
    credits = {f"{source.credit} ({source.terms})" for name in public if (source := public_source(name))}
    return {
        **earlier,
        **facts,
        "limits": LIMITS,
        "signers": sorted(named),
        "private_signers": before + len(everyone - named - {DRAWN}),
        "fingerprints": sorted({*map(_fingerprint, firsts), *earlier.get("fingerprints", ())}),
        "gestures": sorted({example.gesture for example in examples} - {""} | {*earlier.get("gestures", ())}),
        "class_counts": {label: counts[label] for label in model.labels},
        "credits": sorted({*credits, *earlier.get("credits", ())}),
    }


def private_signers_learned(model: Model, sources: Iterable[Source]) -> set[str]:
    """Those among the sources' signers whom the model learned from, and its card does not name."""
    fingerprints = model.card.get("fingerprints")
    if not (fingerprints and isinstance(fingerprints, list)):
        return set()
    return {s.signer for s in sources if not s.is_public and _fingerprint(s) in fingerprints}


def _fingerprint(source: Source) -> str:
    """It tells nothing to anyone who does not have the file."""
    with source.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def as_markdown(model: Model) -> str:
    card = model.card
    sources = collections.Counter(signer.partition("/")[0] for signer in card["signers"])
    sources += collections.Counter({"not named": card.get("private_signers", 0)})
    rows = {
        "Network": card["network"],
        "Labels": " ".join(model.labels),
        "Moving letters": " ".join(model.manual_alphabet.moving_letters) or "none",
        "Crop": model.annotation,
        "Shows a letter from": model.threshold,
        "Examples of its own alphabet": sum(card["class_counts"].values()),
        "Signers or groups": ", ".join(f"{source} {count}" for source, count in sources.items()),
        "Seed": card["seed"],
    }
    return "\n".join(
        [
            f"# {Path(model.name).name}\n\n{card['note']} {card['limits']}\n\n| | |\n|---|---|",
            *(f"| {name} | {value} |" for name, value in rows.items()),
            "\nIt learned from these sources, and carries their terms:\n",
            *(f"- {credit}" for credit in card["credits"]),
        ]
    )


if __name__ == "__main__":
    print(as_markdown(load_model(Path(sys.argv[1]))))
