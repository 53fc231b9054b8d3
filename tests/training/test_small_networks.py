"""The tools that make the tracker's small networks."""

import types

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.vision import scout
from appliance.vision.region import Region
from tools.tracker import teaching
from tools.tracker.graph import OPS, Layer, ops, run
from tools.tracker.scout import mirrored, wanted
from tools.tracker.thinning import thin

PLACES = st.floats(1, scout.SIZE - 1)
REGIONS = st.builds(Region, PLACES, PLACES, st.floats(20, 170), st.floats(-3, 3))


@given(REGIONS, st.booleans())
def test_the_scout_reads_back_the_region_that_it_is_taught(region, mirror):
    answers = mirrored(wanted([region])) if mirror else wanted([region])
    answers[..., 0] = 8 * answers[..., 0] - 4
    perfect = types.SimpleNamespace(_network=types.SimpleNamespace(run=lambda _: [answers]))
    pixels = np.zeros((2 * scout.SIZE, 2 * scout.SIZE, 3), np.uint8)
    (found,) = scout.Scout.detect(perfect, pixels, Region.of_picture(pixels))
    x, angle = (scout.SIZE - region.x, -region.angle) if mirror else (region.x, region.angle)
    assert found.distance(Region(2 * x, 2 * region.y, 2 * region.side, angle)) < 1e-3


def block(copies):
    """Sixteen channels, each there that many times."""
    rng = np.random.default_rng(0)
    widening, spatial = rng.normal(0, 1, (16, 3, 3, 3)), rng.normal(0, 0.5, (1, 3, 3, 16))
    kernels = (
        np.tile(widening, (copies, 1, 1, 1)),
        np.tile(spatial, copies),
        rng.normal(0, 0.2, (4, 1, 1, 16 * copies)),
    )
    kinds, sizes = (OPS.CONV_2D, OPS.DEPTHWISE_CONV_2D, OPS.CONV_2D), (16 * copies, 16 * copies, 4)
    return [
        Layer(kind, [at], at + 1, 1, at < 2, np.float32(kernel), np.ones(size, np.float32))
        for at, (kind, kernel, size) in enumerate(zip(kinds, kernels, sizes, strict=True))
    ]


def test_thinning_drops_the_channels_that_others_can_stand_in_for():
    layers, cuts = block(3), np.random.default_rng(1).random((9, 1, 12, 12, 3), np.float32)
    before = np.array(run(layers, cuts[0])[3])
    thin(layers, cuts[1:], 1 / 3)
    assert len(layers[1].bias) == 16
    assert np.array(run(layers, cuts[0])[3]) == pytest.approx(before, abs=0.02)


def test_teaching_lessens_the_loss_and_leaves_frozen_layers(monkeypatch):
    for name, value in {"POOL": 48, "REPORTS": 2, "ROUNDED_REPORTS": 1, "RATE": 0.05}.items():
        monkeypatch.setattr(teaching, name, value)

    def lesson(rng):
        return rng.integers(0, 256, (8, 8, 3), np.uint8), np.zeros((8, 8, 4), np.float32)

    job = teaching.Job(
        block(1), [3], lesson, np.copy, lambda said, taught: ops.mean(abs(said[0] - taught)), 1
    )
    taught = teaching.teach(job, 80)
    before, after = (np.abs(run(layers, job.cuts(1)[0])[3]).mean() for layers in (job.layers, taught))
    assert after < before / 2 and np.array_equal(taught[0].kernel, job.layers[0].kernel)
