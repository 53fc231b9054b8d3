"""`fingerspell train`"""

import argparse
import os
from pathlib import Path

from appliance.commands.options import check_alphabet
from appliance.errors import FingerspellError
from appliance.files import write_atomically
from appliance.reading.model import SHIPPED_ALPHABETS, Model, load_model, shipped_model
from training.networks import DEFAULT, NETWORKS
from training.signers import check_names, split_names, with_roles
from training.sources import Source, find_sources


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "fingerspell")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", type=Path, help="folders of [SIGNER/]LETTER/ photos or clips, and landmark tables")
    add("-o", "--output", type=Path, metavar="FILE", help="the model to write (default: ALPHABET.tflite)")
    add("--alphabet", type=str.lower, help="lsm, asl, or a name for a new one (default: the data's, or lsm)")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--network", choices=NETWORKS, default=DEFAULT, help="ours, or one of the papers'")
    kind.add_argument(
        "--from", dest="base", metavar="MODEL", help="adapt lsm, asl or a model file to the data"
    )
    add(
        "--leave-out", default="", metavar="NAMES", help="signers not to learn from, by commas; or test, tune"
    )
    add(
        "--validate",
        default="",
        metavar="NAMES",
        help="signers to score after each epoch, and not learn from",
    )
    add("--epochs", type=int, metavar="N", help="default: the recipe's own")
    add("--seed", type=int, default=0, metavar="N")
    add("--cache", type=Path, default=default_cache(), metavar="FOLDER", help="for tracking and checkpoints")
    add("--any-terms", action="store_true", help="also learn from public sources that are for measuring only")


def run(args: argparse.Namespace) -> int:
    from training.train import Request, train  # `--help` works without the training extra

    base = None
    if args.base:
        shipped = args.base.lower() in SHIPPED_ALPHABETS
        base = load_model(shipped_model(args.base.lower()) if shipped else Path(args.base))
        check_alphabet(base, args.alphabet)
    sources = find_sources(args.data)
    marked = {source.alphabet for source in sources} - {""}
    alphabet = base.alphabet if base else args.alphabet or (marked.pop() if len(marked) == 1 else "lsm")
    Model("--alphabet", b"", alphabet, ("A", "B"))  # refuses a name that a model file could not hold
    if (args.epochs is not None and args.epochs < 1) or not 0 <= args.seed < 2**32:
        raise FingerspellError("--epochs must be at least 1, and --seed from 0 to 4294967295")
    output = args.output or Path(f"{alphabet}.tflite")
    if output.is_dir() or (output.exists() and not args.output):
        raise FingerspellError(f"{output} exists; name the file to write with --output")

    aside = [_names(text, sources, alphabet) for text in (args.leave_out, args.validate)]
    request = Request(
        alphabet, args.cache, args.network, base, aside[0], aside[1], args.epochs, args.seed, args.any_terms
    )
    write_atomically(output, train(sources, request).to_bytes())
    print(output)
    return 0


def _names(text: str, sources: list[Source], alphabet: str) -> frozenset[str]:
    from appliance.alphabets import load_alphabet
    from training.curriculum import borrowings

    names = split_names(text)
    check_names(names, {name for source in sources for name in (source.signer, source.gesture) if name})
    return frozenset(with_roles(names, [alphabet, *borrowings(load_alphabet(alphabet)), "other"]))
