"""`fingerspell words`: check, set and show the teacher's word list."""

import argparse
import contextlib
import json
import sys
from pathlib import Path

from appliance.alphabets import Alphabet, load_alphabet
from appliance.classroom.word_list import LARGEST_BYTES, parse_words, store_words, stored_words
from appliance.reading.model import load_model
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.settings import salvage_settings


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    check = actions.add_parser("check", help="print a list as it would be practised")
    store = actions.add_parser("set", help="make a list the station's")
    show = actions.add_parser("show", help="print the station's list")
    for subparser in (check, store):
        subparser.add_argument("file", metavar="FILE", help="plain text or CSV, or - for standard input")
        subparser.add_argument("--alphabet", type=str.lower, help="default: the station's")
    for subparser in (check, show):
        subparser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    words = stored_words(home.words) if args.action == "show" else _read(args, home)
    if args.action == "set":
        with home.changing():
            store_words(home.words, words)
        print(f"The station has {len(words)} word{'s' * (len(words) != 1)} to practise.")
    elif args.json:
        print(json.dumps(words, ensure_ascii=False))
    elif words:
        print(*words, sep="\n")
    return 0


def _read(args: argparse.Namespace, home: Home) -> list[str]:
    piped = args.file == "-"
    with contextlib.nullcontext(sys.stdin.buffer) if piped else Path(args.file).open("rb") as file:
        content = file.read(LARGEST_BYTES + 1)
    name = "standard input" if piped else args.file
    word_list = parse_words(content, name, _alphabet(args.alphabet, home))
    for heading in word_list.headings:
        print(f"fingerspell: {name}: left out the heading {heading}", file=sys.stderr)
    return word_list.words


def _alphabet(name: str | None, home: Home) -> Alphabet:
    alphabet = load_alphabet(name or salvage_settings(home.settings)[0].alphabet)
    if alphabet.letters:
        return alphabet
    return load_alphabet(alphabet.name, load_model(ModelStore(home.models).active(alphabet.name).path).labels)
