"""The groups of answers that are analysed together. Waves and directions are never pooled."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from trustsurvey.analysis.picks import Picks, find_picks
from trustsurvey.defaults import DEFAULT_DEPTH, DEFAULT_OWN_SHARE
from trustsurvey.report.exported import Exported, file_name
from trustsurvey.sources.interaction_table import InteractionTable
from trustsurvey.trust.algorithms import Scorer


@dataclass(frozen=True)
class Cohort:
    label: str  # empty if it is the only one there could be
    scorer: Scorer  # with the wave's weights and settings
    own_share: float
    questions: list[Picks]

    def name(self, *parts: str) -> str:
        return file_name(self.label, *parts)

    def title(self, text: str) -> str:
        return f"{text} ({self.label})" if self.label else text


def find_cohorts(exported: Exported) -> Iterator[Cohort]:
    """Questions need answers from two participants to be among them."""
    table, rankings = exported.interactions, exported.rankings
    if table is None or rankings is None:
        return
    directions = sorted(table.rows["direction"].unique())
    weights = exported.table("weights", "wave", "kind", numbers=("weight",))
    waves = exported.table("waves", "wave", numbers=("depth", "own_share"))
    for direction in directions:
        rows = table.rows.filter(direction=direction)
        kinds = tuple(kind for kind in table.kinds if rows[kind].count())
        if not kinds:
            continue
        interactions = InteractionTable(rows, kinds).interactions()
        # Those with no kind in this direction have no score at all.
        scored = rows.filter(pl.any_horizontal(pl.col(kinds).is_not_null()))
        answers = rankings.join(scored, on="ego", how="semi", maintain_order="left")
        in_order = answers.sort(pl.col("wave").str.len_chars(), "wave", maintain_order=True)
        for (wave,), part in in_order.partition_by("wave", as_dict=True).items():
            if part.filter(pl.col("excluded").is_null())["alter"].count() == 0:
                continue
            of_wave = pl.col("wave").eq_missing(wave)
            chosen = dict(weights.filter(of_wave, pl.col("kind").is_in(kinds)).drop("wave").rows())
            stored = waves.filter(of_wave).drop("wave").rows()
            depth, own_share = stored[0] if stored else (DEFAULT_DEPTH, DEFAULT_OWN_SHARE)
            scorer = Scorer(interactions, chosen, depth=int(depth), own_share=own_share)
            questions = [
                picks
                for picks in find_picks(interactions, part)
                if len(set(interactions.egos[picks.rows])) > 1
            ]
            labels = [wave and f"wave {wave}", directions[1:] and f"direction {direction}"]
            if questions:
                yield Cohort(", ".join(str(x) for x in labels if x), scorer, own_share, questions)
