"""The report to print. The console's pages build on its templates."""

from pathlib import Path
from typing import Any

from appliance import translation
from appliance.classroom import reports, results

FOLDER = Path(__file__).with_name("templates")
GLOBALS: dict[str, Any] = {
    "_": translation._,
    "ngettext": translation.ngettext,
    "pgettext": translation.pgettext,
    "language": translation.spoken_language,
    "bands": reports.BANDS,
    "band": reports.band,
    "mix_ups": reports.mix_ups,
    "written_date": reports.written_date,
    "total": results.total,
}


def as_page(report: reports.Report) -> bytes:
    """One HTML file that needs no other, and runs no script."""
    import jinja2  # the other forms of the report should not wait for it

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True
    )
    environment.globals.update(GLOBALS)
    return environment.get_template("report.html").render(report=report).encode()
