"""Figures of the comparison on hidden edges, and of the small-world experiment."""

from itertools import cycle
from pathlib import Path

import numpy as np

from trustsurvey.analysis.figures import COLOURS, new_figure, save_figure
from trustsurvey.analysis.graphs.golbeck import STEPS, Outcome
from trustsurvey.analysis.graphs.hidden_edges import BREAKDOWNS, Comparison

_TITLES = {"auc": "AUC", "spearman": "Spearman correlation", "coverage": "share with a score"}
_MARKERS = "osD^vPX*hp<>d"


def plot_comparison(comparison: Comparison, path: Path) -> None:
    """A column for each breakdown: the main measure above, and coverage below."""
    with new_figure(10, 5.5) as figure:
        grid = figure.subplots(2, len(BREAKDOWNS), sharex="col", sharey="row", squeeze=False)
        for row, measure in zip(grid, (comparison.main_measure, "coverage"), strict=True):
            row[0].set_ylabel(_TITLES[measure])
            for axes, breakdown in zip(row, BREAKDOWNS, strict=True):
                styles = zip(comparison.algorithms.items(), cycle(COLOURS), _MARKERS, strict=False)
                for (name, results), colour, marker in styles:
                    groups = getattr(results, breakdown)
                    labels = [f"{label}\n({each['edges']:,})" for label, each in groups.items()]
                    values = np.array([each[measure] for each in groups.values()], dtype=float)
                    axes.plot(labels, values, color=colour, marker=marker, ms=4, lw=1, label=name)
        for axes, title in zip(grid[-1], BREAKDOWNS.values(), strict=True):
            axes.set(xlabel=f"{title} (hidden edges)", ylim=(-0.03, 1.03))
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
        save_figure(figure, path)


def plot_experiment(outcomes: list[Outcome], path: Path) -> None:
    accuracy = np.array([each.inferred_accuracy for each in outcomes], dtype=float)
    shares = np.arange(1, STEPS + 1) / STEPS
    with new_figure(5.5, 4.5) as figure:
        axes = figure.subplots()
        cells = axes.pcolormesh(shares, shares, accuracy.reshape(STEPS, STEPS).T, vmin=0, vmax=1)
        half = np.linspace(0.5, 1)
        axes.plot(half, 0.5 / half, color="black", label="half of all ratings are right")
        axes.set(xlabel="share of good nodes", ylabel="accuracy of good nodes' ratings")
        figure.legend(loc="outside upper left")
        figure.colorbar(cells, label="share of inferences that are right")
        save_figure(figure, path)
