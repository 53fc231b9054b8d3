"""The tracker's int8 landmark network, which is MediaPipe's float one without its dead channels.

Format 1 models learned from the committed file's feature map, so that file stays as it is. A new run's
sample of photos differs.
"""

import numpy as np

from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER
from tools.tracker.cuts import cut_of_hand
from tools.tracker.graph import as_int8, read_layers
from tools.tracker.material import Material
from tools.tracker.thinning import thin

FEATURE_TENSOR = 142  # the last block at 14 × 14: fine enough to hold a thumb that the landmarks miss
CUTS = 600


def network(material: Material) -> bytes:
    rng = np.random.default_rng(0)
    cuts = [landmarks.network_input(*cut_of_hand(material, rng))[None] / np.float32(255) for _ in range(CUTS)]
    layers, outputs = read_layers((NETWORKS_FOLDER / landmarks.FLOAT_NETWORK).read_bytes())
    thin(layers, cuts, kept=1)
    return as_int8(layers, [*outputs, FEATURE_TENSOR], cuts)
