"""How fairly lessons mark photos of people whom the model never saw, and how well they hint.

python -m studies.marking DATA MODEL... [--tune]

Each photo is marked against every still letter. With --tune it uses the tuning signers, and also scores
the rules that `appliance.activities.marking.RULE` is chosen from.
"""

import argparse
import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from appliance.activities.demonstration import demonstration
from appliance.activities.hints import Hint, find_hint
from appliance.activities.marking import RULE, Rule
from appliance.alphabets import Alphabet
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model, load_model
from appliance.reading.observer import Observer
from appliance.reading.pipeline import Pipeline
from appliance.sighting import NOTHING, Sighting
from appliance.vision.tracker import open_tracker
from studies.true_marks import passes
from training.public import is_textbook
from training.sources import Source, find_sources, left_out

ONE_FINGER_APART = {("V", "W"): "ring", ("I", "Y"): "thumb", ("G", "H"): "middle"}
RULES = [
    Rule(score, ratio, sure)
    for score in (0.01, 0.02, 0.05, 0.1)
    for ratio in (0.3, 0.5, 0.7, 1.0)
    for sure in (0.8, 0.9, 1.0)
]
MOST_OTHERS, MOST_NEAR = 0.02, 0.10


@dataclass(frozen=True)
class Photo:
    signer: str
    letter: str
    sighting: Sighting


@dataclass(frozen=True)
class Fairness:
    accepted: float
    """Of correct letters, as the mean over signers. A hand that was not found is not accepted."""
    others: float
    """Of photos marked against another letter, as the mean over signers."""
    near: dict[tuple[str, str], tuple[int, int]]
    """For a letter made and a near one asked for: how many photos passed, and of how many."""

    @property
    def worst_near(self) -> float:
        return max((passed / count for passed, count in self.near.values()), default=0.0)


def measure_marking(photos: list[Photo], alphabet: Alphabet, rule: Rule) -> Fairness:
    accepted: dict[str, list[bool]] = defaultdict(list)
    others: dict[str, list[bool]] = defaultdict(list)
    near = defaultdict(list)
    for photo, asked in itertools.product(photos, alphabet.still_letters):
        passed = rule.accepts(photo.sighting.scores, asked, alphabet.near_letters(asked))
        (accepted if asked == photo.letter else others)[photo.signer].append(passed)
        if photo.letter in alphabet.near_letters(asked):
            near[photo.letter, asked].append(passed)
    means = (statistics.mean(map(statistics.fmean, group.values())) for group in (accepted, others))
    return Fairness(
        next(means), next(means), {pair: (sum(marks), len(marks)) for pair, marks in near.items()}
    )


def hints_given(
    photos: list[Photo], classifier: Classifier, alphabet: Alphabet
) -> Iterator[tuple[Photo, str, str, Hint | None]]:
    """Each photo of a pair, the other letter, the finger between them, and the hint.

    There is none where the hand is not found, or wrongly passes.
    """
    for pair, finger in ONE_FINGER_APART.items():
        for made, asked in (pair, pair[::-1]):
            for photo in (photo for photo in photos if photo.letter == made):
                hand, hint = photo.sighting.hand, None
                if hand and not RULE.accepts(photo.sighting.scores, asked, alphabet.near_letters(asked)):
                    seen_as = photo.sighting.shown(classifier.model.threshold)
                    hint = find_hint(classifier, hand.pose, asked, alphabet, seen_as)
                yield photo, asked, finger, hint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL")
    parser.add_argument("--tune", action="store_true")
    args = parser.parse_args()
    role = "tune" if args.tune else "test"
    for path in args.models:
        observer = Observer(load_model(path), open_tracker())
        alphabet = observer.model.manual_alphabet
        signers = set(left_out(alphabet.name, role))
        if trained := signers & set(observer.model.card.get("signers", ())):
            raise SystemExit(
                f"{path} was trained on {', '.join(sorted(trained))}; give one that left them out"
            )
        photos = _look(observer, photos_of(args.data, alphabet, role))
        people = len({photo.signer for photo in photos})
        unseen = sum(photo.sighting.hand is None for photo in photos)
        print(f"{path}: {len(photos)} photos of {people} {role} signers; no hand found in {unseen}")
        _print_marking(photos, alphabet)
        _print_hints(photos, observer.classifier, alphabet)
        if args.tune:
            _print_rules(photos, alphabet)
        else:
            _print_gestures(observer, args.data, alphabet)
            _print_copies(observer.model, alphabet)


