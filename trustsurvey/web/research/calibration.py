"""Calibrating and fitting `learned` in the background, and putting the results to use."""

import json

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from trustsurvey.defaults import DEFAULT_GRID
from trustsurvey.errors import InputError
from trustsurvey.study import calibrations, tasks
from trustsurvey.study.counts import directions_of
from trustsurvey.study.revising import use_model, use_weights
from trustsurvey.study.studies import current_wave, kind_ids, weights_of
from trustsurvey.web.context import database, go, services
from trustsurvey.web.research.access import (
    also_for_readers,
    log_action,
    research_blueprint,
    studied,
)

KINDS = ("calibration", "model")

blueprint = research_blueprint("calibration")


@blueprint.get("/calibration")
@also_for_readers
def page() -> ResponseReturnValue:
    session, study = database(), studied()
    return render_template(
        "research/calibration.html",
        weights=weights_of(current_wave(session, study), kind_ids(session, study)),
        questions=calibrations.ranked_questions(session, study),
        directions=directions_of(session, study),
        stored=calibrations.all_calibrations(session, study),
        tasks={kind: tasks.find_task(session, study, kind) for kind in KINDS},
        grid=DEFAULT_GRID,
    )


@blueprint.post("/calibration/start")
def start() -> ResponseReturnValue:
    form = {name: text.replace("\0", "") for name, text in request.form.items()}
    wave, _, question = form.get("answers", "").partition(" ")
    options = {
        "selection": {"question": question, "wave": wave, "direction": form.get("direction")},
        "algorithm": form.get("algorithm", "direct"),
        "grid": form.get("grid", DEFAULT_GRID)[:100],
    }
    kind = "model" if form.get("kind") == "model" else "calibration"
    task = tasks.start_task(database(), studied(), kind, options)
    database().commit()
    services().jobs.enqueue_task(task.id)
    return go("calibration.page")


@blueprint.post("/calibration/stop")
def stop() -> ResponseReturnValue:
    if (kind := request.form.get("kind", "")) in KINDS:
        tasks.cancel_task(database(), studied(), kind)
        database().commit()
    return go("calibration.page")


@blueprint.post("/calibration/use")
def use() -> ResponseReturnValue:
    session, study = database(), studied()
    if (number := request.form.get("calibration", type=int)) is not None:
        weights = calibrations.find_calibration(session, study, number).weights
        wave, what = use_weights(session, study, weights), f"calibration {number}"
    else:
        task = tasks.find_task(session, study, "model")
        if not (fitted := task and tasks.result_of(task)):
            raise InputError("Fit the model first.")
        wave, what = use_model(session, study, json.loads(fitted)), "the fitted model"
    log_action(f"Use {what} in wave {wave.number}")
    flash(f"New participants join wave {wave.number}, which uses {what}.", "done")
    return go("calibration.page")
