"""The Plan tab: the activity, and each week's letters and words."""

from flask import Blueprint, abort, g, render_template, request, url_for

from appliance.activities.view import ACTIVITIES
from appliance.classroom.plan import Week
from appliance.classroom.progress import Progress
from appliance.classroom.word_list import stored_words
from appliance.console.forms import Leaving, add_page, field, pasted_or_uploaded, require_confirmation
from appliance.station.model_store import ModelStore
from appliance.teacher import plan, settings
from appliance.teacher.receipt import Receipt
from appliance.translation import _

tab = Blueprint("plan", __name__)


def _weeks() -> str:
    return render_template(
        "plan.html",
        plan=Progress(g.home.progress).plan(),
        words=stored_words(g.home.words),
        activities=ACTIVITIES,
        activity=settings.current_settings(g.home).activity,
    )


def _set_activity() -> Receipt:
    receipt = settings.change(g.home, {"activity": field("activity")})
    chosen = settings.activity_name(settings.current_settings(g.home).activity)
    receipt.lines = [_("The station now starts with: {activity}.", activity=chosen)]
    return receipt


def _import() -> Receipt:
    return plan.set_words(g.home, *pasted_or_uploaded())


def _choose() -> Receipt:
    return plan.choose_week(g.home, field("week"))


def _week() -> str:
    """The one named in the address, or a new one."""
    stored, name = Progress(g.home.progress).plan(), request.args.get("name")
    week = (
        (stored.named(name) or abort(404)) if name else Week(_("Week {number}", number=len(stored.weeks) + 1))
    )
    if field("do") == "save":  # it was refused
        week = Week(field("name"), tuple(request.form.getlist("letter")), (field("words"),))
    letters = ModelStore(g.home.models).alphabet(settings.current_settings(g.home).alphabet).letters
    return render_template(
        "week.html", week=week, letters=dict.fromkeys((*letters, *week.letters)), is_new=not name
    )


def _save() -> Leaving:
    letters = ",".join(request.form.getlist("letter"))
    receipt = plan.save_week(g.home, field("name"), letters, field("words"), request.args.get("name"))
    return Leaving(receipt, url_for("plan.weeks"))


def _remove() -> Leaving:
    require_confirmation()
    return Leaving(plan.remove_week(g.home, request.args.get("name", "")), url_for("plan.weeks"))


add_page(tab, "/plan", _weeks, activity=_set_activity, sheet=_import, choose=_choose)
add_page(tab, "/plan/week", _week, save=_save, remove=_remove)
