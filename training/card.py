"""A model's card: who taught it, on what terms, and how.

python -m training.card MODEL    prints it as Markdown
"""

import collections
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from appliance.reading.model import Model, load_model
from training.examples.example import DRAWN, Example
from training.public import public_source

LIMITS = (
    "It reads fingerspelling, and does not translate a sign language. No Deaf teacher has reviewed its "
    "letters, and its accuracy on children is not measured."
)


def make_card(
    examples: Sequence[Example],
    labels: Sequence[str],
    alphabet: str,
    earlier: Mapping[str, Any],
    **facts: Any,
) -> dict[str, Any]:
    """`earlier` is the card of the model that it was adapted from: those signers and terms carry over."""
    signers = sorted({example.signer for example in examples} - {DRAWN} | {*earlier.get("signers", ())})
    own = (e.label for e in examples if e.signer != DRAWN and e.alphabet in (alphabet, ""))
    counts = collections.Counter(own) + collections.Counter(earlier.get("class_counts", {}))
    sources = {source for signer in signers if (source := public_source(signer))}
    return {
        **earlier,
        **facts,
        "limits": LIMITS,
        "signers": signers,
        "gestures": sorted({example.gesture for example in examples} - {""} | {*earlier.get("gestures", ())}),
        "class_counts": {label: counts[label] for label in labels},
        "credits": sorted(f"{source.credit} ({source.terms})" for source in sources),
    }


def as_markdown(model: Model) -> str:
    card = model.card
    sources = collections.Counter(signer.partition("/")[0] for signer in card["signers"])
    rows = {
        "Network": card["network"],
        "Labels": " ".join(model.labels),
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
