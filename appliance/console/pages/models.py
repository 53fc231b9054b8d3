"""The Models tab: a model is tried and kept when it is sent, and used only when the teacher says so."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, g, render_template, url_for

from appliance.console.forms import Leaving, add_page, field, require_confirmation, uploads
from appliance.reading.model import LARGEST_BYTES, parse_labels
from appliance.teacher import models
from appliance.teacher.receipt import Receipt
from appliance.teacher.settings import current_settings
from appliance.translation import _

tab = Blueprint("models", __name__)


def _listing() -> str:
    return render_template(
        "models.html",
        rows=models.list_models(g.home),
        facts=_facts,
        largest_bytes=LARGEST_BYTES,
        earlier=models.previous(g.home),
    )


def _upload() -> Leaving:
    file, name = uploads()[0]
    labels = parse_labels(field("labels")) if field("labels").strip() else None
    alphabet = field("alphabet").strip().lower() or current_settings(g.home).alphabet
    model = models.receive(file.read(LARGEST_BYTES + 1), name, labels, alphabet)
    verdict = models.try_model(model, force=bool(field("force")))
    kept = models.keep(g.home, model, name)
    lines = [
        verdict,
        _("It passed its trial, and is kept as {name}. Press Use to switch to it.", name=kept.name),
    ]
    return Leaving(Receipt(lines), url_for("models.listing", new=kept.name))


def _use() -> Leaving:
    return Leaving(models.use(g.home, field("name")), url_for("models.listing"))


def _roll_back() -> Leaving:
    return Leaving(models.roll_back(g.home), url_for("models.listing"))


def _remove() -> Leaving:
    require_confirmation()
    return Leaving(models.remove(g.home, field("name")), url_for("models.listing"))


def _facts(card: Mapping[str, Any]) -> list[tuple[str, str]]:
    """What a teacher can use of a model's card. Anyone may have written it, so any part may be odd."""
    counts, signers, credits = card.get("class_counts"), card.get("signers"), card.get("credits")
    facts = {
        _("Signers or groups"): len(signers) if isinstance(signers, list) else None,
        _("Examples"): sum(n for n in counts.values() if isinstance(n, int))
        if isinstance(counts, dict)
        else None,
        _("Network"): card.get("network"),
        _("Note"): card.get("note"),
        _("Limits"): card.get("limits"),
        _("Learned from"): "; ".join(map(str, credits)) if isinstance(credits, list) else None,
    }
    return [(name, str(value)[:5000]) for name, value in facts.items() if value]


add_page(tab, "/models", _listing, upload=_upload, use=_use, back=_roll_back, remove=_remove)
