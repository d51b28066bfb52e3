"""Sending a participant to her Mastodon server, and receiving her back."""

import secrets

from flask import flash, redirect, request, session
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from flask_login import login_required
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import StringField
from wtforms.validators import DataRequired, Length

from trustsurvey.errors import InputError
from trustsurvey.sources.mastodon import oauth
from trustsurvey.sources.mastodon.api import RefusedError
from trustsurvey.sources.mastodon.reading import MastodonReading
from trustsurvey.sources.mastodon.tally import SOURCE, Tally
from trustsurvey.study.blocks import ConnectBlock
from trustsurvey.study.connecting import forget_app, mastodon_app, signed_in
from trustsurvey.study.survey import Survey
from trustsurvey.web.context import (
    current_study,
    current_survey,
    database,
    go,
    public_url,
    services,
    sign_in,
)
from trustsurvey.web.study_blueprint import study_blueprint

blueprint = study_blueprint("mastodon", "/mastodon")


class ServerForm(FlaskForm):  # type: ignore[misc]
    server = StringField(
        lazy_gettext("Your Mastodon server"),
        [DataRequired(lazy_gettext("Enter the name of your server.")), Length(max=300)],
        description=lazy_gettext("For example mastodon.social, or your full handle."),
    )


def begin(survey: Survey, form: ServerForm) -> Response | None:
    """Redirect to her server, or put the reason why not beside the field."""
    scopes = [*oauth.SCOPES, *([oauth.MUTUALS_SCOPE] if _mutuals_only(survey) else [])]
    try:
        server = oauth.server_origin(form.server.data or "", services().installation.guard)
        return _ask_for(server, scopes)
    except InputError as error:
        form.server.errors = [str(error)]
        return None


@blueprint.get("/callback")
@login_required  # type: ignore[untyped-decorator]
def callback() -> ResponseReturnValue:
    survey, pending = current_survey(), session.get("mastodon")
    state = request.args.get("state", "")
    if not pending or not secrets.compare_digest(state.encode(), pending["state"].encode()):
        if survey.job is None:
            flash(gettext("That sign-in did not start in this browser. Please try again."))
        return go("participant.consent")
    del session["mastodon"]
    try:
        return _complete(survey, pending["server"], pending["verifier"], pending["broad"])
    except InputError as error:
        database().rollback()
        if isinstance(error, oauth.UnknownAppError):
            forget_app(database(), current_study(), pending["server"])
        flash(str(error))
        return go("participant.consent")


def _ask_for(server: str, scopes: list[str]) -> Response:
    app, broad = _app(server), scopes == [oauth.BROAD_SCOPE]
    # A second click must not outdate the address that the first is already on its way to.
    pending = session.get("mastodon", {})
    if (pending.get("server"), pending.get("broad")) != (server, broad):
        secret = {name: secrets.token_urlsafe(32) for name in ("state", "verifier")}
        pending = session["mastodon"] = {"server": server, "broad": broad, **secret}
    guard = services().installation.guard
    url = oauth.authorization_url(app, scopes, pending["state"], pending["verifier"], guard)
    return redirect(url, code=303)


def _complete(survey: Survey, server: str, verifier: str, broad: bool) -> Response:
    if request.args.get("error") == "invalid_scope" and not broad:
        return _ask_for(server, [oauth.BROAD_SCOPE])
    if "error" in request.args or "code" not in request.args:
        raise InputError(gettext("You did not allow access, so nothing was read."))
    app, guard = _app(server), services().installation.guard
    token = oauth.fetch_token(app, request.args["code"], verifier, guard)
    try:
        tally = Tally(server=server, owner=oauth.fetch_own_profile(app, token, guard))
    except InputError as error:
        oauth.revoke_token(app, token, guard)
        if isinstance(error, RefusedError) and error.status == 403 and not broad:
            return _ask_for(server, [oauth.BROAD_SCOPE])
        raise
    reading = MastodonReading(app=app, token=token, tally=tally, mutuals_only=_mutuals_only(survey))
    jobs, identity = services().jobs, tally.identity()
    sign_in(signed_in(database(), jobs, guard, survey.participant, SOURCE, identity, reading))
    return go("participant.consent")


def _app(server: str) -> oauth.App:
    guard = services().installation.guard
    return mastodon_app(database(), current_study(), server, public_url("mastodon.callback"), guard)


def _mutuals_only(survey: Survey) -> bool:
    return any(block.mutuals_only for block in survey.file.blocks_of(ConnectBlock))
