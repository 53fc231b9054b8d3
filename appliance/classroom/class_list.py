"""Finding the pupils' names in a class list, as it is typed or saved from a spreadsheet."""

import re
from collections import Counter
from dataclasses import dataclass

from appliance.classroom import sheets
from appliance.classroom.names import clean_name, plain
from appliance.classroom.sheets import ListError, Row, heading
from appliance.errors import FingerspellError
from appliance.translation import _

MOST_ROWS = 2000
_PUPIL = r"(alumn[oa]s?( as?)?|alumn[oa]s y alumn[oa]s|estudiantes?|nin[oa]s?( as?)?|students?|pupils?|child)"
_OF_PUPIL = rf"( del?( l[aoe]s?)? {_PUPIL})?"
_WHOLE = re.compile(
    rf"{_PUPIL}(( s)?( full)? name)?|(full name|nombres? completos?|nombres? y apellidos?|"
    rf"apellidos? y? ?nombres?|nombres? apellidos?|last name first name){_OF_PUPIL}"
)
_GIVEN = re.compile(
    rf"(nombres?( de pila)?|(primer|segundo) nombre){_OF_PUPIL}|"
    rf"({_PUPIL} )?((first|given|middle) ?)?names?|first|forename"
)
_SURNAME = re.compile(
    rf"((primer|segundo|1er|2do) )?(apellidos?|ap)( [pm]aterno| [12])?{_OF_PUPIL}|(a )?[pm]aterno|"
    rf"({_PUPIL} )?(last|family|sur) ?names?|last"
)
_TITLE = re.compile(
    r"\b(lista|list|roster|grupo|group|grado|grade|escuela|school|primaria|colegio|ciclo|clase|class|salon|"
    r"total|turno|docente|maestr[oa]|profesora?|prof|teacher|alumnos|students|pupils)\b|"
    r"^(primero|segundo|tercero|cuarto|quinto|sexto|\d(o|ro|do|to)?) ?[a-h]$"
)
_NAME = re.compile(r"[^\W\d_]+(?:[ .'’-]+[^\W\d_]+)*\.?")
_FILE_NAME = re.compile(r"(?i).+\.(csv|tsv|txt|xlsx?|ods|docx?|rtf|pdf|numbers|zip)|[.~]*[/\\].*")


@dataclass(frozen=True)
class ClassList:
    names: list[str]
    notes: list[str]
    """A line for each part of the sheet that was left out."""


def parse_class_list(content: bytes, name: str) -> ClassList:
    sheet = sheets.read_sheet(content, name, _is_header)
    if len(sheet.rows) > MOST_ROWS:
        raise ListError(
            _("{name}: more than {most} lines; give the list of one class", name=name, most=MOST_ROWS)
        )
    if sheet.header and len(sheet.header.filled) > 1:
        entries, notes = _from_table(sheet.header, sheet.rows, name)
    elif sheet.header and all(len(row.filled) <= 2 for row in sheet.rows):
        # One column, in which a Spanish Excel does not quote `García, Ana`.
        rows = [
            Row(row.line, [", ".join(parts)]) if len(parts := _names_in(row)) == 2 else row
            for row in sheet.rows
        ]
        entries, notes = _from_list(rows if len(rows) > 1 else sheet.rows, name)
    else:
        entries, notes = _from_list(sheet.rows, name)
    notes = sheets.headings_left_out([*sheet.titles, *filter(None, [sheet.header])]) + notes
    names: dict[str, str] = {}
    for row, text in entries:
        try:
            names.setdefault(plain(cleaned := clean_name(text)), cleaned)
        except FingerspellError as error:
            raise ListError(f"{name}: " + _("line {line}, {fault}", line=row.line, fault=error)) from error
    if not names:
        raise ListError(_("{name}: it holds no names; write one on each line", name=name))
    counts = Counter(plain(clean_name(text)) for _row, text in entries)
    if twice := [names[key] for key, count in counts.items() if count > 1]:
        notes.append(
            _(
                "listed more than once, and added once: {names}. If they are two pupils, add a surname",
                names=sheets.listed(twice),
            )
        )
    return ClassList(list(names.values()), notes)


def typed_names(text: str) -> list[str]:
    """The names in one argument of a command, which may be a list with commas, or a slip."""
    if _FILE_NAME.fullmatch(text.strip()):
        raise ListError(
            _("{name}: that is a file's name; to add its pupils, use: fingerspell pupils import", name=text)
        )
    parts = [part.strip() for part in re.split(r"[,;\n\t]", text) if part.strip()]
    if not all(_NAME.fullmatch(re.sub(r" ?\d+$", "", part)) for part in parts):
        parts = [text.rstrip(",;")]
    elif len(parts) == 2 and ", " in text.strip():
        message = _(
            '{text}: one pupil or two? Write "{second} {first}", or give "{first}" and "{second}" apart',
            text=text,
            first=parts[0],
            second=parts[1],
        )
        raise ListError(message)
    if not any(character.isalnum() for character in text):
        raise ListError(_("{name!r}: a name needs a letter or a digit", name=text[:80]))
    return parts


