import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import shipped_alphabet
from appliance.classroom.graded_words import FOLDER, graded_words
from appliance.classroom.names import plain
from appliance.classroom.short_names import LONGEST, short_names

WORDS = st.sampled_from(
    ["María", "Maria", "Guadalupe", "de", "Hernández", "Hernando", "1", "W" * 25, "W" * 26, ","]
)


@pytest.mark.parametrize(
    ("names", "short"),
    [
        ("Ana Cruz Díaz; Luis Ángel; Eva", "Ana; Luis Ángel; Eva"),
        ("María Guadalupe Hernández López; María Guadalupe Hernández Pérez", "María López; María Pérez"),
        ("Cruz Díaz, Ana; Ana de la Vega Ortiz", "Ana Cruz; Ana Vega"),
        (
            "Juan Pablo Cruz; Juan Pablo Ortiz; Juan Manuel Cruz",
            "Juan Pablo Cruz; Juan Pablo Ortiz; Juan Manuel",
        ),
    ],
)
def test_a_short_name_is_as_little_as_tells_pupils_apart(names, short):
    assert short_names(names.split("; ")) == short.split("; ")


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), max_size=12))
def test_two_pupils_never_look_alike(names):
    short = short_names(names)
    assert len(set(map(plain, short))) == len(names)
    assert all(0 < len(name) <= LONGEST for name in short)


@pytest.mark.parametrize("name", ["lsm", "asl"])
def test_every_graded_word_can_be_spelled_the_first_ones_are_still_and_every_letter_comes(name):
    alphabet = shipped_alphabet(name)
    lines = (FOLDER / f"{alphabet.language}.txt").read_text("utf-8").upper().splitlines()
    words = graded_words(alphabet, alphabet.letters)
    assert list(words) == " ".join(line for line in lines if line[0] != "#").split()
    assert not {sign for word in words[:48] for sign in alphabet.signs(word)} & set(alphabet.moving_letters)
    assert {sign for word in words for sign in alphabet.signs(word)} == set(alphabet.letters)
