"""Arguments and options that several commands share."""

from pathlib import Path

import click

from trustsurvey.defaults import DEFAULT_DEPTH, DEFAULT_OWN_SHARE, DEFAULT_PORT, DEFAULT_SEED

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
# A Maildir is a folder.
INPUT = click.Path(exists=True, path_type=Path)


def parse_weights(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> dict[str, float]:
    weights: dict[str, float] = {}
    for part in text.split(",") if text else []:
        from trustsurvey.sources.table import tidy_name

        name, _, value = part.partition("=")
        if tidy_name(name) in weights:
            raise click.BadParameter(f"{name.strip()} is given twice.")
        try:
            weights[tidy_name(name)] = float(value)
        except ValueError:
            raise click.BadParameter(
                f"{part!r} is not KIND=NUMBER, such as post_likes=2.5."
            ) from None
    return weights


weights = click.option(
    "--weights",
    metavar="KIND=VALUE,...",
    callback=parse_weights,
    help="Weights in place of the defaults: the thesis's for the six usual kinds, else 1.",
)
depth = click.option(
    "--depth", type=click.IntRange(2, 10), default=DEFAULT_DEPTH, help="The most edges in a path."
)
own_share = click.option(
    "--own-share",
    type=click.FloatRange(0, 1),
    default=DEFAULT_OWN_SHARE,
    help="The share of the ego's own edge in the combined algorithms.",
)
direction = click.option(
    "--direction", type=click.Choice(["in", "out"]), help="Which counts, where there are both."
)
half_life = click.option(
    "--half-life",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="DAYS",
    help="Halve a count for every DAYS of its age. It needs counts with times.",
)
seed = click.option("--seed", type=click.IntRange(0, 2**62), default=DEFAULT_SEED)
question = click.option("--question", help="Use only this question's answers.")
wave = click.option("--wave", help="Use only this wave's answers.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
study = click.option(
    "--study", "study_name", metavar="NAME", help="Which study, if there are several."
)
out = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
force = click.option("--force", is_flag=True, help="Replace files that are already there.")
port = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 takes any free port."
)
owner = click.option(
    "--owner",
    "owners",
    metavar="ADDRESS",
    multiple=True,
    help="The owner's address; repeat it for each of hers. In a mailbox it is otherwise guessed.",
)
