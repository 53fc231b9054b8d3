"""How a device says that it is not working."""

from appliance.activities.view import Fault
from appliance.errors import FingerspellError
from appliance.translation import _

RETRY_SECONDS = 2.0
"""Between tries at a device that failed: prompt to someone who has just plugged it in, and nearly free."""


Faults = dict[Fault, str]
"""What the screens should say, each with one line for `status` and the log that gives the next step."""


def explain(device: str, error: Exception) -> str:
    """One line about any error, including those that no adapter foresaw."""
    if isinstance(error, FingerspellError):
        return str(error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return _("{device}: {cause}; check its cable, or reboot", device=device, cause=cause)
