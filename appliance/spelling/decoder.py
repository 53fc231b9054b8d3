"""A beam search for the signs that best explain one word's evidence. docs/words.md describes it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from appliance.alphabets import Alphabet
from appliance.sighting import NOT_LETTERS
from appliance.spelling.evidence import Evidence
from appliance.spelling.motion import watched_signs

# Fitted with those in `evidence`. Costs are in seconds of a sure hold.
LETTER_COST, MOVEMENT_COST, DOUBLE_COST = 0.035, 0.18, 0.18
NEAR_COST = 0.06  # more for a sign that the last one, still held, may only have been taken for
SURE_CHANCE, UNSURE_COST = 0.85, 0.7  # for a letter whose best frame stays under that chance, by how far
BRIEF_SHARE = 0.22  # a letter shorter than this share of the signer's pace is a change of shape,
HASTE_SHARE = 0.3  # and so is one in which the hand never slows
BRIEF_COST = 4.0  # for each second too few
FIRST_SHARE = 0.68  # of the second letter: a briefer first one is only the shape in which the hand arrived
END_SHARE = 0.6  # the first and last letters are held longer, so they count for less in the pace
USUAL_PACE, USUAL_WEIGHT = 0.9, 0.13  # what is expected of a signer before their letters tell
UNMOVED_PALMS = 0.15  # fingers that have moved less than this are still making the last letter
RELAXED_PALMS, RELAXED_SECONDS = 0.3, 0.15  # a hand so far from its letter for so long has let go of it

SURE_SECONDS = 0.7  # a letter settles once held, or once over, for this long; SPACE and DELETE need as much
POISE_SECONDS = 2.5  # the longest hold that may still turn out to be the start of a moving letter
POISE_MARGIN, BEAM_MARGIN, BEAM_WIDTH, PACE_SIGNS = 0.12, 0.8, 7, 5


class Sign(NamedTuple):
    name: str
    start: float
    moved: float | None  # when its movement was last seen; for the second of a double, its slide
    end: float
    shape: np.ndarray
    held: float = 0.0
    chance: float = 0.0
    slowest: float = np.inf
    relaxed: float = 0.0  # the hand has let go of it once this reaches 1


Signs = tuple[Sign, ...]
Path = tuple[float, Signs]


class Decoder:
    """`signs` is the likeliest reading of the word's end. The first `settled` of them are beyond doubt."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._movements = {name: alphabet.movements[name] for name in watched_signs(alphabet)}
        self._near = {(name, near) for name in alphabet.letters for near in alphabet.near_letters(name)}
        self._beam: list[Path] = [(0.0, ())]
        self.signs: Signs = ()
        self.settled = 0

    def step(self, seen: Evidence) -> None:
        likely = [name for name, hold in seen.held.items() if hold > 0 or name in seen.made]
        rated: dict[object, tuple[float, Path]] = {}
        for score, signs in (new for old in self._beam for new in self._extended(*old, seen, likely)):
            key = *((sign.name, sign.moved is None) for sign in signs), signs and signs[-1].relaxed >= 1
            worth = score - self._doubt(signs, growing=len(signs) < 2 or signs[-1].end > seen.start)
            if key not in rated or worth > rated[key][0]:
                rated[key] = worth, (score, signs)
        ranked = sorted(rated.values(), key=lambda pair: -pair[0])
        best, leader = next(pair for pair in ranked if not self._poised(pair[1][1]))
        rivals = [path for worth, path in ranked if worth > best - BEAM_MARGIN and path is not leader]
        self._beam, self.signs = [leader, *rivals[:BEAM_WIDTH]], leader[1]

    def settle(self, now: float, ended: bool) -> Signs:
        """The signs that have just come beyond doubt. Once the word has `ended`, all have."""
        rated = [(score - self._doubt(signs, growing=False), signs) for score, signs in self._beam]
        worth, best = max((pair for pair in rated if not self._poised(pair[1])), key=lambda pair: pair[0])
        poised = [len(signs) for own, signs in rated if own > worth - POISE_MARGIN and self._poised(signs)]
        first = count = self.settled
        for sign in best[first:]:
            sure = max(sign.held, now - sign.end) >= SURE_SECONDS or sign.moved or best[count + 2 :]
            may_move = count + 1 in poised and max(sign.held, (now - sign.start) / 2) < POISE_SECONDS
            if not ended and (may_move or not sure):
                break
            count += 1
        if count > first:
            old, names = max(count - PACE_SIGNS, 0), [sign.name for sign in best[:count]]
            agree = (path for path in self._beam if [sign.name for sign in path[1][:count]] == names)
            self._beam = [(score, signs[old:]) for score, signs in agree if not self._poised(signs[:count])]
            self.signs, self.settled = best[old:], count - old
        return best[first:count]

    def _extended(self, score: float, signs: Signs, seen: Evidence, likely: list[str]) -> Iterator[Path]:
        """The evidence may be no letter, more of the last sign, or the start of another."""
        last = signs[-1] if signs else None
        kept = last if last and last.relaxed < 1 else None  # the hand has not let go of it
        alike = kept is not None and max(abs(seen.shape - kept.shape)[10:].tolist()) < RELAXED_PALMS
        if last is None:
            yield score, signs
        elif not kept or seen.kept.get(last.name, seen.held[last.name]) <= 0:
            away = (not alike) * (seen.end - seen.start) / RELAXED_SECONDS / (1 + min(last.held, 2) * 2 / 3)
            yield score, (*signs[:-1], last._replace(relaxed=last.relaxed + away))
        yield from self._with(score, signs[:-1], kept, seen) if kept else ()
        for name in () if self._poised(signs) else likely:
            sign = Sign(name, seen.start, None, seen.start, seen.shape)
            if not kept or name != kept.name or self._drawn_again(kept, seen):
                mistaken = alike if name in self._movements else (kept and kept.name, name) in self._near
                yield from self._with(score - LETTER_COST - NEAR_COST * mistaken, signs, sign, seen)
            elif "" in seen.made and kept.moved is None and name not in NOT_LETTERS:
                yield from self._with(score - DOUBLE_COST, signs, sign._replace(moved=seen.end), seen)

    def _with(self, score: float, before: Signs, sign: Sign, seen: Evidence) -> Iterator[Path]:
        """The paths on which `sign` accounts for the evidence."""
        movement, moved = self._movements.get(sign.name), sign.moved is not None
        hold = (seen.kept if movement and moved else seen.held)[sign.name]
        if hold > 0 and before and before[-1].relaxed < 1 and not (movement or moved):
            hold *= min(np.abs(seen.shape - before[-1].shape).max() / UNMOVED_PALMS, 1) ** 2
        if hold > 0 or movement:
            held, chance = sign.held + max(hold, 0), max(sign.chance, seen.chances[sign.name])
            shape = sign.shape + (seen.shape - sign.shape) * ((held - sign.held) / (held + 1e-9))
            sign = Sign(*sign[:3], seen.end, shape, held, chance, min(sign.slowest, seen.speed))
        own = 0.0 if self._drawn_again(sign, seen) else seen.made.get(sign.name if movement else "", 0.0)
        # One stroke of a moving letter can pass for another, or for a slide.
        other = 0.9 * max([0, *(made for name, made in seen.made.items() if movement and name != sign.name)])
        if not (own and moved):
            yield score + hold + other, (*before, sign)
        if own and (movement or moved):
            gain = hold + max(own, other) - MOVEMENT_COST * (not moved)
            yield score + gain, (*before, sign._replace(moved=seen.end, shape=seen.shape))

    def _doubt(self, signs: Signs, growing: bool) -> float:
        """The cost of still letters that are unsure, or brief beside the rest. The last may be `growing`."""
        last, cost, holds = len(signs) - 1, 0.0, [s.held * (s.name not in self._movements) for s in signs]
        roots = [(hold * (1 if 0 < at < last else END_SHARE)) ** 0.5 for at, hold in enumerate(holds)]
        total, cubes = sum(roots) + USUAL_WEIGHT, sum([root**3 for root in roots]) + USUAL_WEIGHT * USUAL_PACE
        for sign, own in [*zip(signs, roots, strict=True)][self.settled : len(signs) - growing]:
            if sign.name not in self._movements and sign.moved is None:
                pace = (cubes - own**3) / (total - own)  # the others' mean hold, leaning to the longer ones
                least = pace * (BRIEF_SHARE + HASTE_SHARE * min(sign.slowest * pace, 3))
                least = max(least, FIRST_SHARE * signs[1].held if last and sign is signs[0] else 0)
                cost += BRIEF_COST * max(max(least, SURE_SECONDS * (sign.name in NOT_LETTERS)) - sign.held, 0)
                cost += UNSURE_COST * max(SURE_CHANCE - sign.chance, 0)
        return cost

    def _drawn_again(self, sign: Sign, seen: Evidence) -> bool:
        """As in ZZ. A wrist that goes on rocking is still one letter."""
        paused = sign.moved is not None and seen.start - sign.moved > 2 * RELAXED_SECONDS
        return paused and sign.name in seen.made and self._movements[sign.name].repeats

    def _poised(self, signs: Signs) -> bool:
        """Whether the last sign is a moving letter that has yet to move, and so is no letter so far."""
        return bool(signs) and signs[-1].name in self._movements and signs[-1].moved is None
