"""The shipped movement networks and the speller, on the alphabets' own movements."""

import pytest

from appliance.alphabets import REST
from appliance.sighting import Sighting
from appliance.spelling.events import Typed
from tests.spelling.signing import ASL, LSM, Script, performed, spellings, text_of

SIGNS = [(alphabet, sign) for alphabet in (LSM, ASL) for sign in alphabet.movements]
STYLES = [
    {"fps": 30},
    {"fps": 10, "left": True, "tremor": 0.02},
    {"size": 0.75, "speed": 1.3, "enters": False},
    {"size": 1.4, "speed": 0.7, "left": True},
]


@pytest.mark.parametrize(("alphabet", "sign"), SIGNS, ids=lambda value: getattr(value, "name", value))
def test_every_variant_by_either_hand_at_any_size_and_speed(alphabet, sign):
    for variant, described in enumerate(alphabet.movements[sign].variants):
        for style in STYLES:
            assert text_of(alphabet, performed(alphabet, sign, variant=variant, **style)) == sign, (
                described,
                style,
            )


@pytest.mark.parametrize("sign", LSM.movements)
def test_the_taught_variant_after_a_wait_in_its_handshape(sign):
    first = sign if sign in LSM.poses else sign[0]
    assert Script().hold(first, 1.2).then(performed(LSM, sign, speed=0.7, enters=False)).text == sign


@pytest.mark.parametrize(("base", "moving"), [("I", "J"), ("N", "Ñ"), ("P", "K")])
def test_the_still_letter_shows_first_but_is_never_typed(base, moving):
    steps = spellings(LSM, Script().hold(base, 1.5).then(performed(LSM, moving, enters=False)).sightings)
    assert steps[20].letter == steps[20].unsettled == base
    assert [event.letter for step in steps for event in step.events if isinstance(event, Typed)] == [moving]


@pytest.mark.parametrize("base", "INP")
def test_a_still_twin_settles_while_it_is_held(base):
    steps = spellings(LSM, Script().hold(base, 4).sightings)
    assert [event.letter for step in steps[:45] for event in step.events] == [base]


@pytest.mark.parametrize("sign", ["J", "K", "Ñ", "Q", "X", "Z"])
def test_a_last_pose_is_no_letter_of_its_own_however_long_it_is_held(sign):
    sightings = performed(LSM, sign, enters=False)
    last = sightings[-1]
    held = Script().then(sightings).then([Sighting(n / 15, last.hand, last.scores) for n in range(60)])
    assert held.text == sign
    assert sign not in text_of(LSM, held.sightings[len(sightings) :])


@pytest.mark.parametrize("letter", "INPDGCY")
@pytest.mark.parametrize("to", [(0, 2.5), (0, -2.5), (3, 0), (-3, 0)])
@pytest.mark.parametrize("seconds", [0.5, 1.5])
def test_a_hand_only_raised_lowered_or_carried_makes_no_moving_letter(letter, to, seconds):
    assert Script().hold(letter, 0.6).hold(letter, seconds, to=to).hold(letter, 0.6).text == letter


@pytest.mark.parametrize("letter", "LR")
def test_an_l_or_r_that_comes_in_by_the_side_is_single(letter):
    assert Script().hold(None, 0.6, to=(3,)).hold(letter, 0.6, to=(0,)).hold(letter, 0.8).text == letter


@pytest.mark.parametrize(
    "word",
    ["NIÑO", "JUAN", "LAPIZ", "HIJO", "JIRAFA", "AQUI", "TANQUE", "EXAMEN", "TAXI", "KILO", "ALZAR", "CAMPO"],
)
def test_neighbours_of_a_moving_letter_are_kept(word):
    assert text_of(LSM, performed(LSM, word, tremor=0.02)) == word


def test_the_i_of_ji_may_be_formed_by_turning_the_hand_back():
    script = Script().then(performed(LSM, "J", enters=False))
    script.place = LSM.movements["J"].variants[0].places[-1]
    assert script.hold("I", 0.2).hold("I", 0.4, to=(0,)).hold("I", 0.9).text == "JI"


def test_a_wrist_that_goes_on_rocking_is_one_letter_and_one_that_lets_go_is_two():
    rocking = performed(LSM, "Ñ", enters=False)
    assert Script().then(rocking).then(rocking).then(rocking).text == "Ñ"
    assert Script().then(rocking).hold(REST, 0.6).then(rocking).text == "ÑÑ"


def test_a_path_is_not_joined_across_two_hands():
    script = Script()
    for track, (right, up) in enumerate([(0, 0), (1.5, 0), (0, -1.2), (1.5, -1.2), (1.5, -1.2)]):
        script.place[:2] = right, up
        script.hold("Z", 0.2, track=track)
    assert "Z" not in script.text


def test_a_start_that_the_model_is_sure_is_another_letter_is_replaced_too():
    drawn = performed(LSM, "Z", enters=False)
    assert (
        text_of(LSM, [Sighting(s.seconds, s.hand, dict.fromkeys(s.scores, 0.0) | {"P": 0.98}) for s in drawn])
        == "Z"
    )
