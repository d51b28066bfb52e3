"""Choosing a source, watching the import, and reviewing it before it is given."""

from collections import Counter, defaultdict
from typing import cast

from flask import render_template, request
from flask.typing import ResponseReturnValue

from trustsurvey.study import imports
from trustsurvey.study.blocks import ConnectBlock
from trustsurvey.study.connecting import connect_synthetic, disconnect
from trustsurvey.study.friends import label_friends
from trustsurvey.study.models import Import, ImportState
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web import mastodon
from trustsurvey.web.context import go, go_to, services


def page(survey: Survey, step: Step) -> ResponseReturnValue:
    job = survey.job
    if request.form.get("do") == "cancel":
        disconnect(services().installation, survey.session, survey.participant)
        return go_to(step)
    if job is None or job.state == ImportState.FAILED:
        return _choose_source(survey, step)
    if job.state == ImportState.GIVEN:
        return go("participant.consent")
    if request.form.get("do") == "give":
        removed = set(request.form.getlist("remove", type=int))
        import_id = request.form.get("import", default=0, type=int)
        imports.give(survey.session, survey.participant, import_id, removed)
        survey.begin_change()
        survey.commit()
        return go_to(survey.current_step)
    if request.method == "POST":
        return go_to(step)
    if job.state == ImportState.READING:
        return render_template("connect/progress.html", step=step, job=job)
    return _review(step, job)


def _choose_source(survey: Survey, step: Step) -> ResponseReturnValue:
    synthetic = survey.participant.synthetic
    sources = ["synthetic"] if synthetic else cast(ConnectBlock, step.block).sources
    chosen = request.form.get("source")
    form = mastodon.ServerForm()
    if chosen == "synthetic" and synthetic:
        connect_synthetic(survey.session, survey.participant)
        return go_to(step)
    offered = chosen == "mastodon" and chosen in sources
    if offered and form.validate() and (onward := mastodon.begin(survey, form)):
        return onward
    failure = imports.failure_reason(survey.job) if survey.job else None
    page = render_template(
        "connect/choose.html", step=step, sources=sources, form=form, failure=failure
    )
    return page, 422 if form.errors else 200


def _review(step: Step, job: Import) -> str:
    record = imports.staged_record(job)
    totals = Counter[str]()
    by_friend: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for friend, kind, _, _, amount in record.counts:
        totals[kind] += int(amount)
        by_friend[friend][kind] = by_friend[friend].get(kind, 0) + int(amount)
    return render_template(
        "connect/review.html",
        step=step,
        job=job,
        record=record,
        friends=label_friends(record.friends),
        totals={kind: totals[kind] for kind, _ in record.available},
        counts=by_friend,
    )
