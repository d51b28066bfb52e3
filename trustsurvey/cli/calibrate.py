"""Finding weights, on files or on a study, and putting them to use."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trustsurvey.cli import options
from trustsurvey.cli.output import (
    format_weights,
    print_json,
    print_table,
    progress_bar,
    report_left_out,
    say,
)
from trustsurvey.cli.study import opened_study
from trustsurvey.defaults import DEFAULT_GRID
from trustsurvey.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from trustsurvey.analysis.calibration.calibrate import Calibration
    from trustsurvey.analysis.picks import Picks
    from trustsurvey.sources.interaction_table import InteractionTable


@click.command()
@click.argument("interactions_file", metavar="[INTERACTIONS", type=options.FILE, required=False)
@click.argument("rankings_file", metavar="RANKINGS]", type=options.FILE, required=False)
@click.option("--question", help="The question to fit. A study's file names its default.")
@click.option("--algorithm", type=click.Choice(["direct", "normalized"]), default="direct")
@click.option(
    "--grid", metavar="START:STOP:STEP", default=DEFAULT_GRID, help="Each weight's values."
)
@options.wave
@options.direction
@options.study
@click.option("--use", is_flag=True, help="Make the result the study's weights.")
@options.as_json
def calibrate(
    interactions_file: Path | None,
    rankings_file: Path | None,
    question: str | None,
    algorithm: str,
    grid: str,
    wave: str | None,
    direction: str | None,
    study_name: str | None,
    use: bool,
    as_json: bool,
) -> None:
    """Find the best weights on a grid, exactly.

    With no files, calibrates the study and stores the result.
    """

    def search(
        table: "InteractionTable", rankings: "pl.DataFrame", question: str | None
    ) -> "tuple[Picks, Calibration]":
        from trustsurvey.analysis.calibration.calibrate import calibrate
        from trustsurvey.analysis.picks import find_picks

        interactions = table.interactions(direction)
        picks, *others = find_picks(
            interactions, table.rankings_for(rankings, direction), question, wave
        )
        if others:
            names = ", ".join(each.question for each in (picks, *others))
            raise InputError(f"There are several questions. Choose one with --question: {names}.")
        report_left_out(picks)
        with progress_bar("Searching") as progress:
            return picks, calibrate(interactions, picks, algorithm, grid, progress)

    if interactions_file:
        from trustsurvey.sources.files import read_interactions, read_rankings

        if not rankings_file:
            raise click.UsageError("Give both INTERACTIONS and RANKINGS, or neither.")
        if use or study_name:
            raise click.UsageError("--use and --study are for a study, not for files.")
        table = read_interactions(interactions_file)
        return _print(*search(table, read_rankings(rankings_file), question), as_json)

    from trustsurvey.study.calibrations import store_calibration
    from trustsurvey.study.graph import load_study
    from trustsurvey.study.studies import current_wave, file_of, use_weights

    with opened_study(study_name) as (_, session, study):
        table, rankings = load_study(session, study)
        question = question or file_of(current_wave(session, study)).calibration_question
        picks, result = search(table, rankings, question)
        way = direction or table.rows["direction"][0]
        stored = store_calibration(
            session, study, picks, result, algorithm=algorithm, direction=way, grid=grid
        )
        in_use = use_weights(session, study, result.weights) if use else None
    _print(picks, result, as_json)
    say(f"Stored as calibration {stored.number} of {study.name}.")
    if in_use:
        say(f"These are the weights of wave {in_use.number}, which new participants join.")
    else:
        say(f"To use it: trustsurvey weights --study {study.name} --use {stored.number}")


@click.command()
@click.option("--use", "number", type=int, metavar="N", help="Use the weights of calibration N.")
@click.option(
    "--set", "chosen", metavar="KIND=VALUE,...", callback=options.parse_weights, help="Use these."
)
@options.study
def weights(number: int | None, chosen: dict[str, float], study_name: str | None) -> None:
    """Show or change a study's weights.

    A wave's weights are frozen once it has a participant, so a change then opens a new wave.
    """
    from trustsurvey.study.calibrations import all_calibrations, find_calibration
    from trustsurvey.study.studies import current_wave, kind_ids, use_weights, weights_of

    with opened_study(study_name) as (_, session, study):
        if number is not None:
            chosen = find_calibration(session, study, number).weights | chosen
        wave = use_weights(session, study, chosen) if chosen else current_wave(session, study)
        click.echo(
            f"wave {wave.number}: {format_weights(weights_of(wave, kind_ids(session, study)))}"
        )
        for stored in all_calibrations(session, study):
            click.echo(
                f"calibration {stored.number} ({stored.algorithm}, {stored.question}, wave "
                f"{stored.wave.number}, rank difference {stored.rank_difference:.4f}): "
                + format_weights(stored.weights)
            )


def _print(picks: "Picks", result: "Calibration", as_json: bool) -> None:
    if as_json:
        return print_json(asdict(result))
    print_table(
        ["kind", "weight"], ((kind, f"{weight:g}") for kind, weight in result.weights.items())
    )
    click.echo(
        f"\nRank difference {result.rank_difference:.4f} on {picks.question}, in-sample, "
        f"for {result.participants:,} participants.\n"
        f"The best of {result.combinations:,} combinations, found in {result.search_seconds:.1f} s."
    )
