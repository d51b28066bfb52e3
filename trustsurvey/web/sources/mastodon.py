"""Sending a participant to her Mastodon server, and receiving her back."""

from flask import redirect, request
from flask.typing import ResponseReturnValue
from flask_login import login_required
from werkzeug import Response

from trustsurvey.errors import InputError
from trustsurvey.sources.mastodon import oauth
from trustsurvey.sources.mastodon.api import RefusedError
from trustsurvey.sources.mastodon.reading import MastodonReading
from trustsurvey.sources.mastodon.tally import SOURCE, Tally
from trustsurvey.study.connecting import forget_app, mastodon_app
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.context import current_study, database, public_url, services, told
from trustsurvey.web.sources.choice import ServerForm, choice_page, mutuals_only
from trustsurvey.web.sources.sign_in import (
    Pending,
    granted_code,
    receive,
    start_import,
    start_pending,
)
from trustsurvey.web.study_blueprint import study_blueprint

blueprint = study_blueprint("mastodon", "/mastodon")


def begin(survey: Survey, step: Step, _source: str) -> ResponseReturnValue:
    """Redirect to her server, or put the reason why not beside the field."""
    form = ServerForm()
    if form.validate():
        scopes = [*oauth.SCOPES, *([oauth.MUTUALS_SCOPE] if mutuals_only(survey) else [])]
        try:
            server = oauth.server_origin(form.server.data or "", services().installation.guard)
            return _ask_for(server, scopes)
        except InputError as error:
            form.server.errors = [told(error)]
    return choice_page(survey, step, form)


@blueprint.get("/callback")
@login_required  # type: ignore[untyped-decorator]
def callback() -> ResponseReturnValue:
    return receive(SOURCE, _complete)


def _ask_for(server: str, scopes: list[str]) -> Response:
    app, guard = _app(server), services().installation.guard
    pending = start_pending(SOURCE, server=server, broad=scopes == [oauth.BROAD_SCOPE])
    url = oauth.authorization_url(app, scopes, pending["state"], pending["verifier"], guard)
    return redirect(url, code=303)


def _complete(survey: Survey, pending: Pending) -> Response:
    server, may_broaden = pending["server"], not pending["broad"]
    if request.args.get("error") == "invalid_scope" and may_broaden:
        return _ask_for(server, [oauth.BROAD_SCOPE])
    code, app, guard = granted_code(), _app(server), services().installation.guard
    try:
        token = oauth.fetch_token(app, code, pending["verifier"], guard)
    except oauth.UnknownAppError:
        forget_app(database(), current_study(), server)
        raise
    try:
        tally = Tally(server=server, owner=oauth.fetch_own_profile(app, token, guard))
    except InputError as error:
        oauth.revoke_token(app, token, guard)
        if isinstance(error, RefusedError) and error.status == 403 and may_broaden:
            return _ask_for(server, [oauth.BROAD_SCOPE])
        raise
    reading = MastodonReading(app=app, token=token, tally=tally, mutuals_only=mutuals_only(survey))
    return start_import(survey, SOURCE, reading)


def _app(server: str) -> oauth.App:
    guard = services().installation.guard
    return mastodon_app(database(), current_study(), server, public_url("mastodon.callback"), guard)
