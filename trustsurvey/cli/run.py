"""Serving studies, and sending bots through them."""

import logging
import sys
from contextlib import closing
from dataclasses import asdict

import click

from trustsurvey.cli import options
from trustsurvey.cli.opening import opened_installation, opened_study, say_if_not_open
from trustsurvey.cli.output import print_json, progress_bar, say
from trustsurvey.defaults import DEFAULT_STUDY, THESIS_PARTICIPANTS

LOOPBACK = "127.0.0.1"


@click.command()
@options.port
@click.option(
    "--study", "bundled", metavar="NAME", default=DEFAULT_STUDY, help="Which bundled study."
)
@click.option(
    "--participants",
    type=click.IntRange(1, 50_000),
    default=THESIS_PARTICIPANTS,
    help="How many to fill it with, the first time.",
)
def demo(port: int, bundled: str, participants: int) -> None:
    """Serve a study filled with made-up people."""
    from trustsurvey.study import researchers
    from trustsurvey.study.demo import demo_study

    say("Preparing the demo. The first time, this also compiles the algorithms.")
    with opened_installation() as (installation, session):
        study = demo_study(session, bundled, participants)
        visitor = researchers.grant(session, study, study.name, is_owner=True)
        token = researchers.new_link_token(visitor)
    say(f"Its data is in {installation.settings.home}.")
    _serve(LOOPBACK, port, [study.name], token)


@click.command()
@options.port
@options.study
def preview(port: int, study_name: str | None) -> None:
    """Serve a copy of the study with made-up people, to take its survey yourself."""
    from trustsurvey.study.demo import preview_of

    with opened_study(study_name) as (_, session, study):
        name = preview_of(session, study).name
    _serve(LOOPBACK, port, [name])


@click.command()
@options.port
@click.option("--host", default=LOOPBACK, help="The address to listen on.")
def serve(port: int, host: str) -> None:
    """Serve the studies, and run their background jobs."""
    from trustsurvey.study.studies import all_studies, choose_study

    with opened_installation() as (_, session):
        studies = all_studies(session) or [choose_study(session)]
        real = [study for study in studies if not study.synthetic]
        for study in real:
            say_if_not_open(session, study)
    _serve(host, port, [study.name for study in real or studies])


@click.command()
def worker() -> None:
    """Run background jobs, beside a WSGI server of your own."""
    from trustsurvey.study.installation import Installation
    from trustsurvey.study.jobs import Jobs

    _log_warnings()
    with closing(Installation()) as installation:
        say("Waiting for jobs. Stop with Ctrl-C.")
        Jobs(installation).work()


@click.command()
@click.argument("url")
@click.option("--participants", type=click.IntRange(1, 100_000), default=10)
@click.option("--concurrency", type=click.IntRange(1, 500), default=4)
@click.option("--seed", type=int, default=1)
@options.as_json
def bots(url: str, participants: int, concurrency: int, seed: int, as_json: bool) -> None:
    """Take a demo's survey over HTTP, as new synthetic participants."""
    from trustsurvey.web.bots import run_bots

    with progress_bar("Answering") as progress:
        report, failures = run_bots(url, participants, concurrency, seed, progress)
    for cause, count in failures.most_common(5):
        say(f"{count} stopped: {cause}")
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(
            f"{report.completed} completed, {report.errors} errors, "
            f"{report.submits_per_second:.1f} submits a second, p95 {report.p95_ms:.0f} ms"
        )
    sys.exit(1 if report.errors else 0)


def _serve(host: str, port: int, studies: list[str], sign_in_token: str | None = None) -> None:
    from trustsurvey.study.installation import Installation
    from trustsurvey.web.server import serve

    def announce(address: str) -> None:
        say("Ready. Stop with Ctrl-C. The survey is at:")
        for name in studies:
            click.echo(installation.settings.study_url(name, address))
        say("The researcher's pages are at:")
        click.echo(installation.settings.sign_in_url(sign_in_token, address))

    _log_warnings()
    with closing(Installation()) as installation:
        serve(installation, host, port, studies[0] if len(studies) == 1 else None, announce)


def _log_warnings() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # It would warn of every request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
