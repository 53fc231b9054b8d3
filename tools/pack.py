"""Put the shipped alphabets' folders into their models, with no training.

python -m tools.pack                  every shipped model
python -m tools.pack MODEL...         other models of the shipped alphabets
python -m tools.pack --unpack NAME    first write what training worked out for a shipped model into its folder
"""

import argparse
import dataclasses
import json
import zipfile
from pathlib import Path

import tomlkit

from appliance.alphabets import shipped, shipped_alphabet, shipped_names
from appliance.files import write_atomically
from appliance.reading.classifier import Classifier
from appliance.reading.model import DESCRIPTION, load_model, shipped_model, with_alphabet


def packed(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        name = json.loads(archive.read(DESCRIPTION))["alphabet"]
    model = with_alphabet(path.read_bytes(), str(path), shipped_alphabet(name))
    return dataclasses.replace(model, inputs=Classifier(model).inputs).to_bytes()


def unpack(name: str) -> None:
    """For an alphabet whose hands and hints come from its photos alone."""
    alphabet, folder = load_model(shipped_model(name)).manual_alphabet, shipped.FOLDER / name
    shipped.save_poses(alphabet.poses, folder)
    table = tomlkit.parse((path := folder / "alphabet.toml").read_text("utf-8"))
    table["near"] = [" ".join(group) for group in alphabet.near]
    table["thumb_places"] = dict(alphabet.thumb_places)
    path.write_text(tomlkit.dumps(table), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", type=Path, default=[*map(shipped_model, shipped_names())])
    parser.add_argument("--unpack", choices=shipped_names())
    args = parser.parse_args()
    if args.unpack:
        unpack(args.unpack)
    for path in args.models:
        if (content := packed(path)) != path.read_bytes():
            write_atomically(path, content)
            print(path)


if __name__ == "__main__":
    main()
