"""A participant's pages around the study's blocks."""

from flask import abort, flash, render_template, request, session
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from flask_login import current_user, login_required
from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField
from wtforms.validators import DataRequired, InputRequired
from wtforms.widgets import HiddenInput

from trustsurvey.errors import InputError
from trustsurvey.study.connecting import withdraw
from trustsurvey.study.participants import find_by_link, give_consent, new_session_token
from trustsurvey.study.studies import current_wave
from trustsurvey.web.blocks import PAGES
from trustsurvey.web.context import (
    current_study,
    current_survey,
    database,
    find_survey,
    go,
    go_to,
    personal_link,
    services,
    sign_in,
    told,
)
from trustsurvey.web.study_blueprint import study_blueprint

blueprint = study_blueprint("participant")


class ConsentForm(FlaskForm):  # type: ignore[misc]
    revision = IntegerField(widget=HiddenInput(), validators=[InputRequired()])
    agree = BooleanField(
        lazy_gettext("I have read this and agree to take part"),
        [DataRequired(lazy_gettext("Tick the box if you agree to take part."))],
    )


@blueprint.route("/", methods=["GET", "POST"])
def consent() -> ResponseReturnValue:
    if survey := find_survey():
        return go_to(None if survey.finished else survey.current_step)
    token = current_user.get_id() or session.setdefault("enrolment", new_session_token())
    form = ConsentForm(revision=current_wave(database(), current_study()).revision.number)
    if form.validate_on_submit():
        try:
            participant = give_consent(database(), current_study(), token, form.revision.data or 0)
        except InputError as error:
            flash(told(error))
        else:
            database().commit()
            sign_in(participant)
        return go("participant.consent")
    return render_template("participant/consent.html", form=form), 422 if form.errors else 200


@blueprint.get("/link/<token>")
def come_back(token: str) -> ResponseReturnValue:
    sign_in(find_by_link(database(), current_study(), token) or abort(404))
    return go("participant.consent")


@blueprint.route("/step/<name>", methods=["GET", "POST"])
@login_required  # type: ignore[untyped-decorator]
def step(name: str) -> ResponseReturnValue:
    survey = current_survey()
    opened = survey.open_step(name)
    if opened is None:
        return go("participant.consent")
    try:
        return PAGES[opened.block.type](survey, opened)
    except InputError as error:
        database().rollback()
        flash(told(error))
        return go_to(opened) if request.method == "POST" else go("participant.consent")


@blueprint.get("/thanks")
@login_required  # type: ignore[untyped-decorator]
def thanks() -> ResponseReturnValue:
    survey = current_survey()
    if not survey.finished:
        if survey.current_step:
            return go_to(survey.current_step)
        survey.commit()
    return render_template("participant/thanks.html")


@blueprint.get("/privacy")
def privacy() -> ResponseReturnValue:
    return render_template("participant/privacy.html")


@blueprint.route("/leave", methods=["GET", "POST"])
@login_required  # type: ignore[untyped-decorator]
def leave() -> ResponseReturnValue:
    if request.method == "POST":
        session.clear()
        return go("participant.consent")
    return render_template("participant/leave.html", link=personal_link(current_user.participant))


@blueprint.route("/erase", methods=["GET", "POST"])
@login_required  # type: ignore[untyped-decorator]
def erase() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("participant/erase.html")
    withdraw(services().installation, database(), current_user.participant)
    session.clear()
    flash(gettext("Everything that you gave has been erased."), "done")
    return go("participant.consent")
