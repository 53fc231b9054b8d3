"""From sightings to letters and words, by time. docs/words.md says what a signer can expect."""

import collections
import math

from appliance.alphabets import load_alphabet
from appliance.reading.doubles import Doubles
from appliance.reading.form import Form
from appliance.reading.holding import Glimpse, Holding
from appliance.reading.made import Made
from appliance.reading.model import Model
from appliance.reading.motion import MotionWatcher
from appliance.reading.sighting import DELETE, NOT_LETTERS, NOTHING, SPACE, Sighting
from appliance.reading.spelling import Deleted, Event, Spelling, Typed, WordEnded

# Seconds of a sure, still hold. The first two fall on the third and fifth frame at 15 frames a second.
SHOW_SECONDS = 0.1
TYPE_SECONDS = 0.19
GESTURE_SECONDS = 0.6  # a false SPACE or DELETE costs more than a false letter
AFTER_MOVEMENT_SECONDS = 0.3  # for the I of JI, as a hand may also just swing back
CORRECTION_SECONDS = 0.5  # the lead with which another reading of the same hand replaces the first

MOVEMENT_CHANCE = 0.7  # chosen on the tuning half
LINGER_SECONDS = 0.35  # a letter stays on screen this long after the hand leaves it
GONE_SECONDS = 0.7  # the tracker can lose a held hand for less than this
PAUSE_SECONDS = 1.0
IDLE_SECONDS = 3.0  # a hand that stays up but makes no letter ends the word too
LOWERED_PALMS = 1.5
STRAYED_PALMS = 4.0  # the diagonal of a large Z


