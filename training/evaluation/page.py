"""An evaluation as one HTML page that needs no other file."""

import base64
from collections.abc import Sequence
from pathlib import Path

import cv2
import jinja2
import numpy as np

from appliance.drawn.rendering import draw_hand, place
from appliance.media import load_picture
from appliance.vision.region import Region
from training.evaluation import conditions, summary
from training.evaluation.charts import draw_charts
from training.evaluation.figures import SHARES, Figures
from training.evaluation.report import Results
from training.evaluation.samples import Sample

MOST_PICTURES = 240  # for each model; about 1 MB
PICTURE_PX = 144


def render_page(report: Figures, results: Sequence[Results], pictures: bool = True) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": summary.percent,
        "points": summary.points,
        "decimal": _decimal,
        "base64": lambda content: base64.b64encode(content).decode(),
        "file_name": lambda name: Path(name).name,
    }
    shown = MOST_PICTURES if pictures else 0
    return environment.get_template("page.html").render(
        report=report,
        warnings=list(summary.warnings(report)),
        titles=summary.TITLES,
        shares=list(SHARES),
        limits=conditions,
        charts=[draw_charts(model) for model in report["models"]],
        pictures=[[_picture(sample) for sample in own.misread[:shown]] for own in results],
    )


def _decimal(value: float | None, places: int = 3) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def _picture(sample: Sample) -> bytes:
    """A JPEG of the hand; of the whole photo if none was found, and of the drawn hand for a landmark row."""
    hand = sample.sighting.hand
    if sample.row is None:
        pixels = load_picture(sample.source.path)
        region = Region.of_box(hand.box, 1.3) if hand else Region.of_picture(pixels)
        twice = region.cut(pixels, 2 * PICTURE_PX)
        picture = cv2.resize(twice, (PICTURE_PX, PICTURE_PX), interpolation=cv2.INTER_AREA)
    else:
        picture = np.full((PICTURE_PX, PICTURE_PX, 3), 235, np.uint8)
        if hand:
            pose = hand.pose - (hand.pose.min(axis=0) + hand.pose.max(axis=0)) / 2
            draw_hand(picture, place(pose, (PICTURE_PX / 2,) * 2, 0.75 * PICTURE_PX / max(np.ptp(pose), 1.5)))
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()
