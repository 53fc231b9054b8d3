"""Tables of landmarks: one still hand a row, with no picture."""

import csv
import io
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bs4 import UnicodeDammit

from appliance.errors import MediaError
from appliance.reading.model import clean_label

LARGEST_BYTES = 256 * 2**20  # about 200,000 rows of CSV at full precision
_COORDINATES = [f"{axis}{point}" for point in range(21) for axis in "xyz"]


@dataclass(frozen=True)
class Table:
    points: np.ndarray
    """Rows × 21 × 3, as an unmirrored camera sees a right hand; NaN in a row without one."""
    labels: list[str]
    signers: list[str]
    """As `FILE/SIGNER`."""


def load_table(path: Path) -> Table:
    """An .npz of `points`, `letter` and `signer`; or a CSV of `letter`, `signer` if known, and x0 to z20."""
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise MediaError(f"{path}: larger than {LARGEST_BYTES // 2**20} MB; split the table")
        points, letters, signers = _csv(path) if path.suffix.lower() == ".csv" else _npz(path)
        names = (unicodedata.normalize("NFC", name.strip()) for name, _ in zip(signers, letters, strict=True))
        return Table(
            np.asarray(points, np.float32).reshape(len(letters), 21, 3),
            [clean_label(letter) for letter in letters],
            [f"{path.stem}/{name or 'unknown'}" for name in names],
        )
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, csv.Error) as error:
        raise MediaError(f"{path}: not a landmark table; give one with points, letter and signer") from error


def _npz(path: Path) -> tuple[np.ndarray, list[str], list[str]]:
    with np.load(path) as file:
        return file["points"], file["letter"].astype(str).tolist(), file["signer"].astype(str).tolist()


def _csv(path: Path) -> tuple[np.ndarray, list[str], list[str]]:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    separator = max(",;\t", key=text.count)  # a row has more separators than decimal commas
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    headers = (
        [re.sub(r"[\W_]", "", cell.lower()).replace("label", "letter") for cell in row] for row in reader
    )
    header = next((row for row in headers if "letter" in row or "x0" in row), [])
    if missing := [name for name in ("letter", *_COORDINATES) if header.count(name) != 1]:
        raise MediaError(
            f"{path}: it needs one column {missing[0]}; name them letter, signer, x0, y0, z0 ... z20"
        )
    points, letters, signers = [], [], []
    for cells in reader:
        if not any(cell.strip() for cell in cells):
            continue
        row = dict(zip(header, cells, strict=False))
        try:
            if any(cells[len(header) :]):
                raise ValueError
            points.append([float(row[name].replace(",", ".").strip() or "nan") for name in _COORDINATES])
            letters.append(row["letter"])
        except (KeyError, ValueError) as error:
            raise MediaError(
                f"{path}: line {reader.line_num} is not a letter and 63 numbers; mend it"
            ) from error
        signers.append(row.get("signer", ""))
    return np.array(points), letters, signers
