"""Put the shipped alphabets' folders into their models, with no training.

python -m tools.pack             every shipped model
python -m tools.pack MODEL...    other models of the shipped alphabets
"""

import argparse
import dataclasses
import json
import zipfile
from pathlib import Path

from appliance.alphabets import shipped_alphabet, shipped_names
from appliance.files import write_atomically
from appliance.reading.classifier import Classifier
from appliance.reading.model import DESCRIPTION, shipped_model, with_alphabet


def packed(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        name = json.loads(archive.read(DESCRIPTION))["alphabet"]
    model = with_alphabet(path.read_bytes(), str(path), shipped_alphabet(name))
    return dataclasses.replace(model, inputs=Classifier(model).inputs).to_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", type=Path, default=[*map(shipped_model, shipped_names())])
    for path in parser.parse_args().models:
        if (content := packed(path)) != path.read_bytes():
            write_atomically(path, content)
            print(path)


if __name__ == "__main__":
    main()
