"""The calibrated weights, how they do on other people, and how well they are determined."""

import numpy as np

from trustsurvey.analysis.calibration.calibrate import rank_differences
from trustsurvey.analysis.calibration.grid import Grid
from trustsurvey.analysis.calibration.validation import Validation, resampled_weights
from trustsurvey.analysis.picks import Picks
from trustsurvey.defaults import DEFAULT_GRID
from trustsurvey.report.charts import profile_chart
from trustsurvey.report.cohorts import Cohort
from trustsurvey.report.exported import Options
from trustsurvey.report.parts import Cell, Chart, Estimate, Section, Table, estimates
from trustsurvey.trust.arrays import Floats


def grid_for(kinds: int, options: Options) -> str:
    """For more than six kinds, one that takes about as long as the default does for six."""
    if options.grid or kinds <= 6:
        return options.grid or DEFAULT_GRID
    return f"1:{min(int(Grid.parse(DEFAULT_GRID).size ** (4 / (kinds - 2))), 20)}:1"


def calibration_section(cohort: Cohort, found: dict[str, Validation], options: Options) -> Section:
    kinds = cohort.scorer.interactions.kinds
    grid = grid_for(len(kinds), options)
    errors = Table(
        cohort.name("calibration"),
        "Rank difference of direct trust, by its weights",
        ["question", "unweighted", "weights in use", "calibrated, held out", "optimum, in-sample"],
        [_errors(cohort, picks, found[picks.question], options) for picks in cohort.questions],
        "Only the held-out figure estimates accuracy. The optimum is fitted to the same answers.",
    )
    weights = Table(
        cohort.name("weights"),
        "Weights",
        ["kind", "in use", *found],
        [
            [kind, cohort.scorer.weights[kind], *(float(x.weights[at]) for x in found.values())]
            for at, kind in enumerate(kinds)
        ],
        "Only ratios matter: twice the weights give the same ranks.",
    )
    columns = ["question", "kind", "weight, and flat range", "share, and range over folds"]
    determined = Table(
        cohort.name("weight ranges"),
        "How well each weight is determined",
        columns + ["share, and bootstrap interval"] * bool(options.resamples),
        [
            row
            for picks in cohort.questions
            for row in _ranges(cohort, picks, found[picks.question], grid, options)
        ],
        "In its flat range a weight can move alone and raise the error by less than two standard "
        "errors. A share is a weight over the sum of the weights.",
        is_detail=True,
    )
    chart = Chart(
        cohort.name("weight profiles"), "The error as one weight moves", profile_chart(found, kinds)
    )
    text = f"Exact searches of the grid {grid}, cross-validated by participant."
    return Section(cohort.title("Calibration"), text, [errors, weights, chart, determined])


def _errors(cohort: Cohort, picks: Picks, found: Validation, options: Options) -> list[Cell]:
    interactions = cohort.scorer.interactions
    unweighted = dict.fromkeys(interactions.kinds, 1)
    values = {
        "unweighted": rank_differences(interactions, picks, "direct", unweighted),
        "in use": rank_differences(interactions, picks, "direct", cohort.scorer.weights),
        "held out": found.held_out,
    }
    return [
        picks.question,
        *estimates(values, options.seed).values(),
        float(found.in_sample.mean()),
    ]


def _ranges(
    cohort: Cohort, picks: Picks, found: Validation, grid: str, options: Options
) -> list[list[Cell]]:
    interactions = cohort.scorer.interactions
    shares = _shares(found.weights)
    spans = [np.quantile(_shares(found.fold_weights), [0, 1], axis=0)]
    if options.resamples:
        drawn = resampled_weights(
            interactions, picks, "direct", grid, options.resamples, options.seed
        )
        spans.append(np.quantile(_shares(drawn), [0.025, 0.975], axis=0))
    rows: list[list[Cell]] = []
    for at, kind in enumerate(interactions.kinds):
        rises = found.profiles[at] - found.in_sample
        errors = rises.std(axis=1, ddof=1) / np.sqrt(rises.shape[1])
        flat = found.values[rises.mean(axis=1) <= 2 * errors].tolist()
        ranges = [Estimate(float(shares[at]), *span[:, at].tolist()) for span in spans]
        rows.append(
            [picks.question, kind, Estimate(float(found.weights[at]), flat[0], flat[-1]), *ranges]
        )
    return rows


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
