"""Editing and previewing the study file, and changing the study's course."""

from flask import Response, abort, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, TextAreaField
from wtforms.widgets import HiddenInput

from trustsurvey.errors import InputError
from trustsurvey.study import fieldwork
from trustsurvey.study.database import lock
from trustsurvey.study.models import now
from trustsurvey.study.revising import revise_study
from trustsurvey.study.studies import current_wave, file_of
from trustsurvey.web.context import database, go, services
from trustsurvey.web.research.access import (
    actor,
    also_for_readers,
    log_action,
    research_blueprint,
    studied,
)

blueprint = research_blueprint("setup")


class StudyFileForm(FlaskForm):  # type: ignore[misc]
    revision = IntegerField(widget=HiddenInput())
    text = TextAreaField(
        "The study file", filters=[lambda text: (text or "").replace("\r\n", "\n")]
    )
    postpone = BooleanField("I mean to postpone the deletion date that participants were given")


@blueprint.route("/setup", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    session, study = database(), studied()
    if request.method == "POST":
        lock(session, study)
    revision = current_wave(session, study).revision
    form = StudyFileForm(revision=revision.number, text=revision.text)
    if form.validate_on_submit():
        try:
            if form.revision.data != revision.number and form.text.data != revision.text:
                raise InputError("Someone has changed the file. Copy your changes, then reload.")
            wave = revise_study(session, study, str(form.text.data), postpone=form.postpone.data)
        except InputError as error:
            form.text.errors = [str(error)]
        else:
            if wave.revision is not revision:
                log_action(f"Save revision {wave.revision.number} of the study file")
            flash(f"Wave {wave.number} uses revision {wave.revision.number}.", "done")
            return go("setup.page")
    actions = {name: x for name, x in fieldwork.ACTIONS.items() if study.state in x.states}
    html = render_template("research/setup.html", form=form, actions=actions)
    return html, 422 if form.errors else 200


@blueprint.post("/setup/preview")
def preview() -> ResponseReturnValue:
    from trustsurvey.study.demo import preview_of

    name = preview_of(database(), studied()).name
    database().commit()
    return go("participant.consent", study=name)


@blueprint.route("/setup/<action>", methods=["GET", "POST"])
def act(action: str) -> ResponseReturnValue:
    chosen = fieldwork.ACTIONS.get(action) or abort(404)
    if request.method == "POST":
        if not chosen.is_final or request.form.get("confirmation", "").strip() == studied().name:
            fieldwork.take_action(services().installation, database(), studied(), action, actor())
            flash(chosen.effect, "done")
            return go("setup.page")
        flash("Type the study's name to confirm.")
    return render_template("research/action.html", action=chosen)


@blueprint.get("/deletion.ics")
@also_for_readers
def reminder() -> ResponseReturnValue:
    date = file_of(current_wave(database(), studied())).delete_on or abort(404)
    event = render_template("research/deletion.ics", date=date, stamp=now())
    return Response(event.replace("\n", "\r\n") + "\r\n", mimetype="text/calendar")
