"""Setting up a study, and getting data into and out of it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trustsurvey.cli import options
from trustsurvey.cli.output import print_csv, say
from trustsurvey.defaults import DEFAULT_STUDY

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from trustsurvey.study.installation import Installation
    from trustsurvey.study.models import Participant, Study


@contextmanager
def opened_installation() -> "Iterator[tuple[Installation, Session]]":
    """Commits at the end, or stores nothing."""
    from trustsurvey.study.installation import Installation

    with closing(Installation()) as installation, installation.transaction() as session:
        yield installation, session


@contextmanager
def opened_study(name: str | None) -> "Iterator[tuple[Installation, Session, Study]]":
    from trustsurvey.study.studies import choose_study

    with opened_installation() as (installation, session):
        yield installation, session, choose_study(session, name)


@click.command()
@click.argument("file", type=options.FILE, required=False)
@click.option(
    "--study", "name", metavar="NAME", help=f"By default FILE's name, or {DEFAULT_STUDY}."
)
def init(file: Path | None, name: str | None) -> None:
    """Create a study from a study file, or take in changes to it.

    With no FILE, uses NAME.toml in the home folder, which starts as the thesis's study.
    """
    from trustsurvey.study.studies import set_up_study

    with opened_installation() as (installation, session):
        name = name or (file.stem.lower() if file else DEFAULT_STUDY)
        study, wave, path = set_up_study(session, installation.settings.home, name, file)
    say(f"{study.name} is at revision {wave.revision.number} of {path}, in wave {wave.number}.")
    say("To change it, edit that file and run this again. `trustsurvey serve` opens it at:")
    click.echo(installation.settings.study_url(study.name))


@click.command("import")
@click.argument("interactions_file", metavar="INTERACTIONS", type=options.FILE)
@click.argument("rankings_file", metavar="[RANKINGS]", type=options.FILE, required=False)
@options.wave
@options.study
def import_(
    interactions_file: Path, rankings_file: Path | None, wave: str | None, study_name: str | None
) -> None:
    """Add participants from files, and print their personal links."""
    from trustsurvey.analysis.picks import select_answers
    from trustsurvey.sources.files import read_interactions, read_rankings
    from trustsurvey.study.file_import import import_files
    from trustsurvey.study.studies import all_studies, choose_study, set_up_study

    table = read_interactions(interactions_file)
    rankings = read_rankings(rankings_file) if rankings_file else None
    if wave and rankings is not None:
        rankings = select_answers(rankings, "wave", wave)
    with opened_installation() as (installation, session):
        if not study_name and all(study.synthetic for study in all_studies(session)):
            set_up_study(session, installation.settings.home, DEFAULT_STUDY)
        study = choose_study(session, study_name)
        imported = import_files(session, study, table, rankings)
        session.commit()
        _print_links(installation, study, imported.participants)
    say(f"Imported {len(imported.participants):,} participants into {study.name}.")
    if imported.picks_not_listed:
        say(f"{imported.picks_not_listed:,} picks have no row, and are stored as not listed.")
    say("Send each link only to its owner: it shows her friends. `trustsurvey links` repeats them.")


@click.command()
@options.study
def links(study_name: str | None) -> None:
    """Print the imported participants' personal links again."""
    from trustsurvey.study.file_import import imported_participants

    with opened_study(study_name) as (installation, session, study):
        _print_links(installation, study, imported_participants(session, study))


@click.command()
@options.out
@click.option("--comments", is_flag=True, help="Add comments.csv, whose free text can name people.")
@options.force
@options.study
def export(out: Path, comments: bool, force: bool, study_name: str | None) -> None:
    """Write a study's data as CSV files, with no names."""
    from trustsurvey.sources.csv_output import write_folder
    from trustsurvey.study.export import export_tables, written_comments

    with opened_study(study_name) as (_, session, study):
        tables = export_tables(session, study, comments=comments)
        held_back = 0 if comments else len(written_comments(session, study))
    write_folder(tables, out, replace=force)
    kind = "synthetic participants" if study.synthetic else "participants"
    say(f"Wrote {len(tables['participants']):,} {kind} of {study.name} to {out}.")
    if held_back:
        say(f"Written comments ({held_back:,}) could name people. Add --comments to get them too.")


def _print_links(
    installation: "Installation", study: "Study", participants: "dict[str, Participant]"
) -> None:
    import polars as pl

    from trustsurvey.study.participants import link_token, pseudonym

    url = installation.settings.study_url(study.name)
    rows = [
        (ego, pseudonym(participant.person_key), f"{url}link/{link_token(participant)}")
        for ego, participant in participants.items()
    ]
    print_csv(
        pl.DataFrame(rows, dict.fromkeys(("ego", "pseudonym", "link"), pl.String), orient="row")
    )
