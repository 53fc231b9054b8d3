"""`fingerspell model`: list, install, use, roll back and remove models."""

import argparse
import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from appliance.commands.options import check_alphabet
from appliance.errors import FingerspellError, ModelError
from appliance.reading.model import LARGEST_BYTES, Model, load_model, parse_labels, parse_model
from appliance.station.home import Home
from appliance.station.model_check import Trial, check_model
from appliance.station.model_store import ModelStore, StoredModel
from appliance.station.settings import salvage_settings
from appliance.station.settings_file import change_settings
from appliance.station.status import read_status

SWITCH_WAIT_SECONDS = 30  # the station needs under one; the rest is for a busy machine


class _Row(NamedTuple):
    name: str
    alphabet: str
    state: str
    labels: tuple[str, ...]
    fault: str


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, action: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=summary.capitalize() + ".")
        subparser.set_defaults(action=action)
        return subparser

    add("list", _list, "show the models").add_argument("--json", action="store_true", help="print JSON")
    install = add("install", _install, "try a model, keep it and switch to it")
    install.add_argument("file", metavar="FILE", help="a .tflite file, or - for standard input")
    install.add_argument(
        "--labels", type=parse_labels, help="a plain model's outputs, in order: A,B,C or ABC"
    )
    install.add_argument(
        "--alphabet", type=str.lower, help="a plain model's alphabet (default: the station's)"
    )
    install.add_argument("--name", help="what to call it (default: the file's name)")
    install.add_argument("--force", action="store_true", help="skip the check against the reference hands")
    install.add_argument("--bytes", type=int, metavar="N", help="with -, refuse it unless N bytes arrive")
    use = add("use", _use, "switch to a model that is already here")
    for subparser in (use, add("remove", _remove, "delete a model that is not in use")):
        subparser.add_argument("name", metavar="NAME", help="as `model list` shows it")
    for subparser in (install, use):
        subparser.add_argument(
            "--keep-alphabet", action="store_true", help="stay with the station's alphabet"
        )
    add("rollback", _rollback, "go back to the model before this one")


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    args.action(args, home, ModelStore(home.models))
    return 0


def _list(args: argparse.Namespace, home: Home, store: ModelStore) -> None:
    current = _alphabet(home)
    models = sorted(store.models(), key=lambda model: (model.alphabet != current, model.alphabet))
    rows = []
    for stored in models:
        is_chosen = stored == next(model for model in models if model.alphabet == stored.alphabet)
        state = ("in use" if stored.alphabet == current else "chosen") if is_chosen else "kept"
        try:
            labels, fault = load_model(stored.path).labels, ""
        except ModelError as error:
            labels, fault = (), str(error)
        rows.append(_Row(stored.name, stored.alphabet, "damaged" if fault else state, labels, fault))
    if args.json:
        print(json.dumps([row._asdict() for row in rows], ensure_ascii=False))
        return
    table = [("NAME", "ALPHABET", "STATE", "LABELS")]
    table += [(row.name, row.alphabet, row.state, row.fault or " ".join(row.labels)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _install(args: argparse.Namespace, home: Home, store: ModelStore) -> None:
    home.require_writable()
    model = _receive(args, args.alphabet or _alphabet(home))
    print(f"{model.name}: {_summary(model, check_model(model, args.force))}", flush=True)
    name = args.name or Path(model.name).name
    _choose(home, store, model.alphabet, args.keep_alphabet, lambda: store.add(model, name))


def _use(args: argparse.Namespace, home: Home, store: ModelStore) -> None:
    home.require_writable()
    model = load_model(store.find(args.name).path)  # the card may have damaged it since its trial
    _choose(home, store, model.alphabet, args.keep_alphabet, lambda: store.use(store.find(args.name)))


def _rollback(args: argparse.Namespace, home: Home, store: ModelStore) -> None:
    with home.changing(), store.changing():
        leaving = store.active(_alphabet(home))
        stored = store.previous(leaving)
        load_model(stored.path)  # never from a sound model to a damaged one
        # In this order, a power cut between the two never leaves the station's alphabet without a model.
        switched = _switch_alphabet(home, stored.alphabet)
        store.retire(leaving)
    print(f"The model for {stored.alphabet} is {stored.name} again.")
    _await_station(home, store, stored, switched)


def _remove(args: argparse.Namespace, home: Home, store: ModelStore) -> None:
    with home.changing(), store.changing():
        stored = store.find(args.name)
        if stored.alphabet == _alphabet(home) and stored == store.active(stored.alphabet):
            raise ModelError(f"{stored.name}: it is in use; first choose another with: fingerspell model use")
        store.remove(stored)
    print(f"Removed {stored.name}.")


def _receive(args: argparse.Namespace, alphabet: str) -> Model:
    if args.file == "-":
        name = args.name or "model"
        content = sys.stdin.buffer.read(LARGEST_BYTES + 1)
        if len(content) > LARGEST_BYTES:
            raise ModelError(f"{name}: larger than {LARGEST_BYTES // 2**20} MB, the limit for a model")
        if args.bytes not in (None, len(content)):
            raise ModelError(f"{name}: {len(content)} of its {args.bytes} bytes arrived; send it again")
        model = parse_model(content, name, args.labels, alphabet)
    else:
        model = load_model(Path(args.file), args.labels, alphabet)
    return replace(check_alphabet(model, args.alphabet), alphabet=model.alphabet.lower())


def _summary(model: Model, trial: Trial) -> str:
    speed = f"{len(model.labels)} labels, {trial.milliseconds:.1f} ms a hand"
    if not trial.readings:
        return f"{speed}; {model.alphabet} has no reference hands to check its labels against"
    return f"{speed}, {trial.right} of {len(trial.readings)} reference hands read right"


def _choose(
    home: Home, store: ModelStore, alphabet: str, keep_alphabet: bool, choose: Callable[[], StoredModel]
) -> None:
    with home.changing(), store.changing():
        # What is left takes the turn just before, so that a rollback returns to it.
        left = alphabet if keep_alphabet else _alphabet(home)
        before = store.use(store.active(left)).name if left in store.alphabets() else ""
        stored = choose()
        switched = not keep_alphabet and _switch_alphabet(home, alphabet)
    print(f"The model for {alphabet} is {'already' if stored.name == before else 'now'} {stored.name}.")
    _await_station(home, store, stored, switched)


def _alphabet(home: Home) -> str:
    return salvage_settings(home.settings)[0].alphabet


def _switch_alphabet(home: Home, alphabet: str) -> bool:
    return alphabet != _alphabet(home) and bool(change_settings(home, {"alphabet": alphabet}))


def _await_station(home: Home, store: ModelStore, stored: StoredModel, switched: bool) -> None:
    """Say what the running station has made of the change."""
    deadline = time.monotonic() + SWITCH_WAIT_SECONDS
    while status := read_status(home):
        if status.model == stored.name:
            print("The station is reading with it.")
            return
        if status.alphabet not in ("", stored.alphabet) and not switched:
            print(f"The station is reading {status.alphabet}, and will use it for {stored.alphabet}.")
            return
        if store.active(stored.alphabet).name != stored.name:
            print(f"Someone has since chosen {store.active(stored.alphabet).name}.")
            return
        if time.monotonic() > deadline:
            raise FingerspellError(f"{stored.name}: the station has not taken it up; see: fingerspell status")
        time.sleep(0.05)
    print("The station is not running; it will use this model when it starts.")
