"""Tables of landmarks: one still hand a row, with no picture."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from appliance.errors import MediaError
from appliance.reading.model import clean_label


@dataclass(frozen=True)
class Table:
    points: np.ndarray
    """Rows × 21 × 3, as an unmirrored camera sees a right hand; NaN in a row without one."""
    labels: list[str]
    signers: list[str]
    """As `FILE/SIGNER`."""


def load_table(path: Path) -> Table:
    """An .npz of `points`, `letter` and `signer`."""
    try:
        with np.load(path) as file:
            labels = [clean_label(str(letter)) for letter in file["letter"]]
            signers = [f"{path.stem}/{signer}" for signer, _ in zip(file["signer"], labels, strict=True)]
            return Table(file["points"].astype(np.float32).reshape(len(labels), 21, 3), labels, signers)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise MediaError(
            f"{path}: not a landmark table; give an .npz with points, letter and signer"
        ) from error
