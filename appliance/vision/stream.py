"""Following the hand that signs from frame to frame."""

import dataclasses
import math

from appliance.frame import Frame
from appliance.vision.change import HandPatch
from appliance.vision.choice import FURTHER, NEARER, Choice, Signing, likeliest_signer
from appliance.vision.follower import Follower
from appliance.vision.hand import Hand
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import SURE
from appliance.vision.pictures import Pictures, Stillness
from appliance.vision.region import Region
from appliance.vision.scout import Scout
from appliance.vision.search import StreamSearch

GRACE_SECONDS = 0.35  # a lost hand may only be blurred or hidden, so no other is taken for this long
REUSE_SECONDS = 0.2  # however still the hand, the networks see it again after this
SLOW_PALMS_A_SECOND = 1.5  # a faster hand will not look the same in the next frame
PAUSE_SECONDS = 1.5  # a pupil who lowers the hand for less does not lose the turn to someone further back
CHECK_SECONDS = 2.0  # between checks that a steady hand is followed whole; a fifth of it while unsure
STEADY_SECONDS = 0.12
FROZEN_SECONDS = 10.0  # after this long without the least movement, a hand counts as a picture


class Stream:
    """All that is known of one run of frames. `choice` outlasts it, so that no track's number comes twice."""

    def __init__(
        self,
        scout: Scout,
        palms: PalmDetector,
        landmarker: Landmarker,
        follower: Follower | None,
        choice: Choice,
        skip_unchanged: bool,
    ) -> None:
        self.follower = follower
        self._landmarker, self._choice, self._skip_unchanged = landmarker, choice, skip_unchanged
        self._pictures, self._stillness = Pictures(landmarker), Stillness()
        settle = (follower or landmarker).settle
        self._search = StreamSearch(scout, palms, landmarker, settle, self._pictures, skip_unchanged)
        self._fix: Fix | None = None
        """The last look at the hand being followed, or at the last one."""
        self._others: list[Region] = []
        """Where other hands were last seen."""
        self._hand: Hand | None = None
        self._patch: HandPatch | None = None
        self._fixed = self._checked = -math.inf

    def follow(self, frame: Frame, signing: Signing | None) -> Hand | None:
        alive = self._pictures.come_alive(frame)
        hand = self._unchanged(frame) or self._tracked(frame)
        if hand is None:
            return self._found_again(frame) if self._awaited(frame) else self._newcomer(frame, alive)
        hand = self._checked_on(frame) or hand
        return self._kept_or_left(hand, frame, alive, signing)

    def sees_motionless_hand(self, frame: Frame) -> bool:
        return self._pictures.one_waits_near(frame)

    def _awaited(self, frame: Frame) -> bool:
        """Whether the hand was seen so lately that no other may take its place."""
        return self._fix is not None and frame.seconds - self._fixed <= GRACE_SECONDS

    def _unchanged(self, frame: Frame) -> Hand | None:
        if not (self._hand and self._patch and frame.seconds - self._fixed < REUSE_SECONDS - 1e-6):
            return None
        shift = self._patch.shift(frame.pixels)
        if shift is None:
            return None
        points = self._hand.points.copy()
        points[:, :2] += shift
        return dataclasses.replace(self._hand, points=points, repeated=True)

    def _tracked(self, frame: Frame) -> Hand | None:
        if not (self._fix and (self._hand or self._awaited(frame))):
            return None
        if self.follower:
            fix = self.follower.follow(frame, self._fix, lost=self._hand is None)
        else:
            fix = self._landmarker.follow(frame.pixels, self._fix.region)
        if fix.hand.presence >= PRESENT and not self._pictures.one_shows(fix.hand, frame):
            return self._take(fix, frame, same=True)
        if self._hand:
            self._search.look_everywhere(frame.seconds)
        self._hand = None
        return None

    def _found_again(self, frame: Frame) -> Hand | None:
        assert self._fix
        last, elapsed = self._fix, frame.seconds - self._fixed
        for fix in sorted(
            self._search.lost_hand(frame, last.region), key=lambda fix: fix.hand.distance_px(last.hand)
        ):
            if self._choice.could_be(fix.hand, last.hand, elapsed) and (
                fix.region.overlaps(last.region)
                or not (self._is_other(fix) or self._pictures.was_there(fix.hand, frame))
            ):
                return self._take(fix, frame, same=True)
        return None

    def _newcomer(self, frame: Frame, alive: list[Fix]) -> Hand | None:
        """A hand that has just shown life. Those that a search finds now must show it in a later frame."""
        paused = self._fix if frame.seconds - self._fixed < PAUSE_SECONDS else None
        self._others = self._others if paused else []

        def may_sign(fix: Fix) -> bool:
            size = fix.hand.palm_px / paused.hand.palm_px if paused else 1
            return size >= (1 / NEARER if self._is_other(fix) else FURTHER)

        if signer := likeliest_signer([fix.hand for fix in filter(may_sign, alive)]):
            back = paused is not None and self._choice.could_be(signer, paused.hand, PAUSE_SECONDS)
            self._others += [fix.region for fix in alive if fix.hand is not signer]
            fix = next(fix for fix in alive if fix.hand is signer)
            return self._take(fix, frame, same=back and not self._is_other(fix))
        for fix in self._search.hands(frame):
            if may_sign(fix):
                self._pictures.add(fix, frame)
            else:
                self._search.look_everywhere(frame.seconds)
        return None

    def _is_other(self, fix: Fix) -> bool:
        return any(fix.region.overlaps(region) for region in self._others)

    def _checked_on(self, frame: Frame) -> Hand | None:
        """The whole of the hand, if only part of it was being followed."""
        assert self._fix
        gap = CHECK_SECONDS if self._fix.hand.presence >= SURE else CHECK_SECONDS / 5
        if frame.seconds - self._checked < gap or frame.seconds - self._choice.moved < STEADY_SECONDS:
            return None
        self._checked = frame.seconds
        whole = self._search.better_fit(frame.pixels, self._fix)
        if whole is None or self._pictures.one_shows(whole.hand, frame):
            return None
        return self._take(whole, frame, same=True)

    def _kept_or_left(
        self, hand: Hand, frame: Frame, alive: list[Fix], signing: Signing | None
    ) -> Hand | None:
        assert self._fix
        frozen_seconds = self._stillness.frozen_seconds(hand, frame, self._choice.moved)
        if frozen_seconds >= FROZEN_SECONDS:
            self._pictures.add(self._fix, frame)
            self._fix = self._hand = None
            return None
        followed, in_doubt = self._fix, self._choice.in_doubt(hand, frame, signing) or frozen_seconds > 0

        def better(fixes: list[Fix]) -> Fix | None:
            rivals = [fix.hand for fix in fixes if not fix.region.overlaps(followed.region)]
            rival = self._choice.better(rivals, hand, frame, signing, frozen_seconds > 0) if rivals else None
            return next((fix for fix in fixes if fix.hand is rival), None)

        if rival := better(alive):
            self._others = [followed.region]
            return self._take(rival, frame, same=False)
        found = self._search.rivals(frame, followed.region, self._choice.nearer_px, in_doubt)
        self._others = [fix.region for fix in found] or self._others
        if rival := better(found):
            self._pictures.add(rival, frame)  # it takes over once it shows life
        return hand

    def _take(self, fix: Fix, frame: Frame, same: bool) -> Hand:
        if self.follower and not same:
            self.follower.reset(frame.seconds)
        self._hand = self._choice.follow(fix.hand, fix.leftness, frame.seconds, same)
        reach_px = SLOW_PALMS_A_SECOND * fix.hand.palm_px * (frame.seconds - self._fixed)
        slow = self._fix is None or fix.hand.distance_px(self._fix.hand) < reach_px
        self._fix, self._fixed = fix, frame.seconds
        self._patch = HandPatch(frame.pixels, fix.hand) if self._skip_unchanged and slow else None
        return self._hand
