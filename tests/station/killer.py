"""Run a command again and again, killed at one more line of the code that stores things each time.

Usage: killer.py HOME COPIES ARGUMENT...  The home as each kill left it is COPIES/0, COPIES/1 and so on.
It is a program of its own because it forks, which the threads of a test run would make unsafe.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from appliance.commands import main
from appliance.station.model_check import Trial
from appliance.teacher import backups, models  # noqa: F401 - loaded once, not by each child

WRITERS = ("/files.py", "settings_file.py", "restoring.py", "merging.py", "years.py")
STRIDE = int(os.environ.get("KILL_STRIDE", 1))


def die_after(lines):
    remaining = itertools.count(lines, -1)

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.endswith(WRITERS):
            return None
        if next(remaining) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)


if __name__ == "__main__":
    models.check_model = lambda *_: Trial(0, 0, {})  # it writes nothing, and would take most of the time
    for lines in itertools.count(0, STRIDE):
        os.environ["FINGERSPELL_HOME"] = str(shutil.copytree(sys.argv[1], Path(sys.argv[2], str(lines))))
        if not os.fork():
            die_after(lines)
            os._exit(main(sys.argv[3:]))
        if (status := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
            sys.exit(status)
