"""Catching a moving letter: the hand holds its start, moves when told, stops, and drops before the next."""

import io

import numpy as np

from appliance.vision.hand import FINGERS, Hand
from training.recording.prompts import Prompt

STILL_SECONDS = 0.8  # longer than a signer pauses within a letter
STILL_PALMS = 0.15  # how far the fingertips may stray meanwhile, on average
LEAST_PALMS = 0.5  # the smallest real movements take a fingertip twice as far
LONGEST_SECONDS = 5.0  # the slowest real ones take 2
LOST_SECONDS = 0.5  # the tracker may lose a fast hand for less
_TIPS = [joints[-1] for joints in FINGERS.values()]


class StrokeTake:
    """`prompt` is what the signer should do now."""

    def __init__(self) -> None:
        self.prompt = Prompt.HOLD_START
        self._frames: list[tuple[float, Hand | None]] = []
        self._seen_seconds = -np.inf
        self._moved_seconds: float | None = None

    def consider(self, seconds: float, hand: Hand | None, may_start: bool) -> list[tuple[float, Hand | None]]:
        """The frames of a stroke that has just ended, with the holds before and after it; else none."""
        self._frames.append((seconds, hand))
        if hand:
            self._seen_seconds = seconds
        if seconds - self._seen_seconds > LOST_SECONDS:
            moved = self.prompt is Prompt.MOVE and self._moved_seconds is not None
            self._start_again(
                Prompt.HOLD_END if moved or self.prompt is Prompt.HOLD_END else Prompt.HOLD_START
            )
        elif self.prompt is Prompt.MOVE:
            return self._follow(seconds, hand) if hand else []
        else:
            self._frames = self._last(STILL_SECONDS)
            if self.prompt in (Prompt.HOLD_START, Prompt.HOLD_END) and may_start and self._is_still():
                self.prompt = Prompt.MOVE
        return []

    def _follow(self, seconds: float, hand: Hand) -> list[tuple[float, Hand | None]]:
        first = next(seen for _, seen in self._frames if seen)
        if self._moved_seconds is None:
            if _travel(first, hand).max() >= LEAST_PALMS:
                self._moved_seconds = seconds
            else:
                self._frames = self._last(2 * STILL_SECONDS)
        elif seconds - self._moved_seconds >= STILL_SECONDS and self._is_still():
            stroke = self._frames
            self._start_again(Prompt.LOWER)
            return stroke
        elif seconds - self._moved_seconds > LONGEST_SECONDS + STILL_SECONDS:
            self._start_again(Prompt.TOO_LONG)
        return []

    def _start_again(self, prompt: Prompt) -> None:
        self.prompt, self._frames, self._moved_seconds = prompt, [], None

    def _last(self, span_seconds: float) -> list[tuple[float, Hand | None]]:
        """The fewest frames that cover that span, or all."""
        now = self._frames[-1][0]
        start = max(
            (at for at, (then, _) in enumerate(self._frames) if now - then >= span_seconds), default=0
        )
        return self._frames[start:]

    def _is_still(self) -> bool:
        (start, first), *_, (end, last) = frames = self._last(STILL_SECONDS) + self._frames[-1:]
        if not (first and last and end - start >= STILL_SECONDS):
            return False
        return all(_travel(last, seen).mean() <= STILL_PALMS for _, seen in frames if seen)


def stroke_file(letter: str, frames: list[tuple[float, Hand | None]]) -> bytes:
    """In the layout of a file of strokes: landmarks alone, as a right hand's. It names no signer."""
    left = np.mean([hand.left for _, hand in frames if hand]) > 0.5
    points = np.array([hand.points if hand else np.full((21, 3), np.nan) for _, hand in frames])
    np.savez_compressed(
        content := io.BytesIO(),
        points=(points * (-1 if left else 1, 1, 1)).astype(np.float32),
        seconds=np.array([seconds - frames[0][0] for seconds, _ in frames]),
        clip=np.zeros(len(frames), int),
        letter=[letter],
        signer=[""],
    )
    return content.getvalue()


def _travel(start: Hand, end: Hand) -> np.ndarray:
    """Of each fingertip, in palms."""
    return np.linalg.norm((end.points - start.points)[_TIPS, :2], axis=1) / start.palm_px
