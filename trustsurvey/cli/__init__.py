"""The `trustsurvey` command. Commands import what they need when they run, to keep help quick."""

from typing import Any

import click

from trustsurvey.cli import calibrate, data, files, graphs, mail, recommend, run, storage, study
from trustsurvey.errors import InputError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from None


main = Commands(
    "trustsurvey",
    help="Studies of trust between friends: which algorithm agrees with what people say?",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
click.version_option(package_name="trustsurvey")(main)
for module in (files, calibrate, study, data, run, storage, graphs, recommend, mail):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
