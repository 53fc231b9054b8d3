"""`fingerspell model`: list, install, use, roll back and remove models."""

import argparse
import json
from pathlib import Path

from appliance.commands.options import check_alphabet
from appliance.commands.terminal import STANDARD_STREAM, add_action, print_table, read_input, show
from appliance.errors import ModelError
from appliance.reading.model import LARGEST_BYTES, Model, load_model, parse_labels
from appliance.station.home import Home
from appliance.teacher import models
from appliance.teacher.settings import current_settings
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar=_("ACTION"), required=True)
    listing = add_action(actions, "list", _("show the models"), _list)
    listing.add_argument("--json", action="store_true", help=_("print JSON"))
    install = add_action(actions, "install", _("try a model, keep it and switch to it"), _install)
    add = install.add_argument
    add("file", metavar=_("FILE"), help=_("a .tflite file, or - for standard input"))
    add(
        "--labels",
        type=parse_labels,
        metavar=_("LIST"),
        help=_("a plain model's outputs, in order: A,B,C or ABC"),
    )
    add(
        "--alphabet",
        type=str.lower,
        metavar=_("NAME"),
        help=_("a plain model's alphabet (default: the station's)"),
    )
    add("--name", metavar=_("NAME"), help=_("what to call it (default: the file's name)"))
    add("--force", action="store_true", help=_("skip the check against the reference hands"))
    add("--bytes", type=int, metavar="N", help=_("with -, refuse it unless N bytes arrive"))
    use = add_action(actions, "use", _("switch to a model that is already here"), _use)
    remove = add_action(actions, "remove", _("delete a model that is not in use"), _remove)
    for subparser in (use, remove):
        subparser.add_argument("name", metavar=_("NAME"), help=_("as `model list` shows it"))
    for subparser in (install, use):
        subparser.add_argument(
            "--keep-alphabet", action="store_true", help=_("stay with the station's alphabet")
        )
    add_action(actions, "rollback", _("go back to the model before this one"), _roll_back)


def run(args: argparse.Namespace) -> int:
    args.action(args, Home.find())
    return 0


def _list(args: argparse.Namespace, home: Home) -> None:
    rows = [
        (row.stored.name, row.stored.alphabet, row.state, row.model.labels if row.model else (), row.fault)
        for row in models.list_models(home)
    ]
    if args.json:
        keys = ("name", "alphabet", "state", "labels", "fault")
        print(json.dumps([dict(zip(keys, row, strict=True)) for row in rows], ensure_ascii=False))
        return
    table = [
        (name, alphabet, _(state), fault or " ".join(labels)) for name, alphabet, state, labels, fault in rows
    ]
    print_table([(_("NAME"), _("ALPHABET"), _("STATE"), _("LABELS")), *table])


def _install(args: argparse.Namespace, home: Home) -> None:
    home.require_writable()
    model = check_alphabet(_receive(args, args.alphabet or current_settings(home).alphabet), args.alphabet)
    print(models.try_model(model, args.force), flush=True)
    show(models.install(home, model, args.name or Path(model.name).name, args.keep_alphabet))


def _use(args: argparse.Namespace, home: Home) -> None:
    show(models.use(home, args.name, args.keep_alphabet))


def _roll_back(args: argparse.Namespace, home: Home) -> None:
    show(models.roll_back(home))


def _remove(args: argparse.Namespace, home: Home) -> None:
    show(models.remove(home, args.name))


def _receive(args: argparse.Namespace, alphabet: str) -> Model:
    if args.file != STANDARD_STREAM:
        return load_model(Path(args.file), args.labels, alphabet)
    name, content = args.name or "model", read_input(args.file, LARGEST_BYTES)[0]
    if args.bytes not in (None, len(content)) and len(content) <= LARGEST_BYTES:
        raise ModelError(
            _(
                "{name}: {got} of its {size} bytes arrived; send it again",
                name=name,
                got=len(content),
                size=args.bytes,
            )
        )
    return models.receive(content, name, args.labels, alphabet)
