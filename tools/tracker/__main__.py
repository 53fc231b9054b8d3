"""Make the tracker's int8 landmark network from MediaPipe's float one.

Format 1 models learned from the committed file's feature map, so that file stays as it is. A new run, whose
sample of photos differs, is written to the path that you give.
"""

import argparse
from pathlib import Path

import numpy as np

from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER
from tools.tracker.cuts import Scenes
from tools.tracker.graph import OPS, Layer, read_layers, run
from training.backend import taking_bytes, to_tflite

FEATURE_TENSOR = 142  # the last block at 14 × 14: fine enough to hold a thumb that the landmarks miss
CUTS = 600
CALIBRATION_CUTS = 200
DEAD_RANGE = 0.02  # under one int8 step of a channel that is clipped at 6
CHANNEL_MULTIPLE = 16  # XNNPACK works on this many at once


def drop_dead_channels(layers: list[Layer], cuts: list[np.ndarray]) -> None:
    """Remove the inner channels that no picture moves: over half of those in the last four blocks."""
    places = [place for place, layer in enumerate(layers) if layer.kind == OPS.DEPTHWISE_CONV_2D]
    limits: dict[int, list[np.ndarray]] = {place: [] for place in places}
    for cut in cuts:
        values = run(layers, cut)
        for place, seen in limits.items():
            value = values[layers[place].output].numpy()
            seen += [value.min(axis=(0, 1, 2)), value.max(axis=(0, 1, 2))]
    for place, seen in limits.items():
        ranges, levels = np.ptp(seen, axis=0), np.mean(seen, axis=0)
        count = np.count_nonzero(ranges < DEAD_RANGE) // CHANNEL_MULTIPLE * CHANNEL_MULTIPLE
        dead, kept = (np.sort(part) for part in np.split(np.argsort(ranges, kind="stable"), [count]))
        widening, spatial, after = layers[place - 1 : place + 2]
        widening.kernel, widening.bias = widening.kernel[kept], widening.bias[kept]
        spatial.kernel, spatial.bias = spatial.kernel[..., kept], spatial.bias[kept]
        source = after.output if after.kind == OPS.MEAN else spatial.output
        for layer in (layer for layer in layers if layer.inputs == [source]):
            layer.bias = layer.bias + (layer.kernel[..., dead] @ levels[dead]).ravel()
            layer.kernel = layer.kernel[..., kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("out", type=Path, help="the network to write")
    arguments = parser.parse_args()
    scenes, rng = Scenes(arguments.data), np.random.default_rng(0)
    cuts = [landmarks.network_input(*scenes.draw(rng))[None] / np.float32(255) for _ in range(CUTS)]
    layers, outputs = read_layers((NETWORKS_FOLDER / landmarks.FLOAT_NETWORK).read_bytes())
    drop_dead_channels(layers, cuts)

    def network(pixels: np.ndarray) -> list[np.ndarray]:
        values = run(layers, pixels)
        return [values[tensor] for tensor in (*outputs, FEATURE_TENSOR)]

    calibration = [[cut] for cut in cuts[:CALIBRATION_CUTS]]
    shape = cuts[0].shape[1:]
    arguments.out.write_bytes(taking_bytes(to_tflite(network, [shape], calibration), shape))


if __name__ == "__main__":
    main()
