import dataclasses
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import Alphabet, Movement, shipped_alphabet
from appliance.alphabets.movement import placed
from appliance.drawn.performance import Performance
from appliance.reading.model import load_model, shipped_model
from training.alphabets import assembly, movements, other_ways, paths
from training.alphabets.recorded_strokes import find_moves
from training.request import Request
from training.sources import find_sources
from training.strokes import Stroke

LSM = shipped_alphabet("lsm")


def stroke(text, label=None, signer="ana", **manner):
    """The drawn hand rises, makes the text and drops, as landmarks with a tracker's jitter."""
    performance = Performance(LSM, text, **manner)
    seconds = np.arange(0, performance.duration, 1 / 15)
    points = np.array([performance.pose_at(moment) for moment in seconds])
    points = 80 * (points + np.random.default_rng(0).normal(0, 0.01, points.shape)) + (300, 300, 0)
    return Stroke("drawn", signer, label or text, seconds, points)


@pytest.mark.parametrize("letter", LSM.letters)
def test_raising_a_still_letter_is_no_movement(letter):
    assert paths.moves(stroke(letter, tremor=0.02)) == (letter in LSM.movements)


def test_a_stroke_with_hardly_a_hand_has_no_movement():
    whole = stroke("Z")
    whole.points[2:] = np.nan
    assert paths.movement_in(whole) is None


@pytest.mark.parametrize(("letter", "repeats"), [("J", True), ("Z", True), ("Ñ", False)])
def test_the_drawn_hand_retraces_the_usual_recording(letter, repeats):
    odd = stroke("X", signer="odd")
    strokes = [paths.movement_in(each) for each in (odd, stroke(letter), stroke(letter, size=1.1))]
    made = Movement.from_table(letter, movements.movement_table(strokes, LSM.poses[letter], None))
    true = LSM.movements[letter]
    first, second = (
        placed(LSM.poses[letter], movement.variants[0].place_at(np.linspace(0, 1, 80)))[:, true.tip, :2]
        for movement in (made, true)
    )
    apart = np.linalg.norm((first - first[0])[:, None] - (second - second[0]), axis=2)
    assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.45
    assert (made.tip, made.repeats, len(made.variants)) == (true.tip, repeats, 2)


def test_a_movement_gets_its_base_and_a_doubled_letter_is_no_letter():
    model = load_model(shipped_model("lsm"))
    start = dataclasses.replace(LSM, name="own", letters=LSM.still_letters, movement_tables={})
    model = dataclasses.replace(model, alphabet="own", own_alphabet=start)
    strokes = {label: [paths.movement_in(stroke(text))] for label, text in (("Й", "J"), ("LL", "LL"))}
    alphabet = assembly.with_movements(model, Request(start, Path()), strokes, {})
    assert {sign: movement.base for sign, movement in alphabet.movements.items()} == {"Й": "I", "LL": "L"}
    assert alphabet.moving_letters == ("Й",) and Performance(alphabet, "ЙLL").text == "ЙLL"


def test_photos_of_a_moving_letter_tell_which_other_handshapes_it_is_made_with():
    start = dataclasses.replace(LSM, name="own", letters=LSM.still_letters, movement_tables={})
    model = dataclasses.replace(load_model(shipped_model("lsm")), alphabet="own", own_alphabet=start)
    photos = {"Й": np.array([LSM.poses[letter] for letter in "IIIIIYY"])}
    strokes = {"Й": [paths.movement_in(stroke("J"))]}
    movement = assembly.with_movements(model, Request(start, Path()), strokes, photos).movements["Й"]
    assert movement.twins == {"I", "Y"}


def recorded(**texts):
    """An alphabet whose movements are recordings of LSM's, and the strokes."""
    strokes = {sign: [paths.movement_in(stroke(text))] for sign, text in texts.items()}
    tables = {sign: movements.movement_table(strokes[sign], LSM.poses[texts[sign]], None) for sign in texts}
    return dataclasses.replace(LSM, name="own", movement_tables=tables), strokes


def test_a_movement_is_kin_to_a_shipped_one_by_how_it_is_made_and_not_by_its_name():
    asl = shipped_alphabet("asl")
    alphabet, strokes = recorded(K="Z", Z="Q")
    kin = other_ways.kin_of(strokes, [asl, shipped_alphabet("asl-numbers")])
    assert kin == {"K": (asl, "Z")}
    ways = {variant.name for variant in other_ways.with_other_ways(alphabet, kin, 0).movements["K"].variants}
    assert ways == {movements.RECORDED, *(variant.name for variant in asl.movements["Z"].variants)}


def test_only_a_recorded_swing_is_rehearsed_in_other_directions():
    alphabet, _ = recorded(K="K", Z="Z")
    tables = {**alphabet.movement_tables, "Q": LSM.movement_tables["Q"]}
    tables["K"] = {**tables["K"], "repeats": False}
    widened = other_ways.with_other_ways(dataclasses.replace(alphabet, movement_tables=tables), {}, 0)
    assert [widened.movement_tables[sign] == tables[sign] for sign in "KZQ"] == [False, True, True]
    names = [variant.name for variant in widened.movements["K"].variants]
    assert names[0] == movements.RECORDED and names.count(names[0]) == len(names) / 3


@pytest.mark.parametrize(("still", "moving"), [((), ["J"]), (("J",), [])])
def test_which_letters_move_is_seen_and_said_and_words_are_no_letters(tmp_path, still, moving):
    takes = [stroke("J"), stroke("A"), stroke("AJ")]
    (tmp_path / "strokes").mkdir()
    np.savez(
        tmp_path / "strokes/own.npz",
        points=np.concatenate([take.points for take in takes]),
        seconds=np.concatenate([take.seconds for take in takes]),
        clip=np.repeat(range(3), [len(take.seconds) for take in takes]),
        letter=[take.label for take in takes],
        signer=["ana"] * 3,
    )
    request = Request(Alphabet.bare("own"), tmp_path, still=frozenset(still))
    found = find_moves(find_sources([tmp_path]), request)
    assert [*found.strokes] == moving and [remark[:7] for remark in found.remarks] == ["J moves"] * len(
        moving
    )


@given(st.permutations(["B", "CH", "10", "2", "Ñ", "N"]))
def test_letters_keep_the_order_in_which_they_were_recorded_or_else_a_dictionarys(letters):
    assert (
        assembly.placed_in_order(assembly.placed_in_order((), letters[::2], letters), letters, letters)
        == letters
    )
    assert assembly.placed_in_order("ACO", letters, ()) == ["A", "B", "C", "CH", "N", "Ñ", "O", "2", "10"]
