"""A beam search for the signs that best explain one word's evidence. docs/words.md describes it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from appliance.alphabets import Alphabet
from appliance.sighting import NOT_LETTERS
from appliance.spelling.evidence import Evidence
from appliance.spelling.motion import watched_signs

# Fitted by `python -m studies.words.fit`. Costs are in seconds of a sure hold.
LETTER_COST, MOVEMENT_COST, DOUBLE_COST = 0.035, 0.15, 0.18
BRIEF_SHARE = 0.26  # a letter shorter than this share of the signer's pace is a change of shape,
HASTE_SHARE = 0.2  # and so is a longer one in which the hand never slows
END_SHARE = 0.6  # the first and last letters are held longer, so they count for less in the pace
USUAL_PACE, USUAL_WEIGHT = 0.9, 0.08  # what is expected of a signer before their letters tell
UNMOVED_PALMS = 0.15  # fingers that have moved less than this are still making the last letter
RELAXED_PALMS, RELAXED_SECONDS = 0.3, 0.15  # a hand so far from its letter for so long has let go of it

BRIEF_COST = 4.0  # for each second by which a letter is too brief
GESTURE_SECONDS = 0.7  # the least hold, since a false SPACE or DELETE costs more than a false letter
SURE_SECONDS = 0.7  # a letter held this long is settled; a briefer one, this long after its end
POISE_SECONDS = 2.5  # the longest hold that may still turn out to be the start of a moving letter
POISE_MARGIN, BEAM_MARGIN, BEAM_WIDTH, PACE_SIGNS = 0.12, 0.5, 7, 5


class Sign(NamedTuple):
    name: str
    start: float
    end: float
    shape: np.ndarray
    moved: float | None = None  # when its movement was last seen; for the second of a double, its slide
    held: float = 0.0
    chance: float = 0.0
    slowest: float = np.inf
    relaxed: float = 0.0  # the seconds for which the hand has since had another shape

    @property
    def let_go(self) -> bool:
        return self.relaxed >= RELAXED_SECONDS * (1 + min(self.held, 2) * 2 / 3)


Signs = tuple[Sign, ...]
Path = tuple[float, Signs]


class Decoder:
    """`signs` is the likeliest reading of the word's end. The first `settled` of them are beyond doubt."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._movements = {name: alphabet.movements[name] for name in watched_signs(alphabet)}
        self._beam: list[Path] = [(0.0, ())]
        self.signs: Signs = ()
        self.settled = 0

    def step(self, evidence: Evidence) -> None:
        likely = {name for name, hold in evidence.held.items() if hold > 0} | evidence.made.keys() - {""}
        likely |= {name for name, movement in self._movements.items() if movement.twins & likely}
        paths = (new for old in self._beam for new in self._extended(*old, evidence, sorted(likely)))
        rated: dict[object, tuple[float, Path]] = {}
        least = -np.inf
        for score, signs in sorted(paths, key=lambda path: -path[0]):
            if score < least:
                break
            key = *((sign.name, sign.moved is None) for sign in signs), signs and signs[-1].let_go
            worth = score - self._brevity(signs, growing=len(signs) < 2 or signs[-1].end > evidence.start)
            if key not in rated or worth > rated[key][0]:
                rated[key] = worth, (score, signs)
                least = least if self._poised(signs) else max(least, worth - BEAM_MARGIN)
        ranked = [path for worth, path in sorted(rated.values(), key=lambda pair: -pair[0]) if worth > least]
        self.signs = next(signs for _, signs in ranked if not self._poised(signs))
        self._beam = [path for at, path in enumerate(ranked) if at < BEAM_WIDTH or path[1] is self.signs]

    def settle(self, now: float, ended: bool) -> Signs:
        """The signs that have just come beyond doubt. Once the word has `ended`, all have."""
        rated = [(score - self._brevity(signs, growing=False), signs) for score, signs in self._beam]
        worth, best = max((pair for pair in rated if not self._poised(pair[1])), key=lambda pair: pair[0])
        poised = [
            len(signs) - 1 for own, signs in rated if own > worth - POISE_MARGIN and self._poised(signs)
        ]
        first = count = self.settled
        for sign in best[first:]:
            sure = max(sign.held, now - sign.end) >= SURE_SECONDS or sign.moved or best[count + 2 :]
            may_move = (
                poised and min(poised) <= count and max(sign.held, (now - sign.start) / 2) < POISE_SECONDS
            )
            if not ended and (may_move or not sure):
                break
            count += 1
        if count > first:
            old, names = max(count - PACE_SIGNS, 0), [sign.name for sign in best[:count]]
            agree = (path for path in self._beam if [sign.name for sign in path[1][:count]] == names)
            self._beam = [(score, signs[old:]) for score, signs in agree if not self._poised(signs[:count])]
            self.signs, self.settled = best[old:], count - old
        return best[first:count]

    def _extended(self, score: float, signs: Signs, evidence: Evidence, likely: list[str]) -> Iterator[Path]:
        """The evidence may be no letter, more of the last sign, or the start of another."""
        last = signs[-1] if signs else None
        if last is None:
            yield score, signs
        elif last.let_go or evidence.held[last.name] <= 0:
            away = np.abs(evidence.shape - last.shape)[10:].max() > RELAXED_PALMS
            yield (
                score,
                (*signs[:-1], last._replace(relaxed=last.relaxed + away * (evidence.end - evidence.start))),
            )
        if last and not last.let_go:
            yield from self._with(score, signs[:-1], last, evidence)
        for name in () if self._poised(signs) else likely:
            sign = Sign(name, evidence.start, evidence.start, evidence.shape)
            if last is None or name != last.name or last.let_go or self._drawn_again(last, evidence):
                yield from self._with(score - LETTER_COST, signs, sign, evidence)
            elif "" in evidence.made and last.moved is None and name not in NOT_LETTERS:
                yield from self._with(score - DOUBLE_COST, signs, sign._replace(moved=evidence.end), evidence)

    def _with(self, score: float, before: Signs, sign: Sign, evidence: Evidence) -> Iterator[Path]:
        """The paths on which `sign` accounts for the evidence."""
        hold, movement, made = evidence.held[sign.name], self._movements.get(sign.name), evidence.made
        if movement and sign.moved is None:
            hold = max([hold, *(evidence.held.get(twin, hold) for twin in movement.twins)])
        elif hold > 0 and sign.moved is None and before and not before[-1].let_go:
            hold *= min(np.abs(evidence.shape - before[-1].shape).max() / UNMOVED_PALMS, 1) ** 2
        if hold > 0 or movement:
            held, chance = sign.held + max(hold, 0), max(sign.chance, evidence.chances[sign.name])
            shape = sign.shape + (evidence.shape - sign.shape) * ((held - sign.held) / (held + 1e-9))
            sign = Sign(
                sign.name,
                sign.start,
                evidence.end,
                shape,
                sign.moved,
                held,
                chance,
                min(sign.slowest, evidence.speed),
            )
        own = 0.0 if self._drawn_again(sign, evidence) else made.get(sign.name if movement else "", 0.0)
        # One stroke of a moving letter can pass for another, or for a slide.
        other = 0.9 * max([0, *(made[name] for name in made if movement and name != sign.name)])
        if not own or sign.moved is None:
            yield score + hold + other, (*before, sign)
        if own and (movement or sign.moved is not None):
            cost = MOVEMENT_COST if sign.moved is None else 0
            yield score + hold + max(own, other) - cost, (*before, sign._replace(moved=evidence.end))

    def _brevity(self, signs: Signs, growing: bool) -> float:
        """The cost of the still letters that are brief beside the others. The last may be `growing` yet."""
        weights = [
            (sign.held * (1 if 0 < at < len(signs) - 1 else END_SHARE)) ** 0.5
            for at, sign in enumerate(signs)
        ]
        total, cubes = (
            sum(weights) + USUAL_WEIGHT,
            sum(each**3 for each in weights) + USUAL_WEIGHT * USUAL_PACE,
        )
        lack = 0.0
        for sign, own in zip(
            signs[self.settled : len(signs) - growing], weights[self.settled :], strict=False
        ):
            if sign.name not in self._movements and sign.moved is None:
                pace = (cubes - own**3) / (total - own)  # the others' mean hold, leaning to the longer ones
                least = pace * (BRIEF_SHARE + HASTE_SHARE * min(sign.slowest * pace, 3))
                lack += max(max(least, GESTURE_SECONDS * (sign.name in NOT_LETTERS)) - sign.held, 0)
        return BRIEF_COST * lack

    def _drawn_again(self, sign: Sign, evidence: Evidence) -> bool:
        """As in ZZ. A wrist that goes on rocking is still one letter."""
        repeats = sign.name in evidence.made and self._movements[sign.name].repeats
        return repeats and sign.moved is not None and evidence.start - sign.moved > 2 * RELAXED_SECONDS

    def _poised(self, signs: Signs) -> bool:
        """Whether the last sign is a moving letter that has yet to move, and so is no letter so far."""
        return bool(signs) and signs[-1].name in self._movements and signs[-1].moved is None
