"""A methods paragraph, filled in from the study."""

from collections.abc import Iterable

from trustsurvey.analysis.folds import FOLDS
from trustsurvey.analysis.statistics import RESAMPLES
from trustsurvey.report.calibration import grid_for
from trustsurvey.report.cohorts import Cohort
from trustsurvey.report.exported import Exported, Options
from trustsurvey.report.parts import Section

# What is said if the export has rows in that table.
BY_TABLE = {
    "ratings": "Participants rated friends from 1 to 10 on eight attributes of trust; a mean of "
    "7.5 or more classed a friend as best, and a lower one as average.",
    "route_choices": "In each scenario they chose a route on a made-up map, and commented on it.",
    "triads": "They then trusted or distrusted two random non-neutral comments on that route by "
    "two other people, each shown with its author's class; seed comments filled in where there "
    "were too few. The authors' tie was positive if their comments took the same stance, and a "
    "triad was balanced if its three signs multiplied to plus. The balanced share was compared "
    f"with {RESAMPLES:,} shuffles of the answers.",
}


def methods_section(exported: Exported, cohorts: list[Cohort], options: Options) -> Section:
    sentences = ["All participants are synthetic."] if exported.is_synthetic else []
    sentences += _sample(exported)
    for cohort in cohorts:
        sentences += _analysis(cohort, options)
    if cohorts:
        sentences.append(
            "Friends were ranked by direct and normalized trust, TidalTrust, MoleTrust, a sum over "
            "walks (Eigen), three combinations of these and a pairwise logistic regression "
            "(learned), with unweighted counts as the baseline. Tied friends shared their mean "
            "rank, and picks who were not in the friend list were left out. Calibrated weights and "
            f"learned were evaluated by {FOLDS}-fold cross-validation over participants."
        )
    sentences += _lists(exported)
    sentences += [sentence for table, sentence in BY_TABLE.items() if exported.has(table)]
    sentences.append(
        f"Intervals are 95% percentile bootstrap intervals over participants ({RESAMPLES:,} "
        "resamples)."
    )
    if cohorts or exported.has("grades"):
        sentences.append(
            "Algorithms were compared by two-sided Wilcoxon signed-rank tests (normal "
            "approximation) with Holm's correction."
        )
    sentences.append(f"The random seed was {options.seed}.")
    if version := exported.manifest.get("versions", {}).get("trustsurvey"):
        sentences.append(f"The data were exported by trustsurvey {version}.")
    return Section("Methods", " ".join(sentences))


def _sample(exported: Exported) -> list[str]:
    people = exported.table("participants", "source", "consented_at", "finished_at", "excluded")
    if people.is_empty():
        return []
    days = sorted(time[:10] for time in people["consented_at"].drop_nulls())
    sources = people["source"].drop_nulls().value_counts().sort("source").rows()
    sentences = [f"We enrolled {len(people):,} participants."]
    if days:
        period = f"on {days[0]}" if days[0] == days[-1] else f"from {days[0]} to {days[-1]}"
        sentences.append(
            f"Of these, {len(days):,} consented online {period}, and "
            f"{people['finished_at'].count():,} finished the survey."
        )
    if reasons := people["excluded"].drop_nulls().value_counts().sort("excluded").rows():
        sentences.append(
            f"We excluded the answers of {_listed(f'{n:,} ({x})' for x, n in reasons)}."
        )
    if sources:
        origins = _listed(f"{name.replace('_', ' ')} ({count:,})" for name, count in sources)
        sentences.append(f"Their counts of interactions came from these sources: {origins}.")
    return sentences


def _analysis(cohort: Cohort, options: Options) -> list[str]:
    scorer, where = cohort.scorer, f"In {cohort.label}, " if cohort.label else "In all, "
    pickers = {ego for picks in cohort.questions for ego in scorer.interactions.egos[picks.rows]}
    weights = _listed(f"{kind} {weight:g}" for kind, weight in scorer.weights.items())
    return [
        f"{where}{len(pickers):,} participants ranked friends for "
        f"{_listed(picks.question for picks in cohort.questions)}.",
        f"The weights were {weights}; paths had at most {scorer.depth} edges, and combinations "
        f"gave the ego's own edge a share of {cohort.own_share:g}.",
        "Calibration searched every combination of the weights "
        f"{grid_for(len(scorer.weights), options)} (start:stop:step).",
    ]


def _lists(exported: Exported) -> list[str]:
    shown = exported.table("lists", "algorithm")["algorithm"].unique().sort()
    raters = exported.table("waves", "min_raters")["min_raters"].drop_nulls().unique().sort()
    if shown.is_empty():
        return []
    return [
        f"After ranking, participants graded blind lists by {_listed(shown)} from 1 to 5, in an "
        "order counterbalanced by a Williams square. A list used an inferred score only for "
        f"friends with at least {' or '.join(raters)} other raters within reach."
    ]


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
