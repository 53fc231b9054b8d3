"""An evaluation's main figures and warnings, in words."""

from collections.abc import Iterator

from training.evaluation.figures import Figures
from training.signers import is_crowd

TITLES = {
    "best_right": "Best guess right",
    "shown_right": "Shown right",
    "shown_wrong": "Shown wrong",
    "silent": "Silent",
    "no_hand": "No hand found",
    "darker_skin_estimated": "Darker skin (estimated)",
    "small_hands": "Small hands",
    "left_hands": "Left hands",
    "dim_light": "Dim light",
    "photo": "Photos",
    "table": "Landmark rows",
    "clips": "Clips",
    "strokes": "Strokes",
    "other_clips": "Clips that spell nothing",
}
_NAMES_IN_A_WARNING = 6


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def points(gain: float | None) -> str:
    return "-" if gain is None else f"{100 * gain:+.1f}"


def warnings(report: Figures) -> Iterator[str]:
    """What would make the figures mislead."""
    for model in report["models"]:
        if gestures := model["gestures_in_training"]:
            yield f"{model['name']} was trained on the gestures {_listed(gestures)}; expect less on new ones"
        seen = model["signers_in_training"]
        if seen is None:
            yield f"{model['name']} does not say who it was trained on; check that these signers are new"
            continue
        crowds = sorted({name for signer, name in seen.items() if name != signer and is_crowd(name)})
        if certain := [signer for signer, name in seen.items() if name not in crowds]:
            yield f"{model['name']} was trained on {_listed(certain)}; expect less on new signers"
        for crowd in crowds:
            hidden = [signer for signer, name in seen.items() if name == crowd]
            yield f"{model['name']} was trained on {crowd}, which may hold {_listed(hidden)}"


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_IN_A_WARNING
    return ", ".join(names[:_NAMES_IN_A_WARNING]) + (f" and {more} more" if more > 0 else "")


def lines(report: Figures) -> Iterator[str]:
    for model in report["models"]:
        yield model["name"]
        yield from (f"  {title:<32}{value}" for title, value in _rows(model))
    if (gain := report["difference"]) and gain["best_right"] is not None:
        yield "The first less the second, in points"
        for name in ("best_right", "shown_right", "shown_wrong"):
            interval = gain["intervals"][name]
            ends = f"  ({points(interval[0])} to {points(interval[1])})" if interval else ""
            yield f"  {TITLES[name]:<32}{points(gain[name])}{ends}"
    yield from (f"Left out: {count} {reason}" for reason, count in report["skipped"].items())


def _rows(model: Figures) -> Iterator[tuple[str, str]]:
    if (summary := model["summary"])["count"]:
        yield "Still letters", f"{summary['count']}; signers: {summary['signers']}"
        for name, interval in summary["intervals"].items():
            ends = f"  ({percent(interval[0])} to {percent(interval[1])})" if interval else ""
            yield TITLES[name], percent(summary[name]) + ends
        weakest = sorted(model["letters"].items(), key=lambda item: item[1]["recall"])[:5]
        yield "Weakest letters", ", ".join(f"{letter} {own['recall']:.0%}" for letter, own in weakest)
    if (gestures := model["not_letters"])["count"]:
        yield "Not a letter, but shows one", f"{percent(gestures['shows_a_letter'])} of {gestures['count']}"
    for way, conditions in model["conditions"].items():
        for name, sides in conditions.items():
            if (own := sides["with"])["count"]:
                yield f"{TITLES[name]}, {way}", f"best guess {percent(own['best_right'])} of {own['count']}"
    for kind, own in model["spelling"].items():
        yield TITLES[kind], f"{percent(own['right'])} right, {percent(own['wrong'])} wrong, of {own['clips']}"