def _columns(header: Row) -> list[int]:
    """The columns that make up a name, given names first."""
    headings = [heading(re.sub(r"\(.{4,}\)", "", cell)) for cell in header.cells[:100]]
    whole, given, surnames = (
        [column for column, text in enumerate(headings) if pattern.fullmatch(text)]
        for pattern in (_WHOLE, _GIVEN, _SURNAME)
    )
    if given and surnames:  # a heading that comes again is a parent's
        return [column for column in given + surnames if headings.index(headings[column]) == column]
    return (whole or given)[:1] + surnames


def _is_header(rows: list[Row], at: int) -> bool:
    row = rows[at]
    if not _columns(row) or (len(row.filled) > 1 and row.filled[0].endswith(":")):
        return False
    wider = any(len(other.filled) > len(row.filled) and _columns(other) for other in rows[at + 1 : at + 6])
    return not wider and not any(_columns(above) and above.filled == row.filled for above in rows[:at])


def _from_table(header: Row, rows: list[Row], name: str) -> tuple[list[tuple[Row, str]], list[str]]:
    columns = _columns(header)
    if len(columns) == 1:  # a long class is printed in two halves, side by side
        groups = [[at] for at, cell in enumerate(header.cells) if cell == header.cells[columns[0]]]
    else:
        groups = [columns]
    entries, nameless = [], []
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise ListError(sheets.too_many_cells(name, row))
        texts = [" ".join(filter(None, (sheets.item(row.cell(at)) for at in group))) for group in groups]
        own = [
            (row, _given_name_first(text) if len(columns) == 1 else text)
            for text in texts
            if _has_letters(text) and not _is_remark(text)
        ]
        if own and not _columns(row) and not heading(row.filled[0]).startswith("total"):
            entries += own
        elif _has_letters("".join(row.cells)):
            nameless.append(row)
    used = [at for group in groups for at in group]
    return entries, sheets.columns_left_out(header, rows, used) + sheets.lines_left_out(nameless)


def _from_list(rows: list[Row], name: str) -> tuple[list[tuple[Row, str]], list[str]]:
    remarks = [row for row in rows if _is_remark(row.filled[0]) or not _has_letters("".join(row.cells))]
    if len(rows) > 2 and _heads_details(rows[0], rows[1:]) and rows[0] not in remarks:
        remarks.insert(0, rows[0])
    remark_lines = {row.line for row in remarks}
    by_row = [(row, _names_in(row)) for row in rows if row.line not in remark_lines]
    widths = [len(names) for _row, names in by_row]
    could_be_columns = len({*widths}) == 1 or (
        max(widths, default=0) == 2 and 2 * widths.count(2) > len(widths)
    )
    if len(by_row) > 1 and max(widths) > 1 and could_be_columns:
        message = _(
            "{name}: line {line} ({row}): one pupil or several? Write one name on each line, "
            "or head the columns, as in Name,Surname",
            name=name,
            line=by_row[0][0].line,
            row=by_row[0][0],
        )
        raise ListError(message)
    notes = sheets.lines_left_out(remarks)
    if others := [cell for row, _names in by_row for cell in row.filled if _is_detail(cell, row)]:
        notes.append(_("left out these cells: {cells}", cells=sheets.listed(map(sheets.shortened, others))))
    return [(row, text) for row, names in by_row for text in names], notes


def _heads_details(row: Row, below: list[Row]) -> bool:
    """Whether it has a word above a column of numbers or codes as a header does."""
    return any(
        not _is_detail(cell, row)
        and all(_is_detail(other.cell(at), other) and other.cell(at) for other in below)
        for at, cell in enumerate(row.cells[:100])
        if cell
    )


def _names_in(row: Row) -> list[str]:
    names = []
    for cell in row.filled:
        if not _is_detail(cell, row):
            parts = sheets.items(_given_name_first(sheets.item(cell)) if "\n" not in cell else cell)
            names += [re.sub(r"^\d{1,3}\s+(-\s*)?|(?<=\w{3})\.$", "", part) for part in parts]
    return names


def _is_detail(cell: str, row: Row) -> bool:
    """A number, date, code, address or mark beside a name."""
    text = sheets.item(cell)
    is_code = " " not in text and bool(re.search(r"[\d@]", text))
    return len(row.filled) > 1 and (len(text) < 2 or is_code or not _has_letters(text))


def _is_remark(text: str) -> bool:
    return ":" in sheets.item(text) or text.startswith("#") or bool(_TITLE.search(heading(text)))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _given_name_first(text: str) -> str:
    """Schools write `García López, Ana`, or `GARCÍA/LÓPEZ*ANA`."""
    parts = re.fullmatch(r"([^,*]+)[,*]([^,*]+)", text)
    if parts and all(_NAME.fullmatch(part.replace("/", " ").strip()) for part in parts.groups()):
        return f"{parts[2].strip()} {parts[1].replace('/', ' ')}"
    return text
