import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import Alphabet, MissingSignError, shipped_alphabet

LSM, ASL = shipped_alphabet("lsm"), shipped_alphabet("asl")
OLD_SPANISH = Alphabet.bare("old", (*LSM.letters, "CH", "LL"))
NUMBERS = Alphabet.bare("numbers", map(str, range(11)))
RUSSIAN = Alphabet.bare("rsl", "АЕИМОЧ")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("alphabet", "word", "signs", "written"),
    [
        (LSM, "lápiz", "L A P I Z", "L Á P I Z"),
        (LSM, "Niño", "N I Ñ O", "N I Ñ O"),
        (LSM, "güera", "G U E R A", "G Ü E R A"),
        (LSM, "PERRO", "P E R R O", "P E R R O"),
        (ASL, "O’Neil", "O N E I L", "O’ N E I L"),
        (ASL, "Jo-Ann", "J O A N N", "J O- A N N"),
        (OLD_SPANISH, "chillón", "CH I LL O N", "CH I LL Ó N"),
        (NUMBERS, "1105", "1 10 5", "1 10 5"),
        (Alphabet.bare("greek", "ΑΒ"), "άβ", "Α Β", "Ά Β"),
        (Alphabet.bare("swedish", "AÄL"), "läa", "L Ä A", "L Ä A"),
        (Alphabet.bare("rsl", "АЙЧ"), "ча\u0301й", "Ч А Й", "Ч А\u0301 Й"),
        (Alphabet.bare("odd", ("A", "AB", "BC")), "abc", "A BC", "A BC"),
    ],
)
def test_a_word_is_split_into_its_signs(alphabet, word, signs, written, form):
    word = unicodedata.normalize(form, word)
    assert (alphabet.signs(word), alphabet.written(word)) == (signs.split(), written.split())


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("alphabet", "word", "missing"),
    [
        (ASL, "R2", "2"),
        (ASL, "año", "Ñ"),
        (LSM, "dos palabras", " "),
        (LSM, "≠", "≠"),
        (LSM, "-", "-"),
        (RUSSIAN, "чай", "Й"),
        (RUSSIAN, "моё", "Ё"),
        (Alphabet.bare("few", ("A", "CH")), "chac", "C"),
        (Alphabet.bare("none"), "a", "A"),
    ],
)
def test_a_missing_sign_is_blamed_on_the_model(alphabet, word, missing, form):
    with pytest.raises(
        MissingSignError, match=f"the model for {alphabet.name.upper()} has no sign"
    ) as caught:
        alphabet.signs(unicodedata.normalize(form, word))
    assert caught.value.missing == missing


@given(st.sets(st.text("AB1", min_size=1, max_size=3), min_size=1), st.data())
def test_any_run_of_signs_can_be_spelled_again(letters, data):
    alphabet = Alphabet.bare("any", sorted(letters))
    word = "".join(data.draw(st.lists(st.sampled_from(alphabet.letters), max_size=6)))
    assert "".join(alphabet.signs(word)) == word and set(alphabet.signs(word)) <= letters
    assert alphabet.written(word) == alphabet.signs(word)


def test_near_letters_come_from_every_group_of_a_letter():
    alphabet = Alphabet(
        "x", {"es": "x", "en": "x"}, None, ("C", "CH", "H", "O"), near=(("C", "O"), ("C", "CH"))
    )
    assert [alphabet.near_letters(letter) for letter in ("C", "O", "H")] == [{"CH", "O"}, {"C"}, set()]
