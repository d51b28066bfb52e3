"""What the OAuth sources share: matching a callback to this browser, and starting the import."""

import secrets
from collections.abc import Callable
from typing import Any

from flask import flash, request, session
from flask_babel import gettext
from werkzeug import Response

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.reading import Reading
from trustsurvey.study.connecting import signed_in
from trustsurvey.study.survey import Survey
from trustsurvey.web.context import current_survey, database, go, services, sign_in, told

Pending = dict[str, Any]


def start_pending(source: str, **details: str | bool) -> Pending:
    """A second click must not outdate the address that the first is already on its way to."""
    pending: Pending = session.get(source, {})
    if not pending or not details.items() <= pending.items():
        secret = {name: secrets.token_urlsafe(32) for name in ("state", "verifier")}
        pending = session[source] = details | secret
    return pending


def receive(source: str, complete: Callable[[Survey, Pending], Response]) -> Response:
    survey, pending = current_survey(), session.get(source)
    state = request.args.get("state", "")
    if not pending or not secrets.compare_digest(state.encode(), pending["state"].encode()):
        if survey.job is None:
            flash(gettext("That sign-in did not start in this browser. Please try again."))
        return go("participant.consent")
    del session[source]
    try:
        return complete(survey, pending)
    except InputError as error:
        database().rollback()
        flash(told(error))
        return go("participant.consent")


def granted_code() -> str:
    if "error" in request.args or "code" not in request.args:
        raise InputError(phrase("You did not allow access, so nothing was read."))
    return request.args["code"]


def start_import(survey: Survey, source: str, reading: Reading) -> Response:
    jobs, guard = services().jobs, services().installation.guard
    sign_in(signed_in(database(), jobs, guard, survey.participant, source, reading))
    return go("participant.consent")
