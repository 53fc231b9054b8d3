"""Where training keeps the tracker's results and its checkpoints."""

import os
import shutil
from pathlib import Path

_CONTENTS = ("tracked", "tracked-1", "checkpoints")


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "fingerspell")


def empty_cache(folder: Path) -> bool:
    """Delete all that training has put there, and nothing else. Returns whether there was any.

    One signer's part cannot be picked out: it is filed by the content of pictures, which may be gone.
    """
    present = [folder / name for name in _CONTENTS if (folder / name).exists()]
    for path in present:
        shutil.rmtree(path.resolve())
    return bool(present)
