"""Jinja, set up for the printed report and for the console's pages, which build on its templates."""

from pathlib import Path
from typing import Any

import jinja2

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


def environment() -> jinja2.Environment:
    made = jinja2.Environment(loader=jinja2.FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True)
    made.globals.update(GLOBALS)
    return made
