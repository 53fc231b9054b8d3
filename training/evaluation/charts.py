"""An evaluation's charts, as SVG."""

import io
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from training.evaluation.figures import Figures

WEAKEST_NAMED = 4  # more colours than this cannot be told apart on thin lines
_STYLE: Any = {
    "axes.prop_cycle": "cycler(color=['#0072b2', '#d55e00', '#009e73', '#cc79a7'])",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "svg.hashsalt": "fingerspell",
    "text.parse_math": False,  # labels are users' text
}


def draw_charts(model: Figures) -> dict[str, bytes]:
    """Each chart for which there are figures, under its title."""
    training = model["training"]
    history = training["history"] if isinstance(training["history"], dict) else {}
    painters = {
        "ROC, each letter against the rest": lambda axes: _roc(axes, model["letters"]),
        "Precision and recall": lambda axes: _precision_recall(axes, model["letters"]),
        "What another threshold would show": lambda axes: _thresholds(axes, model),
        "Learning curve: accuracy": lambda axes: _learning(axes, history, "accuracy"),
        "Learning curve: loss": lambda axes: _learning(axes, history, "loss"),
        "Examples in training": lambda axes: _counts(axes, training["class_counts"]),
    }
    charts = {}
    with matplotlib.rc_context(_STYLE):
        for title, painter in painters.items():
            figure = Figure((5, 3.6), layout="constrained")
            axes = figure.add_subplot(title=title)
            painter(axes)
            if axes.has_data():
                figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
                charts[title] = svg.getvalue()
    return charts


def _roc(axes: Axes, letters: Figures) -> None:
    _letter_curves(axes, letters, "roc", "roc_area", "area")
    # Good curves hug the left edge, where an even scale shows nothing.
    axes.set_xscale("symlog", linthresh=0.01)
    axes.set_xticks([0, 0.01, 0.1, 1], ["0", "1%", "10%", "100%"])
    axes.set(xlabel="Other letters taken for it", ylabel="Recall", xlim=(-0.0005, 1))


def _precision_recall(axes: Axes, letters: Figures) -> None:
    _letter_curves(axes, letters, "precision_recall", "average_precision", "average")
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set(xlabel="Recall", ylabel="Precision")


def _letter_curves(axes: Axes, letters: Figures, curve: str, score: str, score_name: str) -> None:
    ranked = sorted((item for item in letters.items() if curve in item[1]), key=lambda item: item[1][score])
    for _, own in ranked[WEAKEST_NAMED:]:
        axes.plot(*own[curve], color="#c4c9d1", linewidth=0.8)
    for letter, own in ranked[:WEAKEST_NAMED]:
        axes.plot(*own[curve], label=f"{letter}, {score_name} {own[score]:.3f}")
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    if ranked:
        axes.legend(title="Weakest")


def _thresholds(axes: Axes, model: Figures) -> None:
    if model["summary"]["count"]:
        curve = model["by_threshold"]
        axes.plot(curve["thresholds"], curve["shown_right"], label="Shown right")
        axes.plot(curve["thresholds"], curve["shown_wrong"], label="Shown wrong")
        axes.axvline(model["threshold"], color="grey", linestyle=":", label="The model's own")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.set(xlabel="Threshold", ylim=(0, 1))
        axes.legend()


def _learning(axes: Axes, history: Figures, measure: str) -> None:
    for key, label in ((measure, "Training"), (f"val_{measure}", "Validation")):
        if values := history.get(key):
            axes.plot(range(1, len(values) + 1), values, marker=".", markersize=3, label=label)
            axes.legend()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("Epoch")


def _counts(axes: Axes, counts: object) -> None:
    if isinstance(counts, dict):
        axes.bar(list(counts), list(counts.values()))
        axes.margins(x=0.01)
        for label in axes.get_xticklabels():
            label.set(rotation=90 if len(label.get_text()) > 2 else 0, fontsize=8)
