"""Which routes participants chose, and whose comments on them they trusted."""

from dataclasses import astuple

import polars as pl

from trustsurvey.analysis.balance_task import is_balanced, pooled_share, triad_shares
from trustsurvey.analysis.graphs.low_trust import is_distrust_low_trust
from trustsurvey.report.charts import interval_chart
from trustsurvey.report.exported import Exported, Options, file_name
from trustsurvey.report.parts import Cell, Chart, Estimate, PValue, Section, Table
from trustsurvey.trust.graph import TrustGraph

SIGNS = ("sign_first", "sign_second", "sign_between")
STANCES = ("positive", "neutral", "negative")
AUTHORS = {
    "best": "best friend",
    "average": "average friend",
    "stranger": "stranger",
    "seed": "seed",
}


def route_sections(exported: Exported, options: Options) -> list[Section]:
    choices = exported.included("route_choices", "scenario", "route")
    triads = exported.included("triads", "scenario", numbers=("seeds", *SIGNS))
    judgements = exported.included("judgements", "author_class", "is_seed", numbers=("sign",))
    waves = {*choices["wave"], *triads["wave"]}
    sections = []
    for wave in sorted(waves, key=lambda wave: (len(wave), wave)):
        if len(chosen := choices.filter(wave=wave)):
            sections.append(_choices(exported, wave, chosen))
        if len(found := triads.filter(wave=wave)):
            sections.append(_balance(wave, found, options.seed))
        if len(judged := judgements.filter(wave=wave)):
            items = [*_by_class(wave, judged, options.seed), *_low_trust(exported, wave, options)]
            text = f"{judged['ego'].n_unique():,} participants judged {len(judged):,} comments."
            sections.append(Section(f"Trust in comments (wave {wave})", text, items))
    return sections


def _choices(exported: Exported, wave: str, choices: pl.DataFrame) -> Section:
    routes = exported.table("routes", "wave", "scenario", "route", "name", "disturbance")
    comments = (
        exported.table("route_comments", "author", "wave", "scenario", "stance", "is_hidden")
        .rename({"author": "ego"})
        .join(choices, on=["ego", "wave", "scenario"])
    )
    rows: list[list[Cell]] = []
    for _, scenario, route, name, disturbance in routes.filter(wave=wave).rows():
        if everyone := len(choices.filter(scenario=scenario)):
            count = len(choices.filter(scenario=scenario, route=route))
            stances = comments.filter(scenario=scenario, route=route)["stance"].to_list()
            about = scenario, name, disturbance or ""
            rows.append([*about, count, 100 * count / everyone, *map(stances.count, STANCES)])
    columns = ["scenario", "route", "disturbance", "chosen by", "%", *STANCES]
    note = "The last three columns count the comments on the route."
    table = Table(file_name("wave", wave, "routes"), "Route choices", columns, rows, note)
    hidden = _is_true(comments["is_hidden"]).sum()
    text = f"{choices['ego'].n_unique():,} participants chose routes. Hidden comments: {hidden:,}."
    return Section(f"Routes (wave {wave})", text, [table])


def _balance(wave: str, triads: pl.DataFrame, seed: int) -> Section:
    groups = {"all triads": triads, "without seeds": triads.filter(seeds=0)} | {
        f"scenario {name}": part
        for (name,), part in triads.partition_by("scenario", as_dict=True).items()
    }
    signs = {name: part.select(SIGNS).to_numpy().astype(int) for name, part in groups.items()}
    shares = {name: triad_shares(found, seed) for name, found in signs.items() if len(found)}
    balanced = {
        name: _percent(pl.Series(is_balanced(signs[name])), groups[name], seed) for name in shares
    }
    types: list[list[Cell]] = [
        [
            pattern[::-1].replace("-", "\N{MINUS SIGN}"),
            "no" if pattern.count("-") % 2 else "yes",
            round(share.observed * len(triads)),
            100 * share.observed,
            100 * share.shuffled,
        ]
        for pattern, share in shares["all triads"].items()
        if pattern != "balanced"
    ]
    rows: list[list[Cell]] = [
        [name, len(signs[name]), balanced[name], 100 * x.shuffled, PValue(x.p)]
        for name, x in ((name, found["balanced"]) for name, found in shares.items())
    ]
    items: list[Table | Chart] = [
        Table(
            file_name("wave", wave, "balance"),
            "Balanced triads",
            ["triads", "count", "% balanced", "% when shuffled", "p"],
            rows,
            "A shuffle deals the answers out anew, and keeps the ties between authors. p is the "
            "share of shuffles that are at least as far from the shuffles' mean.",
        ),
        Table(
            file_name("wave", wave, "triads"),
            "The four types of triad",
            ["signs", "balanced", "triads", "%", "% when shuffled"],
            types,
        ),
    ]
    count = int(is_balanced(signs["all triads"]).sum())
    text = (
        f"{count:,} of {len(triads):,} triads are balanced ({count / len(triads):.0%}). A triad is "
        "her trust in two comments, and whether those two agree."
    )
    return Section(f"Balance (wave {wave})", text, items)


def _by_class(wave: str, judgements: pl.DataFrame, seed: int) -> list[Table | Chart]:
    author = pl.when(_is_true(judgements["is_seed"])).then(pl.lit("seed")).otherwise("author_class")
    parts = {label: judgements.filter(author == key) for key, label in AUTHORS.items()}
    trusted = {x: _percent(part["sign"] > 0, part, seed) for x, part in parts.items() if len(part)}
    rows: list[list[Cell]] = [
        [label, len(part), part["ego"].n_unique(), trusted.get(label)]
        for label, part in parts.items()
    ]
    name, title = file_name("wave", wave, "trust by class"), "Trust by the author's class"
    columns = ["author", "judgements", "participants", "% trusted"]
    note = "Seeds were shown as strangers' comments. With few participants, an interval is rough."
    return [
        Table(name, title, columns, rows, note),
        Chart(name, title, interval_chart({"": trusted}, "% of comments trusted")),
    ]


def _low_trust(exported: Exported, wave: str, options: Options) -> list[Table]:
    edges = exported.table("edges", "source", "target", "wave", numbers=("weight",))
    included = exported.included("participants").rename({"ego": "source"})
    edges = edges.filter(wave=wave).join(included, on=["source", "wave"], how="semi")
    results = is_distrust_low_trust(TrustGraph.of(edges), options.seed) if len(edges) else []
    rows: list[list[Cell]] = [
        [percent, count, 100 * found, 100 * guess, auc]
        for percent, count, found, guess, auc in map(astuple, results)
    ]
    columns = ["% of trust used", "distrust edges", "% found", "% by a random guess", "AUC"]
    note = (
        "Pairs are scored from trust alone, and the lowest are called distrust. If distrust were "
        "low trust, far more would be found than by a guess, and AUC would be near 1, not 0.5."
    )
    name = file_name("wave", wave, "low trust")
    return [Table(name, "Is distrust just low trust?", columns, rows, note)] if rows else []


def _percent(hits: pl.Series, rows: pl.DataFrame, seed: int) -> Estimate:
    participants = rows["ego"].rank("dense").to_numpy()
    return Estimate(*(100 * pooled_share(hits.to_numpy(), participants, seed)).tolist())


def _is_true(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase() == "true"
