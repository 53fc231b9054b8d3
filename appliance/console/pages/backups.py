"""Backup, merge and restore. It reads no progress, so it opens when that file is damaged."""

import datetime
import socket
import tempfile

from flask import Blueprint, g, render_template, send_file
from werkzeug import Response

from appliance.classroom.clock import trusted_time
from appliance.console.access import LARGEST_UPLOAD_BYTES
from appliance.console.forms import add_page, require_confirmation, uploads
from appliance.station.backup_file import pack
from appliance.teacher import backups
from appliance.teacher.receipt import Receipt

tab = Blueprint("backups", __name__)


def _choices() -> str:
    return render_template("backups.html", largest_bytes=LARGEST_UPLOAD_BYTES["/backups"] - 2**20)


def _merge() -> Receipt:
    return backups.merge(g.home, [(file.stream, name) for file, name in uploads()])


def _restore() -> Receipt:
    require_confirmation()
    file, name = uploads()[0]
    return backups.restore(g.home, (file.stream, name))


@tab.get("/backups/download")
def download() -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    pack(g.home, file)
    size = file.tell()
    file.seek(0)
    today = [str(datetime.date.fromtimestamp(now))] if (now := trusted_time()) else []
    name = "-".join(["fingerspell", socket.gethostname(), *today])
    response = send_file(file, "application/zip", as_attachment=True, download_name=f"{name}.zip")
    response.content_length = size
    return response


add_page(tab, "/backups", _choices, merge=_merge, restore=_restore)
