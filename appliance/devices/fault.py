"""How a device says that it is not working."""

from dataclasses import dataclass

from appliance.errors import FingerspellError

RETRY_SECONDS = 2.0
"""Between tries at a device that failed: prompt to someone who has just plugged it in, and nearly free."""


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    """Chooses what the screens say."""
    message: str
    """One line for `status` and the log, with the next step."""


def explain(device: str, error: Exception) -> str:
    """One line about any error, including those that no adapter foresaw."""
    if isinstance(error, FingerspellError):
        return str(error)
    return " ".join(f"{device}: {type(error).__name__}: {error}; run `fingerspell doctor`".split())
