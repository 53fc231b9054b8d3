"""Deciding which letter to show, and which to type, double or take back."""

import collections
import math
from collections.abc import Collection, Mapping

from appliance.alphabets import Movement
from appliance.sighting import DELETE, NOT_LETTERS, SPACE
from appliance.spelling.events import Deleted, Event, Spelling, Typed, WordEnded
from appliance.spelling.holding import Glimpse
from appliance.spelling.typed_sign import TypedSign

# Seconds of a sure, still hold. The first two fall on the third and fourth frame at 15 frames a second.
SHOW_SECONDS = 0.1
TYPE_SECONDS = 0.19
GESTURE_SECONDS = 0.6  # a false SPACE or DELETE costs more than a false letter
CORRECTION_SECONDS = 0.5  # the lead with which another reading of an unmoved hand replaces the first
FLEETING_SECONDS = 0.29  # a first letter held no longer was only the shape in which the hand arrived
LINGER_SECONDS = 0.35  # a letter stays on screen while the hand changes to the next

# Moving letters, chosen on the tuning half of the clips and strokes.
MOVEMENT_CHANCE = 0.4  # under half, since one network of three often doubts a real hand
OVER_CHANCE = 0.1  # a movement is over once its chance has been below this
OVER_SECONDS = 0.3  # for this long
SHAPES_SECONDS = 0.6  # the part of a movement whose handshapes are remembered
SETTLED_SECONDS = 0.4  # a last pose that is held this long stays one, whatever the network forgets
RETURN_SECONDS = 0.3  # the extra hold for the I of JI, as a hand may also just swing back


