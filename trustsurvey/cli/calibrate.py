"""Fitting weights and models, on files or on a study, and putting them to use."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trustsurvey.cli import options
from trustsurvey.cli.opening import log_action, opened_study
from trustsurvey.cli.output import (
    format_weights,
    print_json,
    print_table,
    progress_bar,
    report_left_out,
    say,
)
from trustsurvey.defaults import DEFAULT_GRID

if TYPE_CHECKING:
    from trustsurvey.analysis.calibration.calibrate import Calibration
    from trustsurvey.analysis.picks import Picks
    from trustsurvey.trust.interactions import Interactions

INTERRUPTED = 130


def _answers_to_fit(command: Any) -> Any:
    """The command gets `files`, which is empty for a study, and a Selection's fields."""
    for option in (
        options.study,
        options.owner,
        options.half_life,
        options.direction,
        options.wave,
        click.option("--question", help="The question to fit. A study's file names its default."),
        click.argument("files", metavar="[INTERACTIONS RANKINGS]", type=options.INPUT, nargs=-1),
    ):
        command = option(command)
    return command


@click.command()
@_answers_to_fit
@click.option("--algorithm", type=click.Choice(["direct", "normalized"]), default="direct")
@click.option(
    "--grid", metavar="START:STOP:STEP", default=DEFAULT_GRID, help="Each weight's values."
)
@click.option("--use", is_flag=True, help="Make the result the study's weights.")
@options.as_json
def calibrate(
    files: tuple[Path, ...],
    study_name: str | None,
    algorithm: str,
    grid: str,
    use: bool,
    as_json: bool,
    owners: tuple[str, ...],
    **selection: Any,
) -> None:
    """Find the best weights on a grid, exactly.

    With no files, calibrates the study and stores the result. Ctrl-C gives the best so far.
    """
    if files:
        from trustsurvey.analysis.calibration.calibrate import calibrate

        interactions, picks = _read(files, use or bool(study_name), owners, **selection)
        with progress_bar("Searching") as progress:
            result = calibrate(interactions, picks, algorithm, grid, progress)
        return _print(picks, result, as_json)

    from trustsurvey.study.calibrations import Selection, calibrate_study
    from trustsurvey.study.revising import use_weights

    with opened_study(study_name) as (_, session, study), progress_bar("Searching") as progress:
        picks, result, stored = calibrate_study(
            session, study, Selection(**selection), progress, algorithm, grid
        )
        if stored and use:
            wave = use_weights(session, study, result.weights)
            log_action(session, study, f"Use calibration {stored.number} in wave {wave.number}")
    _print(picks, result, as_json)
    assert stored
    say(f"Stored as calibration {stored.number} of {study.name}.")
    if use:
        say(f"These are the weights of wave {wave.number}, which new participants join.")
    else:
        say(f"To use it: trustsurvey weights --study {study.name} --use {stored.number}")


@click.command()
@_answers_to_fit
@click.option("--use", is_flag=True, help="Freeze the model for the study's next participants.")
def learn(
    files: tuple[Path, ...],
    study_name: str | None,
    use: bool,
    owners: tuple[str, ...],
    **selection: Any,
) -> None:
    """Fit `learned` to the rankings, and print the model as JSON.

    `evaluate --algorithm learned` says how well such a model does on other people.
    """
    if files:
        from trustsurvey.analysis.learned.fitting import fit_model
        from trustsurvey.trust.algorithms import Scorer

        interactions, picks = _read(files, use or bool(study_name), owners, **selection)
        return print_json(fit_model(Scorer(interactions), picks).model_dump())

    from trustsurvey.study.calibrations import Selection, learn_from_study
    from trustsurvey.study.revising import use_model

    with opened_study(study_name) as (_, session, study):
        model = learn_from_study(session, study, Selection(**selection)).model_dump()
        if use:
            wave = use_model(session, study, model)
            log_action(session, study, f"Use the fitted model in wave {wave.number}")
    print_json(model)
    if use:
        say(f'Wave {wave.number} holds it. Add "learned" to the algorithms to have it graded.')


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
    from trustsurvey.study.revising import use_weights
    from trustsurvey.study.studies import current_wave, kind_ids, weights_of

    with opened_study(study_name) as (_, session, study):
        if number is not None:
            chosen = find_calibration(session, study, number).weights | chosen
        wave = use_weights(session, study, chosen) if chosen else current_wave(session, study)
        if chosen:
            log_action(session, study, f"Set the weights of wave {wave.number}")
        click.echo(
            f"wave {wave.number}: {format_weights(weights_of(wave, kind_ids(session, study)))}"
        )
        for stored in all_calibrations(session, study):
            click.echo(
                f"calibration {stored.number} ({stored.algorithm}, {stored.question}, wave "
                f"{stored.wave.number}, rank difference {stored.rank_difference:.4f}): "
                + format_weights(stored.weights)
            )


def _read(
    files: tuple[Path, ...],
    names_a_study: bool,
    owners: tuple[str, ...],
    question: str | None,
    wave: str | None,
    direction: str | None,
    half_life: float | None,
) -> "tuple[Interactions, Picks]":
    from trustsurvey.analysis.picks import find_one_question
    from trustsurvey.sources.files import read_interactions, read_rankings

    if len(files) != 2:
        raise click.UsageError("Give both INTERACTIONS and RANKINGS, or neither.")
    if names_a_study:
        raise click.UsageError("--use and --study are for a study, not for files.")
    table = read_interactions(files[0], half_life, owners)
    interactions = table.interactions(direction)
    rankings = table.rankings_for(read_rankings(files[1]), direction)
    return interactions, find_one_question(interactions, rankings, question, wave)


def _print(picks: "Picks", result: "Calibration", as_json: bool) -> None:
    report_left_out(picks)
    if as_json:
        fields = asdict(result)
        if result.proven:
            del fields["proven"]
        print_json(fields)
    else:
        print_table(
            ["kind", "weight"], ((k, f"{weight:g}") for k, weight in result.weights.items())
        )
        claim = "The best" if result.proven else "The best so far, not proven,"
        click.echo(
            f"\nRank difference {result.rank_difference:.4f} on {picks.question}, in-sample, "
            f"for {result.participants:,} participants.\n{claim} of "
            f"{result.combinations:,} combinations, found in {result.search_seconds:.1f} s."
        )
    if not result.proven:
        sys.exit(INTERRUPTED)
