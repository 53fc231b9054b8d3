"""The fingerspelling reader that runs on the Pi."""

import os

# numpy and OpenCV read these once, as they load.
# Our matrices and pictures are tiny: pools of threads would spend more in spinning than they save.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
# OpenCV and FFmpeg print complaints of their own; ours name the file. -8 is AV_LOG_QUIET.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
