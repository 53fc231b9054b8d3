"""Make the tracker's int8 landmark network from MediaPipe's float one.

Format 1 models learned from the committed file's feature map, so that file stays as it is. A new run, whose
sample of photos differs, is written to the path that you give.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from appliance.alphabets import shipped_names
from appliance.media import load_picture
from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER
from appliance.vision.region import Region
from appliance.vision.tracker import LiteTracker
from tools.tracker.graph import OPS, Layer, read_layers, run
from training.backend import to_tflite
from training.examples import vary
from training.public import may_teach
from training.sources import find_sources, left_out

FEATURE_TENSOR = 142  # the last block at 14 × 14: fine enough to hold a thumb that the landmarks miss
CUTS = 600
CALIBRATION_CUTS = 200
DEAD_RANGE = 0.02  # under one int8 step of a channel that is clipped at 6
CHANNEL_MULTIPLE = 16  # XNNPACK works on this many at once


def sample_cuts(data: Path) -> Iterator[np.ndarray]:
    """Hands, and one cut in five of something else: without those, presence could never fall below 0.5."""
    rng = np.random.default_rng(0)
    tracker = LiteTracker(quantized=False)
    roles = ("test", "tune", "conditions")
    unseen = {name for group in shipped_names() for role in roles for name in left_out(group, role)}
    unseen.add("equipo3/mixed")  # it holds hands of every signer of its source
    photos = [source for source in find_sources([data]) if source.kind == "photo"]
    photos = [
        photo for photo in photos if may_teach(photo.signer, photo.label) and photo.signer not in unseen
    ]
    for count, index in enumerate(rng.permutation(len(photos))[:CUTS]):
        pixels = load_picture(photos[index].path)
        if hand := tracker.find(pixels):
            if count % 2:
                affine = vary.warp(rng, hand, 1.4 * Region.of_landmarks(hand.points).side, 300, turn=0.2)
                pixels, hand = vary.refilmed(rng, pixels, affine, 300), vary.moved(hand, affine)
            region = Region.of_landmarks(hand.points)
            if count % 5 == 0:
                x, y = rng.uniform(0, pixels.shape[1::-1])
                region = Region(x, y, region.side * rng.uniform(0.1, 0.9), rng.uniform(0, 6))
            yield landmarks.network_input(pixels, region)[None] / np.float32(255)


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
    cuts = list(sample_cuts(arguments.data))
    layers, outputs = read_layers((NETWORKS_FOLDER / landmarks.FLOAT_NETWORK).read_bytes())
    drop_dead_channels(layers, cuts)

    def network(pixels: np.ndarray) -> list[np.ndarray]:
        values = run(layers, pixels)
        return [values[tensor] for tensor in (*outputs, FEATURE_TENSOR)]

    calibration = [[cut] for cut in cuts[:CALIBRATION_CUTS]]
    content = to_tflite(network, [cuts[0].shape[1:]], calibration, byte_input=True)
    arguments.out.write_bytes(content)


if __name__ == "__main__":
    main()
