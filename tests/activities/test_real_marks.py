import pytest

from appliance.media import video_frames
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.vision.tracker import open_tracker
from studies.true_marks import FPS, passes


@pytest.mark.parametrize(
    ("alphabet", "source", "made", "twins"),
    [
        ("lsm", "tec", "J", "IY"),
        ("lsm", "tec", "K", "P"),
        ("lsm", "tec", "Ñ", "N"),
        ("lsm", "tec", "Z", "D"),
        ("asl", "aslearn", "J", "IY"),
        ("asl", "aslearn", "Z", "D"),
        ("asl", "pwa", "I", "J"),
        ("asl", "pwa", "Y", "J"),
        ("asl", "pwa", "D", "Z"),
    ],
)
def test_a_real_clip_passes_for_its_letter_and_not_for_its_twin(data, alphabet, source, made, twins):
    pipeline = Pipeline(load_model(shipped_model(alphabet)), open_tracker())
    clip = min((data / alphabet / "clips" / source / made).iterdir())
    readings = list(pipeline.read(video_frames(clip, FPS)))
    assert [asked for asked in made + twins if passes(pipeline.observer.classifier, asked, readings)] == [
        made
    ]
