import contextlib
import os
import subprocess
import sys

PHONE = {
    "viewport": {"width": 360, "height": 720},
    "is_mobile": True,
    "has_touch": True,
    "locale": "es-MX",
    "ignore_https_errors": True,
}


@contextlib.contextmanager
def console(home, *options):
    """The real command on a free port; yields the address that it printed."""
    command = [sys.executable, "-m", "appliance", "console", "--port", "0", *options]
    environment = os.environ | {"FINGERSPELL_HOME": str(home.folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
            assert process.wait(60) == 0
