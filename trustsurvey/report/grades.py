"""How participants graded the algorithms' lists."""

import polars as pl

from trustsurvey.analysis.statistics import compare_all
from trustsurvey.report.charts import interval_chart
from trustsurvey.report.exported import Exported, Options, file_name
from trustsurvey.report.parts import (
    COMPARISON_COLUMNS,
    Cell,
    Chart,
    Section,
    Table,
    comparison_cells,
    estimates,
)


def grade_sections(exported: Exported, options: Options) -> list[Section]:
    grades = exported.included("grades", "block", "algorithm", "sentence", numbers=("grade",))
    lists = exported.included(
        "lists", "block", "algorithm", "alter", "inferred", numbers=("inferred_friends",)
    )
    sections = []
    for (wave, block), part in sorted(grades.partition_by("wave", "block", as_dict=True).items()):
        shown = lists.filter(wave=wave, block=block)
        # Only those who graded every list can be compared with themselves.
        graded = pl.col("algorithm").n_unique().over("ego")
        complete = part.filter(graded == shown["algorithm"].n_unique())
        if len(complete):
            shown = shown.join(complete, on="ego", how="semi")
            sections.append(_section(f"wave {wave}, {block}", complete, shown, options.seed))
    return sections


def _section(label: str, grades: pl.DataFrame, lists: pl.DataFrame, seed: int) -> Section:
    algorithms = sorted(grades["algorithm"].unique())
    values = {
        sentence: {
            name: part.filter(algorithm=name).sort("ego")["grade"].to_numpy() for name in algorithms
        }
        for (sentence,), part in grades.partition_by("sentence", as_dict=True).items()
    }
    means = {sentence: estimates(found, seed) for sentence, found in values.items()}
    rows: list[list[Cell]] = [[name, *(x[name] for x in means.values())] for name in algorithms]
    tests: list[list[Cell]] = [
        [sentence, *comparison_cells(comparison)]
        for sentence, found in values.items()
        for comparison in compare_all(found, seed)
    ]
    name, title = file_name(label, "grades"), "Mean grades"
    items: list[Table | Chart] = [
        Table(name, title, ["algorithm", *means], rows, "From 1, not at all, to 5, perfectly."),
        Chart(name, title, interval_chart(means, "mean grade")),
        Table(
            f"{name}-tests",
            "Paired tests: grades",
            ["sentence", *COMPARISON_COLUMNS],
            tests,
            "Wilcoxon signed-rank tests, with Holm's correction over all pairs within a sentence.",
        ),
        _as_shown(file_name(label, "shown"), lists),
    ]
    text = f"{grades['ego'].n_unique():,} participants graded every list."
    return Section(f"Grades of the lists ({label})", text, items)


def _as_shown(name: str, lists: pl.DataFrame) -> Table:
    rows = (
        lists.group_by("ego", "algorithm")
        .agg(
            pl.col("alter").str.join(" "),
            (pl.col("inferred").str.to_lowercase() == "true").sum(),
            pl.col("inferred_friends").first(),
        )
        .with_columns(twin=100 * (pl.len().over("ego", "alter") > 1).cast(pl.Float64))
        .group_by("algorithm")
        .agg(pl.col("inferred", "inferred_friends", "twin").mean())
        .sort("algorithm")
    )
    columns = ["algorithm", "inferred in the list", "inferred of all her friends", "% with a twin"]
    note = "Mean numbers of friends with an inferred score. A twin is an identical list of hers."
    return Table(name, "The lists as shown", columns, list(map(list, rows.rows())), note)