class Speller:
    """`gestures` turns on the SPACE and DELETE of a model that has them."""

    def __init__(self, model: Model, gestures: bool = False) -> None:
        alphabet = load_alphabet(model.alphabet, model.labels)
        self._movements = alphabet.movements
        self._unread = (NOTHING,) if gestures else NOT_LETTERS
        self._threshold = model.threshold
        self._holding = Holding(model.threshold)
        self._motion = MotionWatcher(alphabet)
        self._doubles = Doubles([m.sign[0] for m in alphabet.movements.values() if m.slides])
        self._recent: collections.deque[Glimpse] = collections.deque(maxlen=64)
        self._made: collections.deque[Made] = collections.deque(maxlen=3)
        self._events: list[Event] = []
        self._track: int | None = None
        self._in_word = self._moving = self._absent = False
        self._shown, self._shown_seconds = "", 0.0
        self._free_seconds = 0.0  # held since the hand was last taken for the sign already typed
        self._active_seconds = self._letter_seconds = self._letter_y = 0.0

    def step(self, sighting: Sighting) -> Spelling:
        now, hand = sighting.seconds, sighting.hand
        if now - self._active_seconds >= PAUSE_SECONDS or now - self._letter_seconds >= IDLE_SECONDS:
            self._end_word(now)
        if self._recent and now - self._recent[-1].seconds >= PAUSE_SECONDS:
            self._forget(entering=True)
        if hand is None or not sighting.scores:
            if not self._recent:
                self._doubles.reset(entering=True)
            elif self._made and now - self._recent[-1].seconds >= GONE_SECONDS:
                self._made[-1].released = True
        else:
            form = Form.of(hand.points)
            if self._recent and hand.track != self._track and not self._came_back(form):
                self._change_hand(entering=True)
            self._track = hand.track
            self._watch(self._holding.step(now, form, self._motion.step(form, now), sighting.scores))
        self._absent = hand is None
        if now - self._shown_seconds > LINGER_SECONDS:
            self._shown = ""
        return self._spelling()

    def finish(self, seconds: float) -> Spelling:
        """The stream has ended, which counts as the hand leaving."""
        if self._recent and seconds == self._recent[-1].seconds and self._doubles.finish():
            self._double(self._recent[-1])
        self._end_word(seconds)
        self._forget(entering=False)
        self._shown = ""
        return self._spelling()

    def _came_back(self, form: Form) -> bool:
        """Whether what the tracker calls a new hand is the one that it lost, as in the blur of a Z."""
        last = self._recent[-1].form
        return self._absent and math.dist(form.centre, last.centre) < STRAYED_PALMS * last.palm.item()

    def _watch(self, glimpse: Glimpse) -> None:
        self._recent.append(glimpse)
        for made in self._made:
            made.watch(glimpse)
        self._note_activity(glimpse)
        doubled = self._doubles.step(glimpse)
        sign, chance = glimpse.motion.sign, glimpse.motion.chance
        if chance >= MOVEMENT_CHANCE:
            self._moved(sign, chance, glimpse)
        self._moving = chance >= MOVEMENT_CHANCE or (self._moving and chance > 0.1)
        last = self._last
        self._free_seconds += glimpse.gain
        if last and self._trails(last, glimpse):
            self._free_seconds = 0.0
            self._show(last.sign, glimpse.seconds)
        elif glimpse.label in self._unread:
            return
        elif glimpse.label in (SPACE, DELETE):
            self._gesture(glimpse)
        elif doubled:
            self._double(glimpse)
        elif last and not last.released and (glimpse.label == last.sign or last.unmoved(glimpse.form)):
            self._free_seconds = 0.0
            self._keep(last, glimpse)
        else:
            self._new_letter(glimpse)

    @property
    def _last(self) -> Made | None:
        return self._made[-1] if self._made else None

    def _held_seconds(self, glimpse: Glimpse) -> float:
        """How long this label has been held without being typed."""
        last = self._last
        return last.regained if last and last.sign == glimpse.label else min(glimpse.held, self._free_seconds)

    def _new_letter(self, glimpse: Glimpse) -> None:
        if min(glimpse.held, self._free_seconds) >= SHOW_SECONDS:
            self._show(glimpse.label, glimpse.seconds)
        if self._held_seconds(glimpse) >= TYPE_SECONDS:
            made = Made(glimpse.label, [glimpse])
            made.anew = self._last is not None and self._last.sign == made.sign
            self._type(made, glimpse.score, glimpse)

    def _keep(self, last: Made, glimpse: Glimpse) -> None:
        """A hand that has not changed is still one letter, though the model may think better of which."""
        if last.sign in NOT_LETTERS or not self._in_word:
            return
        last.evidence[glimpse.label] += glimpse.gain
        if last.evidence[glimpse.label] - last.evidence[last.sign] >= CORRECTION_SECONDS and not last.doubled:
            made = Made(glimpse.label, [glimpse])
            made.evidence[made.sign] = (
                3 * self._made.pop().evidence[made.sign]
            )  # so that it cannot go to and fro
            self._type(made, glimpse.score, glimpse, replaces=1)
        self._show(self._made[-1].sign, glimpse.seconds)

    def _double(self, glimpse: Glimpse) -> None:
        letter, last = glimpse.label, self._last
        if last is None or last.sign != letter:
            # Only LL and RR may slide before their letter was ever still.
            if letter * 2 not in self._movements or glimpse.score < self._threshold:
                return
            self._type(Made(letter, [glimpse]), glimpse.score, glimpse)
        elif last.doubled:
            return
        self._type(Made(letter, [glimpse]), glimpse.score, glimpse)
        self._made[-1].doubled = True

    def _gesture(self, glimpse: Glimpse) -> None:
        if self._held_seconds(glimpse) < GESTURE_SECONDS:
            return
        if glimpse.label == SPACE:
            self._end_word(glimpse.seconds)
        else:
            self._events.append(Deleted(glimpse.seconds))
            self._in_word = True
        self._made.clear()
        self._made.append(Made(glimpse.label, [glimpse]))

    def _moved(self, sign: str, chance: float, glimpse: Glimpse) -> None:
        movement, last = self._movements[sign], self._last
        made = Made(sign, [old for old in self._recent if glimpse.seconds - old.seconds < 0.6], movement)
        if last and last.movement and (self._moving or not (movement.repeats or last.released)):
            # The first swing of a Q can pass for an X.
            last.evidence[sign] += 1
            if last.evidence[sign] > last.evidence[last.sign] + 1 and self._in_word:
                made.evidence = self._made.pop().evidence
                self._type(made, chance, glimpse, replaces=len(last.sign))
            return
        if self._moving and any(old.movement for old in self._made):
            return
        replaces = 0
        while self._in_word and self._made and self._leads_into(self._made[-1], sign, glimpse):
            replaces += 1
            if (
                self._made.pop().anew and movement.repeats
            ):  # each swing of a rocking wrist looks like forming anew
                break
        self._type(made, chance, glimpse, replaces)

    def _leads_into(self, made: Made, sign: str, glimpse: Glimpse) -> bool:
        return made.sign not in NOT_LETTERS and made.leads_into(self._movements[sign], glimpse.seconds)

    def _trails(self, made: Made, glimpse: Glimpse) -> bool:
        """Whether this is still the hand that made a moving letter."""
        movement = made.movement
        if movement is None or made.released:
            return False
        if movement.repeats and glimpse.label == movement.base and made.stops > 1:
            return glimpse.held < AFTER_MOVEMENT_SECONDS
        return made.lingers(movement, glimpse)

    def _type(self, made: Made, confidence: float, glimpse: Glimpse, replaces: int = 0) -> None:
        now = glimpse.seconds
        self._events += [Deleted(now)] * (replaces - 1)
        self._events += [
            Typed(letter, confidence, now, replaces > 0 and not n) for n, letter in enumerate(made.sign)
        ]
        self._made.append(made)
        self._in_word = True
        self._active_seconds = self._letter_seconds = now
        self._letter_y = glimpse.form.centre[1].item()
        self._show(made.sign, now)

    def _show(self, sign: str, seconds: float) -> None:
        self._shown, self._shown_seconds = sign[0], seconds

    def _note_activity(self, glimpse: Glimpse) -> None:
        """A hand that is down but still in view, as on a desk, pauses like one that is gone."""
        lowered = glimpse.form.centre[1].item() - self._letter_y > LOWERED_PALMS * glimpse.form.palm.item()
        signing = glimpse.label not in self._unread or bool(self._shown)
        if self._shown or not lowered:
            self._active_seconds = glimpse.seconds
        if signing:
            self._letter_seconds = glimpse.seconds

    def _end_word(self, seconds: float) -> None:
        if self._in_word:
            self._events.append(WordEnded(seconds))
        self._in_word = False

    def _change_hand(self, entering: bool) -> None:
        self._holding.reset()
        self._motion.reset()
        self._doubles.reset(entering)
        self._recent.clear()
        self._moving = False

    def _forget(self, entering: bool) -> None:
        self._change_hand(entering)
        self._made.clear()

    def _spelling(self) -> Spelling:
        events, self._events = tuple(self._events), []
        return Spelling(self._shown, events)
