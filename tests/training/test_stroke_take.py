import io

import numpy as np
import pytest

from appliance.drawn.rendering import place
from appliance.vision.hand import Hand
from tests.training.drawn_data import POSES
from training.recording.prompts import Prompt
from training.recording.stroke_take import StrokeTake, stroke_file

FPS = 10
HOLD, AWAY, OUT = [0.0] * 12, [None] * 8, np.linspace(0, 2, 8).tolist()


def follow(palms, left=False):
    """The strokes caught from a hand that is that far to one side in each frame, and the last prompt."""
    take, strokes = StrokeTake(), []
    for count, x in enumerate(palms):
        hand = None if x is None else Hand(place(POSES["I"], (200 + 80 * x, 230), 80, left), left)
        strokes += filter(None, [take.consider(count / FPS, hand, may_start=True)])
    return strokes, take.prompt


@pytest.mark.parametrize(
    ("palms", "caught", "prompt"),
    [
        (HOLD * 9, 0, Prompt.MOVE),
        (OUT + OUT[::-1], 0, Prompt.HOLD_START),
        (HOLD + OUT + [2] * 10, 1, Prompt.LOWER),
        (HOLD + OUT + [2] * 4 + OUT[::-1] + HOLD, 1, Prompt.LOWER),
        (HOLD + OUT[:4] + [None] * 3 + [2] * 12, 1, Prompt.LOWER),
        (HOLD + OUT + [2] * 20 + OUT[::-1] + HOLD, 1, Prompt.LOWER),
        ((HOLD + OUT + [2] * 10 + AWAY) * 2, 2, Prompt.HOLD_START),
        (HOLD + OUT + AWAY, 0, Prompt.HOLD_END),
        (HOLD + (OUT + OUT[::-1]) * 5, 0, Prompt.TOO_LONG),
    ],
    ids=["frozen", "no hold", "out", "pause", "blurred", "the way back", "twice", "dropped", "endless"],
)
def test_a_stroke_runs_from_one_hold_to_the_next(palms, caught, prompt):
    strokes, last = follow(palms)
    assert (len(strokes), last) == (caught, prompt)
    assert all(stroke[0][1].points[0, 0] == 200 for stroke in strokes)


def test_a_left_hands_stroke_is_stored_as_a_right_hands_with_its_gaps():
    (stroke,), _ = follow(HOLD + OUT[:4] + [None] + [2] * 12, left=True)
    points = np.load(io.BytesIO(stroke_file("J", stroke)))["points"]
    assert Hand(points[0], False).pose == pytest.approx(POSES["I"], abs=0.01)
    assert points[-1, 0, 0] < points[0, 0, 0] and np.isnan(points[:, 0, 0]).sum() == 1
