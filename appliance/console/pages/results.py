"""The Results tab: the class and each pupil, on the screen, on paper and as a table."""

import datetime
from dataclasses import dataclass

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from appliance.classroom import reports
from appliance.classroom.progress import Progress, Tally
from appliance.classroom.sums import Selection
from appliance.classroom.years import archives
from appliance.teacher import results
from appliance.translation import _, spoken_language

tab = Blueprint("results", __name__)


@dataclass(frozen=True)
class Bar:
    label: str
    tally: Tally


@tab.get("/")
def start() -> ResponseReturnValue:
    """A new station's first task is its class list."""
    if not Progress(g.home.progress).roster():
        return redirect(url_for("pupils.whole_class"))
    return redirect(url_for("results.overview"))


@tab.get("/results")
def overview() -> str:
    question, years = _question(), archives(g.home.progress)
    progress = years.get(question.year or 0, Progress(g.home.progress))
    if not progress.roster():
        return render_template("no_results.html", years=years)
    report = results.report(g.home, question, spoken_language())
    first = report.results[0]
    week, done = results.words_done(g.home) if not question.year else (None, {})
    return render_template(
        "results.html",
        report=report,
        question=question,
        query=request.args.to_dict(),
        plan=progress.plan(),
        years=years,
        activities=results.MARKED_ACTIVITIES,
        week=week,
        done={name: words for name, words in done.items() if name in first.pupils},
        bars=_bars(results.over_time(g.home, question, first.alphabet.name)),
        unsaved=results.unsaved_warning(g.home),
    )


@tab.get("/results/print")
def printable() -> str:
    report = results.report(g.home, _question(), spoken_language())
    return render_template("print.html", report=report, query=request.args.to_dict())


@tab.get("/results/csv")
def table() -> Response:
    report = results.report(g.home, _question(), spoken_language())
    name = "-".join(map(str, filter(None, (_("results"), report.date))))
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(reports.as_csv(report), mimetype="text/csv", headers=disposition)


def _question() -> results.Question:
    asked = request.args.get
    activity = asked("activity") if asked("activity") in results.MARKED_ACTIVITIES else None
    selection = Selection(asked("last", type=int), activity, asked("week") or None)
    return results.Question([name] if (name := asked("pupil")) else [], selection, asked("year", type=int))


def _bars(weeks: dict[datetime.date | None, Tally]) -> list[Bar]:
    return [
        Bar(reports.written_date(monday, with_year=False) if monday else _("No date"), tally)
        for monday, tally in weeks.items()
        if tally.asked
    ]
