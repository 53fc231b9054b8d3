"""The options by which commands choose a model."""

import argparse
from pathlib import Path

from appliance.alphabets import DEFAULT_ALPHABET
from appliance.errors import FingerspellError, ModelError
from appliance.reading.model import Model, load_model, parse_labels
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.translation import _


def add_model_options(parser: argparse.ArgumentParser, several: bool = False) -> None:
    parser.add_argument(
        "--alphabet", type=str.lower, help="lsm (default), or another that `model list` shows"
    )
    parser.add_argument(
        "--model",
        type=Path,
        action="append" if several else "store",
        metavar="FILE",
        help="in place of the alphabet's active model" + ("; may be repeated" if several else ""),
    )
    parser.add_argument("--labels", type=parse_labels, help="of a model that has none of its own")


def chosen_model(args: argparse.Namespace, path: Path | None) -> Model:
    """The model in the file at `path`, or else the one that a station here would use."""
    alphabet = args.alphabet or DEFAULT_ALPHABET
    if not path:
        if args.labels:
            raise FingerspellError("--labels: also give --model FILE")
        return load_model(ModelStore(Home.find().models).active(alphabet).path)
    return check_alphabet(load_model(path, args.labels, alphabet), args.alphabet)


def check_alphabet(model: Model, option: str | None) -> Model:
    """The model, unless `--alphabet` was given and names another alphabet than its own."""
    if option and option.lower() != model.alphabet.lower():
        raise ModelError(
            _(
                "{name}: it reads {own}, not {asked}; leave out --alphabet",
                name=model.name,
                own=model.alphabet,
                asked=option,
            )
        )
    return model
