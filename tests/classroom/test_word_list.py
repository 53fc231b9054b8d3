import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import load_alphabet
from appliance.classroom.word_list import LARGEST_BYTES, WordListError, parse_words

LSM = load_alphabet("lsm")
WORDS = ["NIÑO", "LÁPIZ", "PINGÜINO"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "niño\nlápiz\npingüino",
        "Niño\r\n\r\n  Lápiz \r\nPINGÜINO\r\n\r\n",
        "niño\rlápiz\rpingüino\r",
        "niño, lápiz, pingüino.",
        "niño;lápiz;;\n;;;\npingüino;;;",
        "1. niño\n2) lápiz\n3.- pingüino",
        "1.niño\n(2) lápiz\n03 pingüino",
        "1. niño  2. lápiz  3. pingüino",
        "1\tniño\n2\tlápiz\n3\tpingüino",
        '"1","niño"\n"2.0","lápiz"\n"3","pingüino"\n"4",""',
        "•\tniño\n- lápiz\n* pingüino\xa0",
        '"niño, lápiz"\n“pingüino”',
        "sep=;\nniño;lápiz\npingüino;NIÑO",
        "Palabra\nniño\nlápiz\npingüino",
        "Lista de palabras\n\nniño\nlápiz\npingüino",
        "Semana 3:\nniño, lápiz, pingüino",
        "Segundo grado;;\n;;\nNo.;Palabra;Tema\n1;niño;familia\n2;lápiz;escuela\n3;pingüino;animales",
        ",Ciencias\nNo,Vocablo\n1,niño\n2,lápiz\n3,pingüino",
        "Núm.,Palabras\n1,niño\n2,lápiz\n3,pingüino\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, encoding):
    assert parse_words(text.encode(encoding), "list", LSM).words == WORDS


def test_a_macs_decomposed_accents_are_joined():
    assert parse_words(unicodedata.normalize("NFD", "\n".join(WORDS)).encode(), "list", LSM).words == WORDS


@pytest.mark.parametrize(
    "text", ["sol\npalabra\nmar", "sol, palabra, mar", "palabra, sol\nlista", "no, si", "no, si\nsol, mar"]
)
def test_a_word_that_could_head_a_column_is_still_a_word(text):
    assert parse_words(text.encode(), "list", LSM).words == text.upper().replace(",", "").split()


@given(
    st.lists(st.text("abcinoñzáéíóúüABÑÁÉÍÓÚ", min_size=1, max_size=9), min_size=1, max_size=8),
    st.sampled_from(["\n", "\r\n", ",", "; ", "\t"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
)
def test_any_spanish_words_survive(words, separator, encoding):
    read = parse_words(separator.join(words).encode(encoding), "list", LSM).words
    assert read == list(dict.fromkeys(word.upper() for word in words))


@given(st.one_of(st.binary(max_size=60), st.text('añ1.,;"\n\r -', max_size=30).map(str.encode)))
def test_anything_gives_words_that_can_be_spelled_or_one_line_of_error(content):
    try:
        words = parse_words(content, "list", LSM).words
    except WordListError as error:
        assert str(error).isprintable()
    else:
        assert words
        assert all(len(LSM.signs(word)) == len(word) for word in words)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no words"),
        (b"No.,Palabra\n1,\n2,", "no words"),
        (b"1\n2\n,,\n", "no words"),
        (b"sol\nr2d2\nmar\nc3po", "line 2, R2D2: LSM has no sign for '2'; line 4, C3PO"),
        (b"sol\n3d", "3D"),
        (b"sol\nbuenos dias", "BUENOS DIAS: several words"),
        ("café".encode("mac-roman"), "no sign for"),
        ("LÁPIZ".encode("mac-roman"), "no sign for"),
        (b"{\\rtf1\\ansi sol}", "Make Plain Text"),
        (b"PK\x03\x04...", "save it as CSV"),
        ("sol".encode("utf-16-le"), "not text"),
        (b"a" * 31, "longer than 30"),
        (b"a" * 200_000, "too long"),
        (b"a\n" * LARGEST_BYTES, "larger than 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_is_refused_with_its_cause_and_the_old_one_stays(fingerspell, tmp_path, content, cause):
    path = tmp_path / "list.txt"
    path.write_text("niño", "utf-8")
    assert fingerspell("words", "set", path)[0] == 0
    path.write_bytes(content)
    status, output, error = fingerspell("words", "set", path)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert cause in error
    assert str(path) in error
    assert fingerspell("words", "show")[1] == "NIÑO\n"


def test_check_prints_json_names_a_dropped_heading_and_changes_nothing(fingerspell, tmp_path):
    (path := tmp_path / "list.csv").write_bytes("Palabra\r\nniño\r\nlápiz\r\n".encode("cp1252"))
    status, output, error = fingerspell("words", "check", "--json", path)
    assert (status, output) == (0, '["NIÑO", "LÁPIZ"]\n')
    assert "PALABRA" in error
    assert not (tmp_path / "home").exists()
    assert "NIÑO: ASL has no sign for 'Ñ'" in fingerspell("words", "check", "--alphabet", "asl", path)[2]


def test_a_list_can_be_piped_over_ssh(fingerspell, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"sol, mar")))
    assert fingerspell("words", "set", "-")[0] == 0
    assert json.loads(fingerspell("words", "show", "--json")[1]) == ["SOL", "MAR"]
