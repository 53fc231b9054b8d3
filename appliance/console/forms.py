"""How a page takes its forms: each names an action, whose receipt or refusal is shown on the page."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from flask import Blueprint, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from appliance.classroom.sheets import LARGEST_BYTES
from appliance.errors import FingerspellError
from appliance.teacher.receipt import Receipt, explain
from appliance.translation import _


@dataclass(frozen=True)
class Leaving:
    """The receipt of an action after which another page is shown."""

    receipt: Receipt
    address: str


def add_page(
    tab: Blueprint, rule: str, show: Callable[..., str], **actions: Callable[..., Receipt | Leaving]
) -> None:
    def answer(**parts: Any) -> ResponseReturnValue:
        if request.method != "POST":
            return show(**parts)
        action = actions.get(request.form.get("do", "")) or abort(400)
        try:
            done = action(**parts)
        except (FingerspellError, OSError) as error:
            g.visit.messages.append(("fault", explain(error)))
            return show(**parts), 400  # with what was typed still in the form
        leaving = done if isinstance(done, Leaving) else Leaving(done, request.full_path.rstrip("?"))
        g.visit.messages += [("ok", line) for line in leaving.receipt.lines]
        g.visit.messages += [("note", warning) for warning in leaving.receipt.warnings]
        return redirect(leaving.address, 303)

    tab.add_url_rule(rule, show.__name__.strip("_"), answer, methods=["GET", "POST"])


def field(name: str) -> str:
    return request.form.get(name, "")


def require_confirmation() -> None:
    if not field("sure"):
        raise FingerspellError(_("Nothing was changed. Tick the box to confirm."))


def uploads() -> list[tuple[FileStorage, str]]:
    """The chosen files, at least one, with their names."""
    chosen = [
        (file, PureWindowsPath(file.filename).name) for file in request.files.getlist("file") if file.filename
    ]
    if not chosen:
        raise FingerspellError(_("Choose a file first."))
    return chosen


def pasted_or_uploaded() -> tuple[bytes, str]:
    """A list, and what to call it in a message."""
    has_file = any(file.filename for file in request.files.getlist("file"))
    if has_file and field("text").strip():
        raise FingerspellError(_("Give a file or a typed list, not both."))
    if not has_file:
        return field("text").encode(), _("the list")
    file, name = uploads()[0]
    return file.read(LARGEST_BYTES + 1), name
