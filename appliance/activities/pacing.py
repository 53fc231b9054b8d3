"""Keeping each message on the screen long enough for a child to read."""

from dataclasses import replace
from typing import Any

from appliance.activities.phrases import Say
from appliance.activities.view import Mark, View

LEAST_SECONDS = 2.0
PROMPT_SECONDS = 1.0  # for one that the pupil has already acted on
_PROMPTS = (Say.RAISE_HAND, Say.COPY, Say.SIGN, Say.SPELL, Say.AGAIN)


class MessagePacer:
    """A message gives way early only when what it is about has gone."""

    def __init__(self) -> None:
        self._shown = View()
        self._since_seconds = 0.0

    def paced(self, view: View, seconds: float) -> View:
        shown = self._shown
        if _message(view) != _message(shown):
            least = PROMPT_SECONDS if shown.say in _PROMPTS else LEAST_SECONDS
            if shown.say and _subject(view) == _subject(shown) and seconds - self._since_seconds < least:
                view = replace(view, **_message(shown))
            else:
                self._since_seconds = seconds
        self._shown = view
        return view


def _message(view: View) -> dict[str, Any]:
    return {name: getattr(view, name) for name in ("say", "then", "about", "mark", "fingers")}


def _subject(view: View) -> object:
    """A hint is about one letter, and the end of a task comes at once."""
    ended = view.mark is Mark.RIGHT or view.say is Say.MOVING_ON
    return view.activity, view.idle, view.board, view.summary, view.steps, view.tiles, view.position, ended
