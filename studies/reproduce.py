"""Train both papers' networks by their own recipes, and print our figures beside theirs."""

import argparse
import dataclasses
import random
from collections.abc import Iterator
from pathlib import Path

from appliance.alphabets import shipped_alphabet
from studies.measure import measure
from training.cache import default_cache
from training.request import Request
from training.sources import Source, find_sources, left_out
from training.train import train

ON_NEW_SIGNERS = {"1": 67.56, "2": 59.82, "3": 72.32, "4": 54.76, "5": 83.63}
ON_KAGGLE = 99.12


def first_paper(photos: list[Source], out: Path) -> Iterator[str]:
    test = frozenset(left_out("lsm", "test"))
    strangers = [photo for photo in photos if photo.signer in test]
    # With every photo, all five would take three times as long.
    one_each = list({(photo.signer, photo.label): photo for photo in photos}.values())
    runs = [(network, one_each, "one photo of each letter a person") for network in ON_NEW_SIGNERS]
    for network, taught, amount in (*runs, ("5", photos, "every photo")):
        model = train(taught, Request(shipped_alphabet("lsm"), default_cache(), network, leave_out=test))
        ours = measure(model, strangers, out / f"architecture-{network}-{len(taught)}")
        yield _row(f"Architecture {network}, from {amount}", ON_NEW_SIGNERS[network], ours)


def second_paper(photos: list[Source], out: Path) -> Iterator[str]:
    test = frozenset(left_out("asl", "test"))
    strangers = [photo for photo in photos if photo.signer in test and photo.label not in ("J", "Z")]
    kaggle = [photo for photo in photos if photo.signer.startswith("kaggle/")]
    random.Random(0).shuffle(kaggle)
    tenth = len(kaggle) // 10  # training holds back a ninth of the rest, which makes 80/10/10
    request = Request(shipped_alphabet("asl"), default_cache(), "landmark-cnn", leave_out=test)
    model = train(kaggle[tenth:], dataclasses.replace(request, any_terms=True, every_label=True))
    yield _row("Landmark CNN, Kaggle's own tenth", ON_KAGGLE, measure(model, kaggle[:tenth], out / "kaggle"))
    yield _row("The same file, new signers", None, measure(model, strangers, out / "kaggle-strangers"))
    ours = measure(train(photos, request), strangers, out / "landmark-cnn")
    yield _row("Landmark CNN on our ASL photos, new signers", None, ours)


def _row(name: str, published: float | None, ours: dict) -> str:
    figures, paper = ours["as_published"], f"{published}%" if published else "none"
    return f"| {name} | {paper} | {figures['accuracy']:.2%} | {figures['loss']:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("out", type=Path, help="where to leave the models and their evaluations")
    args = parser.parse_args()
    print("| Network and test | Paper | Ours | Our loss |\n|---|---|---|---|")
    for paper, alphabet in ((first_paper, "lsm"), (second_paper, "asl")):
        for row in paper(find_sources([args.data / alphabet / "photos"]), args.out):
            print(row, flush=True)


if __name__ == "__main__":
    main()
