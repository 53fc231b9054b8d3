"""Who is let in, and how often a stranger may guess. Both live in memory, and end with the console."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

VISIT_SECONDS = 12 * 3600  # a school day
MOST_VISITS = 50
GUESS_SECONDS = 300
GUESSES_EACH = 5
GUESSES_IN_ALL = 50  # against someone who changes address


@dataclass
class Visit:
    credential: str
    """What let it in. It ends when that changes."""
    began_seconds: float
    cookie: str = field(default_factory=secrets.token_urlsafe)
    form_token: str = field(default_factory=secrets.token_urlsafe)
    """Every form carries it, and no other site can know it."""
    messages: list[tuple[str, str]] = field(default_factory=list)
    """Kinds and texts for the next page to show."""


class Visits:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._visits: deque[Visit] = deque(maxlen=MOST_VISITS)
        self._guesses: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def begin(self, credential: str) -> Visit:
        with self._lock:
            self._visits.append(visit := Visit(credential, self._clock()))
        return visit

    def find(self, cookie: str, credential: str) -> Visit | None:
        with self._lock:
            for visit in self._visits:
                if is_same(visit.cookie, cookie) and visit.credential == credential:
                    return visit if self._clock() - visit.began_seconds < VISIT_SECONDS else None
        return None

    def end(self, visit: Visit) -> None:
        visit.credential = secrets.token_urlsafe()

    def may_guess(self, address: str) -> bool:
        """Counts the guess before it is checked, so that many at once gain nothing."""
        with self._lock:
            now = self._clock()
            while self._guesses and now - self._guesses[0][0] >= GUESS_SECONDS:
                self._guesses.popleft()
            own = sum(guesser == address for _seconds, guesser in self._guesses)
            if own >= GUESSES_EACH or len(self._guesses) >= GUESSES_IN_ALL:
                return False
            self._guesses.append((now, address))
            return True

    def forgive(self, address: str) -> None:
        with self._lock:
            self._guesses = deque(guess for guess in self._guesses if guess[1] != address)


def is_same(secret: str, given: str) -> bool:
    return secrets.compare_digest(secret.encode(), given.encode(errors="replace"))
