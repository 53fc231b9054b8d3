"""The class's results for a terminal, a spreadsheet and a printer."""

import csv
import io
import re
from html import escape

from appliance.classroom.progress import Tally
from appliance.classroom.results import Results

_WORDS = {
    "es": {
        "title": "Avance del grupo",
        "columns": "Alumno,Alfabeto,Letra,Bien,Todavía no,Saltadas,% bien,Confundida con",
        "class": "Grupo",
        "all": "Todas",
        "key": "Porcentaje de intentos correctos (·: sin practicar, –: solo saltada).",
        "tries": "Debajo, el número de intentos.",
        "mix_ups": "Confusiones más comunes",
        "mix_up": "{made} en vez de {letter}",
        "caveat": "Califica una cámara, que a veces se equivoca.",
    },
    "en": {
        "title": "Class progress",
        "columns": "Pupil,Alphabet,Letter,Right,Not yet,Skipped,% right,Mixed up with",
        "class": "Class",
        "all": "All",
        "key": "Percent of tries that were right (·: not practised, –: only skipped).",
        "tries": "Below it, the number of tries.",
        "mix_ups": "Most common mix-ups",
        "mix_up": "{made} instead of {letter}",
        "caveat": "The marks come from a camera, which is sometimes wrong.",
    },
}
# Darker is weaker, so that the map still reads in greys and to the colour-blind.
_BANDS = ((0, "#b3401e"), (40, "#f0955a"), (60, "#fbd9a0"), (80, "#eaf4fb"))
_STYLE = """
@page { size: landscape; margin: 10mm }
* { print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { font: 13px system-ui, sans-serif; color: #14213a; margin: 16px }
h1 { margin: 0 } h2 { margin: 4px 0 8px; font-weight: normal } h3 { margin: 12px 0 4px; break-after: avoid }
section + section { break-before: page; margin-top: 24px }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
tr, ol { break-inside: avoid }
td, th { border: 1px solid #c9cfda; padding: 1px 0; text-align: center; font-size: 11px; line-height: 1.1 }
thead th:first-child { width: 15% } thead th:last-child { width: 4.5% }
tbody th { text-align: left; padding: 0 4px; overflow-wrap: anywhere; font-weight: normal }
tbody tr:last-child > *, td:last-child { font-weight: bold }
td small { display: block; font-size: 8px; font-weight: normal }
p { line-height: 1.7 } p span { padding: 2px 8px } ol { columns: 3; margin: 0 } .from0 { color: white }
@media print { body { margin: 0 } }
""" + "".join(f".from{least} {{ background: {colour} }}\n" for least, colour in _BANDS)
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false|verdadero|falso)$|(jan|ene|feb|ma[ry]|a[bp]r|ju[nl]|a[ug][go]|sep|oct|nov|d[ei]c)\w*\W*\d",
    re.IGNORECASE,
)


def as_text(gathered: list[Results], language: str, width: int) -> str:
    """Tables that are split to fit `width` columns."""
    words = _WORDS[language]
    lines = []
    for results in gathered:
        rows = _rows(results, language)
        name_width = max(len(name) for name, _ in rows)
        table = [("", [*results.letters, words["all"]])]
        table += [(name, [_figure(tally) for tally in tallies]) for name, tallies in rows]
        widths = [max(len(heading), 3) + 1 for heading in table[0][1]]
        across = max((width - name_width - 2) // max(widths[:-1], default=4), 1)
        lines += [f"{words['title']}: {results.alphabet.titles[language]}", words["key"], ""]
        for start in range(0, len(widths), across):
            part = slice(start, start + across)
            lines += [
                name.ljust(name_width) + "".join(map(str.rjust, cells[part], widths[part]))
                for name, cells in table
            ]
            lines.append("")
        if mix_ups := _mix_ups(results, language):
            lines += [words["mix_ups"], *(f"  {line}" for line in mix_ups), ""]
    return "\n".join(lines)


def as_csv(gathered: list[Results], language: str) -> bytes:
    """A row for each pupil and letter. Excel needs the byte-order mark to read it as UTF-8."""
    content = io.StringIO()
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_WORDS[language]["columns"].split(","))
    for results in gathered:
        for pupil, tallies in results.pupils.items():
            for letter, tally in zip(results.letters, tallies, strict=True):
                made = " ".join(made for made, _ in tally.seen_as.most_common(3))
                names = map(_kept_as_text, (pupil, results.alphabet.name.upper(), letter))
                counts = tally.right, tally.missed, tally.skipped, tally.percent_right
                writer.writerow([*names, *counts, _kept_as_text(made)])
    return content.getvalue().encode("utf-8-sig")


def as_page(gathered: list[Results], language: str) -> bytes:
    """One HTML file that needs no other, and runs no script."""
    title = _WORDS[language]["title"]
    sections = "".join(_section(results, language) for results in gathered)
    return (
        f'<!doctype html>\n<html lang="{language}"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{title}</h1>\n{sections}</html>\n"
    ).encode()


def _section(results: Results, language: str) -> str:
    words = _WORDS[language]
    headings = [words["columns"].split(",")[0], *results.letters, words["all"]]
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(map(_cell, tallies))}</tr>\n'
        for name, tallies in _rows(results, language)
    )
    tops = [least - 1 for least, _ in _BANDS[1:]] + [100]
    bands = "".join(
        f'<span class="from{least}">{least}–{top}</span>'
        for (least, _), top in zip(_BANDS, tops, strict=True)
    )
    items = "".join(f"<li>{escape(line)}</li>" for line in _mix_ups(results, language))
    return (
        f"<section><h2>{escape(results.alphabet.titles[language])}</h2>\n"
        f"<p>{bands} {words['key']} {words['tries']} {words['caveat']}</p>\n"
        f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n"
        + (f"<h3>{words['mix_ups']}</h3><ol>{items}</ol>" if items else "")
        + "</section>\n"
    )


def _cell(tally: Tally) -> str:
    if (percent := tally.percent_right) is None:
        return f"<td>{_figure(tally)}</td>"
    band = max(least for least, _ in _BANDS if least <= percent)
    return f'<td class="from{band}">{percent}<small>{tally.marked}</small></td>'


def _rows(results: Results, language: str) -> list[tuple[str, list[Tally]]]:
    """Each pupil and then the class, each with a last tally for all letters."""
    rows = [*results.pupils.items(), (_WORDS[language]["class"], results.whole_class)]
    return [(name, [*tallies, sum(tallies, Tally())]) for name, tallies in rows]


def _figure(tally: Tally) -> str:
    return str(tally.percent_right) if tally.asked else "·"


def _mix_ups(results: Results, language: str) -> list[str]:
    line = _WORDS[language]["mix_up"]
    return [f"{line.format(letter=letter, made=made)}: {count}" for letter, made, count in results.mix_ups]


def _kept_as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text
