import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import Alphabet, shipped_alphabet
from appliance.classroom.plan import Week
from appliance.classroom.sheets import LARGEST_BYTES, ListError
from appliance.classroom.word_list import parse_letters, parse_words

LSM = shipped_alphabet("lsm")
WORDS = ["NIÑO", "LÁPIZ", "PINGÜINO"]


def parsed(text, alphabet=LSM):
    return parse_words(text.encode(), "list", alphabet)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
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
        'No.,Palabra,Tema\n1,"niño, lápiz",escuela\n2,pingüino,"mar, hielo"',
        'Tema,Palabra\nfamilia,niño\n"casa, escuela",lápiz\nmar,pingüino',
        "Tema;Palabra\nfamilia;niño, lápiz\nmar, hielo;pingüino",
        'Palabra,Significado\nniño,"persona\npequeña"\nlápiz,"para escribir; o dibujar"\npingüino,ave',
        "Palabra,Tema\nniño\nlápiz,escuela\npingüino,mar",
        "Palabra,Tema,Palabra,Tema\nniño,casa,lápiz,escuela\npingüino,mar,,",
        "Palabra 1\tPalabra 2\nniño\tlápiz\npingüino",
        "Animales\nPalabra,Color\nniño,azul\nlápiz,rojo\npingüino,negro",
        "Lista de palabras\nPalabra,Tema\nniño,casa\nPalabra,Tema\nlápiz,escuela\npingüino,mar",
        "Palabras nuevas,Dibujo\nniño,sí\nlápiz,no\npingüino,sí",
        "Animales\n\nPalabra\nniño\nlápiz\npingüino",
        "Escuela,Juárez\nPalabra,Tema\nniño,casa\nlápiz,escuela\npingüino,mar",
        "Palabras: niño, lápiz, pingüino",
        "1,niño,2,lápiz\n3,pingüino",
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
    except ListError as error:
        assert str(error).isprintable()
    else:
        assert words
        assert all(map(LSM.signs, words))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no words"),
        (b"No.,Palabra\n1,\n2,", "no words"),
        (b"casa\n2024\nperro", "line 2, 2024: the model for LSM has no sign for '2'"),
        (b"casa, 2024, perro", "2024"),
        (b"Palabra,Tema\n2024,fechas", "2024"),
        ("letra, palabra, frase\nlibro, hoja, lápiz".encode(), "is PALABRA a word to practise"),
        (b"Tema,Palabra\nhogar, familia,casa", "line 2 (hogar, familia, casa) has more cells"),
        ("Español,Inglés\ncasa,house".encode(), "which column"),
        (b"Animal,Color\nperro,negro\ngato,gris", "which column"),
        (b'Palabra,Tema\ncasa,"hogar\nperro,animal', "line 2 opens quotes"),
        (b"Palabra\ncasa,hogar\nperro,animal", "more cells"),
        (b"palabra,color\ncasa\nperro,negro", "is PALABRA a word"),
        (b"no, palabra, si\nsol, mar, pan", "is PALABRA a word"),
        (b"a," * 100_001, "more than 100000 cells"),
        (b"Semana,Letras,Palabras", "no words"),
        (b"Semana,Palabra\n,sol\n1,mar", "line 2 belongs to no week"),
        (b"sol\nr2d2\nmar\nc3po", "line 2, R2D2: the model for LSM has no sign for '2'; line 4, C3PO"),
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
    assert (
        "NIÑO: the model for ASL has no sign for 'Ñ'"
        in fingerspell("words", "check", "--alphabet", "asl", path)[2]
    )


def test_a_list_can_be_piped_over_ssh(fingerspell, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"sol, mar")))
    assert fingerspell("words", "set", "-")[0] == 0
    assert json.loads(fingerspell("words", "show", "--json")[1]) == ["SOL", "MAR"]


def test_whatever_is_left_out_is_named():
    notes = parsed("Segundo grado\nNo.,Palabra,Tema\n1,sol,cielo\n2,,mar").notes
    for left_out in ("SEGUNDO GRADO", "PALABRA", "columns: No., Tema", "lines: 4 (2, mar)"):
        assert any(left_out in note for note in notes)
    assert parsed("1,sol\n2,mar").notes == ["left out the numbering: 1, 2"]


def test_apostrophes_and_hyphens_stay_in_a_word():
    assert parsed("O'Neil\n- Mary-Jane\n'O’Hara'").words == ["O'NEIL", "MARY-JANE", "O’HARA"]


@pytest.mark.parametrize(
    "text",
    [
        "Semana,Palabra\n1,sol\n1,mar\n2,pan",
        "Semana;Palabras;Tema\n1.0;sol, mar;playa\n2.0;pan;comida",
        "Palabra,Semana\nsol,Semana 1\npan,Semana 2\nmar,semana 1",
        "Semana,Palabra\n1,sol\n,mar\n2,pan",
        "Semana,Palabras,\n1,sol,mar\n2,pan,",
        "Plan de segundo\n\nSemana 1,Semana 2\nsol,pan\nmar,",
        "No.\tSemana 1\tSemana 2\n1\tsol\tpan\n2\tmar",
        "Semana 1:\nsol\nmar\n\nSemana 2:\npan",
        "Semana 1: sol, mar\nSemana 2: pan",
        "Palabra,Semana\npan,2\nsol,1\nmar,1",
        "Semana 1,sol,mar\nSemana 2,pan,",
    ],
)
def test_a_sheet_with_weeks_is_a_plan(text):
    assert parsed(text).weeks == [Week("Semana 1", (), ("SOL", "MAR")), Week("Semana 2", (), ("PAN",))]


@pytest.mark.parametrize(
    "text",
    [
        'Week,Letters,Words\n1,"A, B y C",cab\n2,d-f,',
        ",Week 1,Week 2\nLetters,ABC,D E F\nWords,cab,",
        "Week 1\nLetters: a, b, c\nWords: cab\nWeek 2\nLetters: DEF",
    ],
)
def test_a_week_may_have_letters(text):
    assert parsed(text).weeks == [Week("Week 1", (*"ABC",), ("CAB",)), Week("Week 2", (*"DEF",))]


@pytest.mark.parametrize(
    "text",
    [
        "12\n2024\n7",
        "12, 2024, 7",
        "1. 12\n2. 2024\n3. 7",
        "No.,Número\n1,12.0\n2,2024\n3,7",
        "Numbers\n12\n2024\n7",
    ],
)
def test_numbers_are_words_in_an_alphabet_of_digits(text):
    assert parsed(text, Alphabet.bare("digits", "0123456789")).words == ["12", "2024", "7"]


def test_a_sign_may_have_a_long_name():
    alphabet = Alphabet.bare("old", ["CH", "I", "L", "E", "10"])
    assert parsed("chile\n10", alphabet).words == ["CHILE", "10"]
    assert parse_letters("ch, 10 i", alphabet) == ("CH", "10", "I")
