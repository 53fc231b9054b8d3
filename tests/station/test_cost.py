import itertools
import time

from appliance.devices.cameras.playback import DRAWN_FPS, drawn_frames
from appliance.reading.model import shipped_model
from studies.daemon_cost import measure_daemon
from tests.station.classroom import film


def test_the_daemons_benchmark_measures_a_station_that_reads(tmp_path):
    frames = list(itertools.islice(drawn_frames("lsm", "L"), 18))
    started = time.monotonic()
    cost = measure_daemon(film(tmp_path / "l.avi", frames, DRAWN_FPS), shipped_model("lsm"), rounds=1)
    assert (cost.frames, cost.text) == (len(frames), "L")
    assert min(cost.cpu_ratio, cost.first_frame_seconds, cost.slowed_fps, *cost.slowed_delay_ms) > 0
    assert max(cost.slowed_delay_ms) < 1000 * (time.monotonic() - started)  # both ends are on one clock
    assert min(cost.peak_memory_mb, cost.video_peak_memory_mb) > 20  # no Python with OpenCV is smaller
