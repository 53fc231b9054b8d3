import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.classroom.class_list import parse_class_list
from appliance.classroom.sheets import ListError

NAMES = ["Ana Sofía Núñez", "José Peña", "Mary-Jane O'Neil"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "3º B\r\nAna Sofía Núñez\r\n\r\n  José  Peña \r\nMary-Jane O'Neil",
        "Ana Sofía Núñez, José Peña, Mary-Jane O'Neil.",
        "Lista de 3º B\n1. Ana Sofía Núñez\n2) José Peña\n3 Mary-Jane O'Neil\nTotal: 3",
        "1,Ana Sofía Núñez,F,NUSA150101\n2,José Peña,M,PEJO150202\n3,Mary-Jane O'Neil,F,mj@example.org",
        '"Núñez, Ana Sofía"\n"Peña, José"\n"O\'Neil, Mary-Jane"',
        "No.;Alumno\n1;Núñez, Ana Sofía\n2;Peña, José\n3;O'Neil, Mary-Jane",
        "Alumno\nNúñez, Ana Sofía\nPeña, José\nO'Neil, Mary-Jane",
        "Participante,Edad\nAna Sofía Núñez,7\nJosé Peña,8\nMary-Jane O'Neil,7",
        "Nombre\nAna Sofía Núñez\nJosé Peña\nMary-Jane O'Neil",
        "Escuela Juárez;;\nDocente:;Rosa;\n;;\nN.L.;Apellido paterno;Nombre(s);Tutor\n"
        "1;Núñez;Ana Sofía;Luis\n2;Peña;José;Eva, tía\n3;O'Neil;Mary-Jane;\n4;;;\n;Total;;",
        "Last name\tFirst name\tParent name\nNúñez\tAna Sofía\tLuis\nPeña\tJosé\tEva\nO'Neil\tMary-Jane\tPat",
        "Nombre del tutor,Nombre del alumno\nLuis,Ana Sofía Núñez\nEva,José Peña\nPat,Mary-Jane O'Neil",
        "No.,Alumno,No.,Alumno\n1,Ana Sofía Núñez,2,José Peña\n3,Mary-Jane O'Neil,,",
        "sep=;\nID;Nombre completo\n7;Núñez/*Ana Sofía\nID;Nombre completo\n8;José Peña\n9;Mary-Jane O'Neil",
    ],
)
def test_a_class_reads_the_same_however_it_was_saved(text, encoding):
    names = parse_class_list(text.encode(encoding), "list").names
    assert names == NAMES


def test_whatever_is_left_out_is_named():
    notes = parse_class_list(b"Tercero B\nNombre,CURP\nAna,X1\n,X2\nANA,X3", "list").notes
    for left_out in ("TERCERO B", "columns: CURP", "lines: 4 (X2)", "added once: Ana"):
        assert any(left_out in note for note in notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Nombre\n", "no names"),
        ("García, Ana\nLópez, Luis", "line 1 .* one pupil or several"),
        ("No.,Nombre\n1,García, Ana", "line 2 .* more cells"),
        ("Ana\n" + "x" * 61, "line 2, .* 1 to 60"),
        ("PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(ListError, match=cause):
        parse_class_list(text.encode(), "list")


@given(
    st.lists(st.sampled_from(["Nombre", "Apellido", "Ana", "1", ",", ";", '"', "\n", " ", "-", ":", "\x1b"]))
)
def test_anything_gives_names_or_one_line_of_error(parts):
    try:
        names = parse_class_list("".join(parts).encode(), "list").names
    except ListError as error:
        assert str(error).isprintable()
    else:
        assert all(name.isprintable() and name.strip() for name in names)
