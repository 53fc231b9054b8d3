"""Build hook: put Google's hand networks and the shipped models into the wheel."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Members of the mediapipe 0.10.18 wheel, with their SHA-256.
NETWORKS = {
    "mediapipe/modules/palm_detection/palm_detection_full.tflite": (
        "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54"
    ),
    "mediapipe/modules/hand_landmark/hand_landmark_full.tflite": (
        "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3"
    ),
}
# A fixed Python version and platform, so that the same wheel is found wherever the build runs.
DOWNLOAD = (
    "download --quiet --no-deps --only-binary :all: --python-version 3.11 "
    "--platform manylinux2014_x86_64 mediapipe==0.10.18"
)


def fetch_networks(folder: Path) -> None:
    """Unpack the networks into `folder`, unless they are there already."""
    wanted = {member: folder / Path(member).name for member in NETWORKS}
    if all(path.exists() and _is_pinned(member, path.read_bytes()) for member, path in wanted.items()):
        return
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "pip", *DOWNLOAD.split(), "--dest", scratch], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for member, path in wanted.items():
                network = wheel.read(member)
                if not _is_pinned(member, network):
                    raise RuntimeError(f"{member} in the mediapipe wheel does not have its pinned SHA-256")
                folder.mkdir(exist_ok=True)
                path.write_bytes(network)


def _is_pinned(member: str, network: bytes) -> bool:
    return hashlib.sha256(network).hexdigest() == NETWORKS[member]


class NetworksHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        fetch_networks(Path(self.root, "appliance", "vision", "networks"))
        if version != "editable":
            build_data["force_include"]["models"] = "appliance/models"
