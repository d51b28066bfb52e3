"""How participants rated their friends, and which attributes the interactions predict."""

import polars as pl

from trustsurvey.report.charts import interval_chart
from trustsurvey.report.cohorts import Cohort, find_cohorts
from trustsurvey.report.exported import Exported, Options, file_name
from trustsurvey.report.parts import Cell, Chart, Estimate, Section, Table, estimates

ALGORITHMS = ("direct", "normalized")
MEAN = "mean of all"


def attribute_sections(exported: Exported, options: Options) -> list[Section]:
    rated = exported.included(
        "ratings", "alter", "attribute", "friend_class", numbers=("rating", "mean")
    )
    means = rated.unique(["ego", "alter"], maintain_order=True)
    ratings = pl.concat([rated, means.with_columns(attribute=pl.lit(MEAN), rating="mean")])
    sections = [
        _ratings(wave, part, options.seed)
        for (wave,), part in sorted(ratings.partition_by("wave", as_dict=True).items())
    ]
    for cohort in find_cohorts(exported) if sections else []:
        sections += _predicted(cohort, ratings, options.seed)
    return sections


def _ratings(wave: str, ratings: pl.DataFrame, seed: int) -> Section:
    means = _by_attribute(ratings, pl.col("rating").mean(), seed)
    classes = ratings.filter(attribute=MEAN)["friend_class"].to_list()
    name, title = file_name("wave", wave, "attributes"), "Mean ratings"
    rows: list[list[Cell]] = [list(row) for row in means.items()]
    items: list[Table | Chart] = [
        Table(name, title, ["attribute", "rating"], rows, "From 1, not at all, to 10, perfectly."),
        Chart(name, title, interval_chart({"": means}, "mean rating")),
    ]
    text = (
        f"{ratings['ego'].n_unique():,} participants rated {len(classes):,} friends: "
        f"{classes.count('best'):,} as best friends and {classes.count('average'):,} as average."
    )
    return Section(f"Attributes of trust (wave {wave})", text, items)


def _predicted(cohort: Cohort, ratings: pl.DataFrame, seed: int) -> list[Section]:
    """Within each participant, since people differ in how busy and how generous they are."""
    interactions = cohort.scorer.interactions
    predictors = {name: cohort.scorer.scores(name) for name in ALGORITHMS}
    predictors |= dict(zip(interactions.kinds, interactions.counts.T, strict=True))
    people = pl.Series(interactions.people.tolist(), dtype=pl.String)
    pickers = [ego for picks in cohort.questions for ego in interactions.egos[picks.rows].tolist()]
    friendships = pl.DataFrame(
        {"ego": people.gather(interactions.egos), "alter": people.gather(interactions.alters)}
    )
    rated = ratings.filter(pl.col("ego").is_in(people.gather(pickers).implode())).join(
        friendships.with_row_index("row"), on=["ego", "alter"], maintain_order="left"
    )
    agreement = pl.corr("score", "rating", method="spearman").fill_nan(None)
    found = {
        name: _by_attribute(scored.drop_nans("score"), agreement, seed)
        for name, scores in predictors.items()
        for scored in [rated.with_columns(score=scores[rated["row"].to_numpy()].round(12))]
    }
    if not (charted := {name: found[name] for name in ALGORITHMS if found[name]}):
        return []
    rows: list[list[Cell]] = [
        [attribute, *(each.get(attribute) for each in found.values())]
        for attribute in rated["attribute"].unique(maintain_order=True)
    ]
    name, title = cohort.name("attributes predicted"), "Rank correlation with each attribute"
    note = (
        "Spearman's correlation over one participant's rated friends, averaged over those whose "
        "scores and ratings both vary. The intervals are not corrected for their number."
    )
    above_zero = [x for x, each in found["direct"].items() if each.low > 0 and x != MEAN]
    text = f"Where direct trust's interval lies above 0: {', '.join(above_zero) or 'nowhere'}."
    items: list[Table | Chart] = [
        Table(name, title, ["attribute", *found], rows, note),
        Chart(name, title, interval_chart(charted, "mean rank correlation")),
    ]
    return [Section(cohort.title("Attributes that the interactions predict"), text, items)]


def _by_attribute(ratings: pl.DataFrame, hers: pl.Expr, seed: int) -> dict[str, Estimate]:
    """The mean over the participants for whom `hers` has a value."""
    values = ratings.group_by("attribute", "ego", maintain_order=True).agg(value=hers).drop_nulls()
    found: dict[str, Estimate] = {}
    for (attribute,), part in values.partition_by("attribute", as_dict=True).items():
        found |= estimates({attribute: part.sort("ego")["value"].to_numpy()}, seed)
    return found
