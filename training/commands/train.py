"""`fingerspell train`"""

import argparse
import dataclasses
import sys
from pathlib import Path

from appliance.alphabets import DEFAULT_ALPHABET, Alphabet, shipped_alphabet, shipped_names
from appliance.commands.options import check_alphabet
from appliance.errors import FingerspellError
from appliance.files import write_atomically
from appliance.reading.model import Model, parse_labels
from training.cache import default_cache
from training.networks import DEFAULT, NETWORKS
from training.recording.note import joined_notes
from training.signers import check_names, split_names, with_roles
from training.sources import Source, find_sources
from training.starting import start_model

ALL = "ALL"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", type=Path, help="folders of [SIGNER/]LETTER/ photos or clips, and landmark tables")
    add("-o", "--output", type=Path, metavar="FILE", help="the model to write (default: ALPHABET.tflite)")
    add("--alphabet", type=str.lower, help="a shipped one, or a new one's name (default: the data's, or lsm)")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--network", choices=NETWORKS, help="train anew: ours, or one of the papers'")
    kind.add_argument(
        "--from", dest="base", metavar="MODEL", help="start from a shipped alphabet or a model file"
    )
    add("--title", help="the alphabet's full name, for the screen")
    add("--language", metavar="CODE", help="of the words spelled in it, such as es, en or pt")
    add("--draw", default="", metavar="LETTERS", help="teach these as they were recorded; or all")
    add("--without", default="", metavar="LETTERS", help="leave these letters out of the alphabet")
    add("--moving", default="", metavar="LETTERS", help="learn these from the movement in their clips")
    add(
        "--still", default="", metavar="LETTERS", help="learn these as still letters, whatever their clips do"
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
    from training.request import Request  # `--help` works without the training extra
    from training.train import train

    if (args.epochs is not None and args.epochs < 1) or not 0 <= args.seed < 2**32:
        raise FingerspellError("--epochs must be at least 1, and --seed from 0 to 4294967295")
    sources = find_sources(args.data)
    marked = {source.alphabet for source in sources} - {""}
    base = start_model(args.base) if args.base else None
    name = args.alphabet or (
        next(iter(marked)) if len(marked) == 1 else base.alphabet if base else DEFAULT_ALPHABET
    )
    Model("--alphabet", b"", name, ("A", "B"))  # refuses a name that a model file could not hold
    note = joined_notes(name, sorted({source.path.parent.parent for source in sources}))
    if note.start and not base and args.network is None:
        print(f"starting from {note.start}, as the recordings did", file=sys.stderr)
        base = start_model(note.start)
    if base and name in shipped_names():
        check_alphabet(base, name)
    output = args.output or Path(f"{name}.tflite")
    if output.is_dir() or (output.exists() and not args.output):
        raise FingerspellError(f"{output} exists; name the file to write with --output")

    alphabet = _starting_alphabet(args, name, base)
    known = {*alphabet.letters, *(source.label for source in sources if source.label)}
    moving, still, draw, without = (
        frozenset(parse_labels(text, (*known, ALL)))
        for text in (args.moving, args.still, args.draw, args.without)
    )
    if strays := (moving | still | draw | without) - known - {ALL} if all(s.label for s in sources) else ():
        raise FingerspellError(f"{min(strays)}: no such letter in the data or the alphabet")
    if moving & still:
        raise FingerspellError(f"{min(moving & still)} is in both --moving and --still")
    request = Request(
        alphabet,
        args.cache,
        args.network or DEFAULT,
        base,
        leave_out=_names(args.leave_out, sources, alphabet, marked),
        validate=_names(args.validate, sources, alphabet, marked),
        epochs=args.epochs,
        seed=args.seed,
        any_terms=args.any_terms,
        taken_for=_taken_for(name, base, sources),
        order=note.letters,
        moving=moving | {*note.moving} - still,
        still=still | {*note.letters} - {*note.moving} - moving,
        draw=frozenset(known) if ALL in draw else draw,
        without=without,
    )
    write_atomically(output, train(sources, request).to_bytes())
    print(output)
    return 0


def _starting_alphabet(args: argparse.Namespace, name: str, base: Model | None) -> Alphabet:
    bare = Alphabet.bare(name)
    alphabet = base.manual_alphabet if base else shipped_alphabet(name) if name in shipped_names() else bare
    if alphabet.name != name:
        alphabet = dataclasses.replace(alphabet, name=name, titles=bare.titles, forms={})
    titles = dict.fromkeys(alphabet.titles, args.title.strip()) if args.title else alphabet.titles
    try:
        return dataclasses.replace(alphabet, titles=titles, language=args.language or alphabet.language)
    except ValueError as error:
        raise FingerspellError(f"{name}: {error}") from error


def _taken_for(name: str, base: Model | None, sources: list[Source]) -> str:
    """Another alphabet whose data is given for this one: the only one in the data, or its base."""
    marked = {source.alphabet for source in sources if not source.gesture}
    if name in shipped_names() or name in marked:
        return ""
    return marked.pop() if len(marked) == 1 else base.alphabet if base else ""


def _names(text: str, sources: list[Source], alphabet: Alphabet, marked: set[str]) -> frozenset[str]:
    from training.examples.curriculum import borrowings

    names = split_names(text)
    check_names(names, {name for source in sources for name in (source.signer, source.gesture) if name})
    groups = [alphabet.name, *(borrowings(alphabet) if alphabet.name in shipped_names() else marked)]
    return frozenset(with_roles(names, [*groups, "other"]))
