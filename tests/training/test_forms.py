import dataclasses

import numpy as np
import pytest

from appliance.alphabets import shipped_alphabet
from appliance.errors import FingerspellError
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from appliance.vision.hand import FINGERS, Hand, pose_of
from training import skeleton
from training.examples import drawn, vary
from training.examples.curriculum import Curriculum, borrowings, chances, not_letters
from training.examples.example import DRAWN, REPOSED, Example
from training.examples.reposed import reposed_examples
from training.examples.tracking import CachedTracker
from training.forms import forms_of

SHIPPED = {name: shipped_alphabet(name) for name in ("asl", "lsm")}
ASL = SHIPPED["asl"]


def made(alphabet, letter, name, count=40):
    (form,) = (form for form in forms_of(alphabet, letter) if form.name == name)
    return form.poses(np.random.default_rng(1), count)


@pytest.mark.parametrize("alphabet", SHIPPED.values(), ids=SHIPPED)
def test_every_still_letter_has_forms_that_a_hand_can_make(alphabet):
    for letter in (*alphabet.still_letters, *not_letters(alphabet)):
        assert forms_of(alphabet, letter)
        for form in forms_of(alphabet, letter):
            bones = np.diff(form.poses(form.random(), 3)[:, list(FINGERS.values())], axis=2)
            assert np.allclose(np.linalg.norm(bones, axis=-1), skeleton.LENGTHS)


@pytest.mark.parametrize("alphabet", SHIPPED.values(), ids=SHIPPED)
def test_a_borrowing_goes_both_ways(alphabet):
    ((other, borrowed),) = borrowings(alphabet).items()
    assert {ours: theirs for theirs, ours in borrowed.items()} == borrowings(SHIPPED[other])[alphabet.name]


def test_a_form_has_its_view_and_its_thumb():
    def index(poses):
        return np.median(poses[:, 8] - poses[:, 5], axis=0)

    assert index(made(ASL, "L", "textbook"))[1] < -0.7  # up
    assert index(made(ASL, "G", "textbook"))[0] > 0.6  # to the signer's left
    assert index(made(ASL, "Q", "hanging"))[1] > 0.6
    ring = made(ASL, "F", "textbook")
    assert np.median(np.linalg.norm(ring[:, 4] - ring[:, 8], axis=1)) < 0.25


@pytest.mark.parametrize(
    "slip", [{"fingers": "straight"}, {"thumb": "nowhere"}, {"views": ""}, {"lean": [1]}, {"fingers": 4}]
)
def test_an_unsound_form_is_named(slip):
    forms = {**ASL.forms, "letters": {"K": [{**ASL.forms["letters"]["K"][0], **slip}]}}
    with pytest.raises(FingerspellError, match="asl: a form of K is unsound"):
        forms_of(dataclasses.replace(ASL, forms=forms), "K")


def test_the_drawn_hand_makes_each_form_and_a_new_alphabet_its_poses(tmp_path, monkeypatch):
    monkeypatch.setattr(drawn, "GESTURES", {})
    mine = dataclasses.replace(ASL, name="mine", forms={}, poses={"L": ASL.poses["L"]})
    curriculum = Curriculum({"asl": ("K",), "mine": ("L", "V")}, {"asl": ASL, "mine": mine})
    labels = [(e.alphabet, e.label) for e in drawn.drawn_examples(curriculum, CachedTracker(tmp_path), 0)]
    assert set(labels) == {("asl", "K"), ("asl", "NOTHING"), ("mine", "L")}
    assert labels.count(("asl", "K")) > 2 * labels.count(("mine", "L"))


def test_a_real_hand_is_turned_into_a_form_that_nobody_made():
    level = Example("asl", "Q", "one", [Hand(ASL.poses["G"], left=False)])
    examples = reposed_examples(Curriculum({"asl": ("Q",)}, SHIPPED), [level])
    assert len(examples) == len(forms_of(ASL, "Q"))
    for example in examples:
        assert np.median([hand.pose[8, 1] - hand.pose[5, 1] for hand in example.hands]) > 0.4


def test_made_hands_do_not_drown_the_real_ones():
    hands = [Hand(ASL.poses["A"], left=False)]
    signers = [*map(str, range(10)), *[DRAWN] * 300, REPOSED]
    assert 0.4 < chances([Example("asl", "A", signer, hands) for signer in signers])[:10].sum() < 0.5


def test_a_hand_caught_mid_word_stays_nearer_its_own_letter():
    poses = np.repeat([ASL.poses["B"], ASL.poses["S"]], 200, axis=0)
    caught = vary.mid_word(np.random.default_rng(0), poses)
    own, other = (np.linalg.norm(caught - each, axis=(1, 2)) for each in (poses, poses[::-1]))
    assert (own < other).all()
    assert (own > 0.2).any()


@pytest.mark.parametrize("left", [False, True])
def test_a_misleading_skeleton_differs_only_in_its_thumb(left):
    hand = Hand(ASL.poses["S"] * (-70 if left else 70, 70, 70) + (100, 200, 0), left)
    misled = vary.with_thumb_of(ASL.poses["L"], hand, 1)
    assert np.flatnonzero(np.abs(misled.points - hand.points).max(axis=1) > 0.01).tolist() == [2, 3, 4]
    assert misled.pose[4, 0] > 0.8


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_models_know_every_form(name):
    """These hands are made, so this shows that the forms were taught, and says nothing of accuracy."""
    classifier, alphabet = Classifier(load_model(shipped_model(name))), SHIPPED[name]
    for letter in alphabet.still_letters:
        for form in forms_of(alphabet, letter):
            poses = pose_of(form.poses(np.random.default_rng(1), 15) * (1, 1, 0.7))
            bests = [max(scores, key=scores.get) for scores in map(classifier.score_pose, poses)]
            assert bests.count(letter) > 7, (letter, form.name, bests)
