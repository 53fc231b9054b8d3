"""Make one of the tracker's int8 networks from MediaPipe's. docs/models.md describes them."""

import argparse
from pathlib import Path

from tools.tracker import follower, full, scout
from tools.tracker.graph import as_int8
from tools.tracker.material import gather
from tools.tracker.teaching import STEPS, teach
from tools.tracker.thinning import thin

SMALL = {"follower": follower, "scout": scout}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["full", *SMALL])
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("out", type=Path, help="the network to write")
    parser.add_argument("--start", type=Path, help="hand_landmark_lite.tflite, from mediapipe 0.10.18")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()
    if args.network == "full":
        args.out.write_bytes(full.network(gather(args.data)))
        return
    if not args.start:
        parser.error("a small network needs --start")
    recipe = SMALL[args.network]
    job = recipe.job(gather(args.data), args.start.read_bytes())
    cuts = job.cuts()
    thin(job.layers, cuts, recipe.KEPT)
    args.out.write_bytes(as_int8(teach(job, args.steps), job.outputs, cuts))


if __name__ == "__main__":
    main()
