"""The station's events as lines of JSON, for `run --json` and `watch`. See docs/station.md."""

import json
from collections.abc import Iterable, Iterator

from appliance.activities.events import Marked, Output, RoundEnded
from appliance.classroom.progress import Outcome
from appliance.spelling.events import Deleted, Event, Typed

LONGEST_WORD = 1000  # a hand that never pauses must not fill the memory
_OUTCOMES = {Outcome.RIGHT: "right", Outcome.MISSED: "miss", Outcome.SKIPPED: "skip"}


class EventLines:
    """No line names a pupil."""

    def __init__(self) -> None:
        self._word: list[str] = []

    def of_spelling(self, events: Iterable[Event], seconds: float) -> Iterator[str]:
        for event in events:
            if isinstance(event, Typed):
                self._word = [*self._word[1 - LONGEST_WORD :], event.letter]
                yield _line(
                    "letter", seconds, letter=event.letter, confidence=round(float(event.confidence), 2)
                )
            elif isinstance(event, Deleted):
                del self._word[-1:]
                yield _line("delete", seconds)
            elif self._word:
                yield _line("word", seconds, text="".join(self._word))
                self._word = []

    def of_output(self, output: Output) -> Iterator[str]:
        if isinstance(output, Marked):
            outcome = _OUTCOMES[output.outcome]
            seen = output.asked if output.outcome is Outcome.RIGHT else output.seen
            more = {"first": output.first, "activity": output.activity}
            yield _line("mark", output.seconds, asked=output.asked, outcome=outcome, seen=seen, **more)
        elif isinstance(output, RoundEnded):
            summary = output.summary
            score = {"right": summary.right, "asked": summary.asked, "skipped": summary.skipped}
            yield _line("round", output.seconds, activity=output.activity, **score)


def _line(event: str, seconds: float, **values: object) -> str:
    return json.dumps({"event": event, "seconds": round(float(seconds), 2), **values}, ensure_ascii=False)
