"""The Class tab: the list, each pupil, and the school year."""

from flask import Blueprint, abort, g, render_template, url_for

from appliance.classroom.progress import Progress, Pupil
from appliance.classroom.years import archives
from appliance.console.forms import Leaving, add_page, field, pasted_or_uploaded, require_confirmation
from appliance.teacher import pupils
from appliance.teacher.receipt import Receipt

tab = Blueprint("pupils", __name__)


def find_pupil(key: int) -> Pupil:
    return next((pupil for pupil in Progress(g.home.progress).roster() if key in pupil.keys), None) or abort(
        404
    )


def _whole_class() -> str:
    return render_template(
        "class.html", pupils=Progress(g.home.progress).roster(), years=archives(g.home.progress)
    )


def _import() -> Receipt:
    return pupils.import_list(g.home, *pasted_or_uploaded())


def _start_year() -> Receipt:
    require_confirmation()
    return pupils.start_year(g.home)


def _erase_archived() -> Receipt:
    require_confirmation()
    return pupils.erase(g.home, [field("name")])


def _pupil(key: int) -> str:
    return render_template("pupil.html", pupil=find_pupil(key), pupils=Progress(g.home.progress).roster())


def _rename(key: int) -> Leaving:
    return _back(pupils.rename(g.home, find_pupil(key).name, field("name")))


def _join(key: int) -> Leaving:
    require_confirmation()
    return _back(pupils.join(g.home, find_pupil(key).name, field("twin")))


def _erase(key: int) -> Leaving:
    require_confirmation()
    return _back(pupils.erase(g.home, [find_pupil(key).name]))


def _back(receipt: Receipt) -> Leaving:
    return Leaving(receipt, url_for("pupils.whole_class"))


add_page(tab, "/class", _whole_class, add=_import, year=_start_year, erase=_erase_archived)
add_page(tab, "/class/<int:key>", _pupil, rename=_rename, join=_join, erase=_erase)
