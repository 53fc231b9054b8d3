"""What the runner expects of an activity, and the end of a round."""

from collections.abc import Sequence
from dataclasses import replace

from appliance.activities.events import RoundEnded
from appliance.activities.phrases import Action, Say
from appliance.activities.sitting import Sitting
from appliance.activities.view import Button, Entry, Legend, Mark, Summary, View
from appliance.classroom.progress import Outcome
from appliance.reading.pipeline import Reading

SUMMARY_SECONDS = 8.0
MOST_TO_PRACTISE = 5


class Activity:
    presses: Legend = ()
    holds: Legend = ()
    """What a long press does, where that differs."""
    finished = False
    summary: Summary | None = None
    """How it went, once it has finished, if it was a round."""

    def step(self, reading: Reading) -> None:
        raise NotImplementedError

    def show(self, view: View) -> View:
        raise NotImplementedError

    def act(self, entry: Entry) -> None:
        """A button's action, or the entry of one of its own cards."""

    def answer(self, text: str) -> None:
        """What was typed on the page."""

    def resume(self, seconds: float) -> None:
        """Carry on after a menu, whose time does not count."""


class RoundEnd(Activity):
    """The score, what to practise and the map of letters."""

    presses = ((Button.ONE, Action.GO_ON), (Button.TWO, Action.PUPIL), (Button.THREE, Action.ACTIVITY))

    def __init__(self, sitting: Sitting, activity: str, summary: Summary, seconds: float) -> None:
        self._summary, self._chart, self._since_seconds = summary, sitting.chart, seconds
        sitting.outputs.append(RoundEnded(seconds, activity, summary))

    def step(self, reading: Reading) -> None:
        # The next round must not begin in the middle of a word, whose end would count as misses.
        signing = bool(reading.spelling.letter or reading.spelling.unsettled)
        self.finished |= reading.sighting.seconds - self._since_seconds >= SUMMARY_SECONDS * (1 + signing)

    def act(self, entry: Entry) -> None:
        self.finished |= entry is Action.GO_ON

    def show(self, view: View) -> View:
        view = replace(view, summary=self._summary, chart=self._chart)
        if self._summary.right == self._summary.asked:
            return replace(view, say=Say.ALL_RIGHT, mark=Mark.RIGHT)
        went_well = 2 * self._summary.right >= self._summary.asked
        return replace(view, say=Say.GOOD_WORK if went_well else Say.KEEP_PRACTISING)


def summarised(first_tries: Sequence[tuple[str, Outcome]], skipped: int) -> Summary:
    """From what was asked, each with the outcome of its first try."""
    wrong = [asked for asked, outcome in first_tries if outcome is not Outcome.RIGHT]
    practise = sorted(dict.fromkeys(wrong), key=wrong.count, reverse=True)[:MOST_TO_PRACTISE]
    return Summary(len(first_tries) - len(wrong), len(first_tries), skipped, tuple(practise))