class Typist:
    """`unread` are the labels that type nothing, and `threshold` is the model's."""

    def __init__(self, movements: Mapping[str, Movement], unread: Collection[str], threshold: float) -> None:
        self._movements, self._unread, self._threshold = movements, unread, threshold
        self._recent: collections.deque[Glimpse] = collections.deque(maxlen=40)
        self._made: collections.deque[TypedSign] = collections.deque(maxlen=3)
        self._events: list[Event] = []
        self._in_word = False
        self._opener: TypedSign | None = None  # the first letter of the word
        self.forget()

    def forget(self) -> None:
        """The hand has gone for good."""
        self._recent.clear()
        self._made.clear()
        self._shown, self._shown_seconds, self._moving_seconds = "", -math.inf, -math.inf
        self._free_seconds = 0.0  # held since the hand was last taken for the sign already typed

    def spelling(self, seconds: float) -> Spelling:
        """What to show now, and the events since this was last asked."""
        events, self._events = tuple(self._events), []
        return Spelling(self._shown if seconds - self._shown_seconds <= LINGER_SECONDS else "", events)

    def end_word(self, seconds: float) -> None:
        if self._in_word:
            self._events.append(WordEnded(seconds))
        self._in_word = False

    def miss(self, seconds: float) -> None:
        """A frame without the hand."""
        if self._made:
            self._made[-1].miss(self._recent[-1], seconds)

    def watch(self, glimpse: Glimpse, doubled: bool) -> bool:
        """A frame with the hand, which may have just slid or bounced. Returns whether it shows a letter."""
        self._recent.append(glimpse)
        self._free_seconds += glimpse.gain
        for made in self._made:
            made.watch(glimpse)
        self._watch_motion(glimpse)
        last, label = self._last, glimpse.label
        if last and self._trails(last, glimpse):
            self._free_seconds = 0.0
            self._show(last.sign, glimpse)
        elif label in NOT_LETTERS:
            if label not in self._unread and self._held_seconds(glimpse) >= GESTURE_SECONDS:
                self._gesture(glimpse)
        elif doubled:
            self.double(glimpse)
        elif last and not last.released and (label == last.sign or last.unmoved(glimpse.form)):
            self._free_seconds = 0.0
            self._keep(last, glimpse)
        else:
            self._new_letter(glimpse)
        return self._shown_seconds == glimpse.seconds

    def double(self, glimpse: Glimpse) -> None:
        letter, last = glimpse.label, self._last
        if last is None or last.sign != letter:
            # Only LL and RR may slide before their letter was ever still.
            if letter * 2 not in self._movements or glimpse.score < self._threshold:
                return
            self._type(TypedSign(letter, [glimpse]), glimpse)
        elif last.doubled:
            return
        self._type(TypedSign(letter, [glimpse], doubled=True), glimpse)

    @property
    def _last(self) -> TypedSign | None:
        return self._made[-1] if self._made else None

    def _held_seconds(self, glimpse: Glimpse) -> float:
        """How long this label has been held without being typed."""
        last = self._last
        return last.regained if last and last.sign == glimpse.label else min(glimpse.held, self._free_seconds)

    def _new_letter(self, glimpse: Glimpse) -> None:
        if min(glimpse.held, self._free_seconds) >= SHOW_SECONDS:
            self._show(glimpse.label, glimpse)
        if self._held_seconds(glimpse) >= TYPE_SECONDS:
            last = self._last
            made = TypedSign(glimpse.label, [glimpse], anew=last is not None and last.sign == glimpse.label)
            if last and last is self._opener and self._in_word and last.lasted < FLEETING_SECONDS:
                self._made.pop()
                self._type(made, glimpse, replaces=1)
            else:
                self._opener = self._opener if self._in_word else made
                self._type(made, glimpse)

    def _keep(self, last: TypedSign, glimpse: Glimpse) -> None:
        """A hand that has not changed is still one letter, though the model may think better of which."""
        if last.sign in NOT_LETTERS or not self._in_word:
            return
        last.evidence[glimpse.label] += glimpse.gain
        lead = last.evidence[glimpse.label] - last.evidence[last.sign]
        if lead >= CORRECTION_SECONDS and not (last.doubled or last.movement):
            made = TypedSign(glimpse.label, [glimpse])
            made.evidence[made.sign] = 3 * self._made.pop().evidence[made.sign]  # so it cannot go to and fro
            self._type(made, glimpse, replaces=1)
        self._show(self._made[-1].sign, glimpse)

    def _gesture(self, glimpse: Glimpse) -> None:
        if glimpse.label == SPACE:
            self.end_word(glimpse.seconds)
        elif glimpse.label == DELETE:
            self._events.append(Deleted(glimpse.seconds))
            self._in_word = True
        self._made.clear()
        self._made.append(TypedSign(glimpse.label, [glimpse]))

    def _watch_motion(self, glimpse: Glimpse) -> None:
        goes_on, chance = glimpse.seconds - self._moving_seconds < OVER_SECONDS, glimpse.motion.chance
        if chance >= (OVER_CHANCE if goes_on else MOVEMENT_CHANCE):
            self._moving_seconds = glimpse.seconds
        if chance < MOVEMENT_CHANCE:
            return
        sign, last = glimpse.motion.sign, self._last
        movement = self._movements[sign]
        if last and last.movement and self._same_movement(last, movement, goes_on):
            # The first swing of a Q can pass for an X: the one named in more frames stands.
            last.evidence[sign] += 1
            if last.evidence[sign] > last.evidence[last.sign] + 1 and self._in_word:
                self._made.pop()
                self._type_movement(movement, glimpse, replaces=len(last.sign))
                self._made[-1].evidence = last.evidence
        elif not (goes_on and any(made.sign == sign for made in self._made)):
            replaces = 0
            while self._in_word and self._made and self._made[-1].leads_into(movement, glimpse.seconds):
                replaces += 1
                # The I of IJ stays, but each swing of a rocking wrist looks like forming the letter anew.
                taken = self._made.pop()
                if movement.repeats and (taken.anew or taken.doubled):
                    break
            self._type_movement(movement, glimpse, replaces)

    @staticmethod
    def _same_movement(last: TypedSign, movement: Movement, goes_on: bool) -> bool:
        if last.sign == movement.sign:
            return goes_on or not (movement.repeats or last.released)
        return not last.released and (goes_on or last.sign in movement.resembles)

    def _type_movement(self, movement: Movement, glimpse: Glimpse, replaces: int) -> None:
        glimpses = [old for old in self._recent if glimpse.seconds - old.seconds < SHAPES_SECONDS]
        self._type(TypedSign(movement.sign, glimpses, movement), glimpse, replaces)

    def _trails(self, made: TypedSign, glimpse: Glimpse) -> bool:
        """Whether this is still the hand that made a moving letter."""
        movement = made.movement
        if movement is None or made.released:
            return False
        if movement.repeats and glimpse.label == movement.base and made.stops > 1:
            return glimpse.held < RETURN_SECONDS
        return glimpse.held - self._free_seconds >= SETTLED_SECONDS or made.lingers(movement, glimpse)

    def _type(self, made: TypedSign, glimpse: Glimpse, replaces: int = 0) -> None:
        now, confidence = glimpse.seconds, glimpse.motion.chance if made.movement else glimpse.score
        self._events += [Deleted(now)] * (replaces - 1)
        for index, letter in enumerate(made.sign if made.movement else [made.sign]):
            self._events.append(Typed(letter, confidence, now, replaces=replaces > 0 and index == 0))
        self._made.append(made)
        self._in_word = True
        self._show(made.sign, glimpse)

    def _show(self, sign: str, glimpse: Glimpse) -> None:
        self._shown, self._shown_seconds = sign[0] if sign in self._movements else sign, glimpse.seconds