def photos_of(data: Path, alphabet: Alphabet, role: str) -> list[Source]:
    signers, takes = left_out(alphabet.name, role), defaultdict(list)
    for source in find_sources([data / alphabet.name]):
        # A lesson should not accept a shape of the signer's own.
        textbook = is_textbook(source.signer, source.label)
        if source.signer in signers and source.label in alphabet.still_letters and textbook:
            takes[source.signer, source.label].append(source)
    # In tuning, one signer's hundreds of neighbouring frames must not outvote the others.
    thinned = (take[:: max(len(take) // 20, 1)] if role == "tune" else take for take in takes.values())
    return list(itertools.chain(*thinned))


def _look(observer: Observer, sources: Iterable[Source]) -> list[Photo]:
    return [
        Photo(source.signer, source.label, observer.look(load_picture(source.path)))
        for source in sources
        if source.kind == "photo"
    ]


def _print_marking(photos: list[Photo], alphabet: Alphabet) -> None:
    fairness = measure_marking(photos, alphabet, RULE)
    seen = measure_marking([photo for photo in photos if photo.sighting.hand], alphabet, RULE)
    print(f"  correct letters accepted: {fairness.accepted:.1%} ({seen.accepted:.1%} where a hand was found)")
    print(f"  other letters accepted: {fairness.others:.2%}")
    worst = sorted(fairness.near.items(), key=lambda item: -item[1][0] / item[1][1])
    for (made, asked), (passed, count) in worst[:6]:
        print(f"  {made} passes for {asked}: {passed} of {count}, {passed / count:.1%}")


def _print_hints(photos: list[Photo], classifier: Classifier, alphabet: Alphabet) -> None:
    given = defaultdict(list)
    for photo, asked, finger, hint in hints_given(photos, classifier, alphabet):
        verdict = "none" if hint is None else "right" if hint.fingers == (finger,) else "other"
        for key in (f"{photo.letter} for {asked}", "all pairs"):
            given[key].append("two steps" if verdict == "right" and hint and hint.then else verdict)
    for key, verdicts in sorted(given.items()):
        two_steps, other = verdicts.count("two steps"), verdicts.count("other")
        right = verdicts.count("right") + two_steps
        print(
            f"  hint, {key}: names that finger in {right} of {len(verdicts)}, {right / len(verdicts):.1%} "
            f"({two_steps} with a second step); another hint in {other}"
        )


def _print_gestures(observer: Observer, data: Path, alphabet: Alphabet) -> None:
    gestures = left_out("other", "test")
    sources = (s for s in find_sources([data / "other"]) if s.label == NOTHING and s.gesture in gestures)
    photos = _look(observer, sources)
    marks = [
        RULE.accepts(photo.sighting.scores, asked, alphabet.near_letters(asked))
        for photo in photos
        for asked in alphabet.still_letters
    ]
    print(f"  gestures that are no letter accepted: {statistics.fmean(marks):.2%} ({len(photos)} photos)")


def _print_copies(model: Model, alphabet: Alphabet) -> None:
    """Whether a pupil who copies the drawn hand exactly, after a moment in its first shape, would pass."""
    pipeline, failed = Pipeline(model, open_tracker()), []
    for letter in alphabet.letters:
        performance = demonstration(alphabet, letter)
        signer = DrawnSigner(performance)
        times = np.arange(0, performance.duration + 3, 1 / 15).tolist()
        frames = (Frame(signer.frame_at(min(max(t - 2, 0), performance.duration)).pixels, t) for t in times)
        if not passes(pipeline.observer.classifier, letter, list(pipeline.read(frames))):
            failed.append(letter)
    print(f"  exact copies of the drawn hand that do not pass: {' '.join(failed) or 'none'}")


def _print_rules(photos: list[Photo], alphabet: Alphabet) -> None:
    for rule in RULES:
        fairness = measure_marking(photos, alphabet, rule)
        within = fairness.others <= MOST_OTHERS and fairness.worst_near <= MOST_NEAR
        print(
            f"  {rule}: accepted {fairness.accepted:.1%}, others {fairness.others:.2%}, "
            f"worst near pair {fairness.worst_near:.1%}{'' if within else ' (too lenient)'}"
        )


if __name__ == "__main__":
    main()
