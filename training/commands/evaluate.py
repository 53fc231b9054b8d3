"""`fingerspell evaluate`: measure a model on labelled data, or compare two."""

import argparse
import json
import sys
from pathlib import Path

from appliance.alphabets import DEFAULT_ALPHABET, shipped_names
from appliance.commands.options import check_alphabet
from appliance.errors import FingerspellError, ModelError
from appliance.files import make_folder, write_atomically
from appliance.reading.model import Model, load_model, parse_labels, shipped_model
from appliance.vision.tracker import TRACKERS, open_tracker
from training.signers import split_names
from training.sources import find_sources


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, nargs="+", help="folders of [SIGNER/]LETTER/ photos and clips, or landmark files")
    add("--alphabet", type=str.lower, choices=shipped_names(), help="whose shipped model (default: lsm)")
    add("--model", type=Path, metavar="FILE", help="the model to measure instead")
    add("--against", metavar="FILE", help="a second model to compare it with, or `shipped`")
    add("--labels", type=parse_labels, help="the labels of a plain --model, such as ABC or A,B,C")
    add(
        "--signers",
        type=split_names,
        action="extend",
        default=[],
        metavar="NAMES",
        help="only these, with commas between; `test` and `tune` are the public data's left-out signers",
    )
    add("--conditions", action="store_true", help="also read each photo mirrored, shrunk and darkened")
    add("--fps", type=float, help="thin clips and strokes to this many frames a second")
    add("--tracker", choices=TRACKERS, default=TRACKERS[0])
    add("--out", type=Path, default=Path("evaluation"), metavar="NAME", help="write NAME.json and NAME.html")
    add("--no-pictures", action="store_true", help="keep the misread pictures out of the page")
    add("--json", action="store_true", help="print the JSON in place of the summary")


def run(args: argparse.Namespace) -> int:
    if args.fps is not None and not args.fps > 0:
        raise FingerspellError(f"--fps {args.fps:g}: give a number above 0")
    models, sources = _models(args), find_sources(args.data)
    json_path, page_path = _outputs(args.out)

    # These take a second to import, which `--help` and a mistyped path need not wait for.
    from tqdm import tqdm

    from training.evaluation import summary
    from training.evaluation.page import render_page
    from training.evaluation.report import Evaluation
    from training.evaluation.selection import Selection

    selection = Selection(models, args.signers)
    evaluation = Evaluation(models, open_tracker(args.tracker), selection, args.conditions, args.fps)
    chosen = [source for source in sources if selection.takes_file(source)]
    evaluation.read(tqdm(chosen, unit=" files", leave=False, disable=None))
    for message in evaluation.unreadable:
        print(f"fingerspell: {message}", file=sys.stderr)
    selection.check_names()
    if not (evaluation.results[0].samples or evaluation.results[0].trials):
        reasons = "".join(f"; left out {count} {why}" for why, count in selection.skipped.most_common(2))
        advice = "give LETTER/ folders, and check --alphabet and --signers"
        raise FingerspellError(f"{args.data[0]}: nothing to measure{reasons}; {advice}")

    report = evaluation.report()
    text = json.dumps(report, ensure_ascii=False, allow_nan=False)
    write_atomically(json_path, (text + "\n").encode(errors="replace"))
    page = render_page(report, evaluation.results, pictures=not args.no_pictures)
    write_atomically(page_path, page.encode(errors="replace"))
    print(text if args.json else "\n".join(summary.lines(report)))
    for message in (*summary.warnings(report), f"wrote {json_path} and {page_path}"):
        print(f"fingerspell: {message}", file=sys.stderr)
    return 1 if evaluation.unreadable else 0


def _models(args: argparse.Namespace) -> list[Model]:
    alphabet = args.alphabet or DEFAULT_ALPHABET
    first = load_model(args.model or shipped_model(alphabet), args.labels, alphabet)
    check_alphabet(first, args.alphabet)
    if not args.against:
        return [first]
    second = load_model(shipped_model(first.alphabet) if args.against == "shipped" else Path(args.against))
    if second.alphabet != first.alphabet:
        raise ModelError(f"{second.name}: it reads {second.alphabet}; compare two models of {first.alphabet}")
    return [first, second]


def _outputs(name: Path) -> tuple[Path, Path]:
    """Their folder is made now, so that a bad one fails before the work and not after."""
    if name.is_dir():
        name /= "evaluation"
    elif name.suffix.lower() in (".json", ".html"):
        name = name.with_suffix("")
    make_folder(name.parent)
    return Path(f"{name}.json"), Path(f"{name}.html")
