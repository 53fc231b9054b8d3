"""The hands in photos, from which movements are rehearsed. Under a moving letter, each shows one instant."""

import collections
from collections.abc import Iterable

import numpy as np
from tqdm import tqdm

from appliance.media import load_picture
from training.examples.tracking import CachedTracker
from training.sources import Source

PHOTOS_A_SIGNER = 3  # of each letter
LOOKS = 4  # readings of each photo, which show how the tracker errs


def poses_in(photos: Iterable[Source], tracker: CachedTracker) -> dict[str, np.ndarray]:
    """For each label, the poses in a few photos by each signer."""
    groups = collections.defaultdict(list)
    for photo in photos:
        groups[photo.label, photo.signer].append(photo.path)
    poses: dict[str, list[np.ndarray]] = collections.defaultdict(list)
    for (label, _), paths in tqdm(groups.items(), "tracking", disable=None):
        for path in paths[:: max(len(paths) // PHOTOS_A_SIGNER, 1)][:PHOTOS_A_SIGNER]:
            poses[label] += [hand.pose for hand in tracker.track(load_picture(path), LOOKS)[1]]
    return {label: np.array(found) for label, found in poses.items() if found}
