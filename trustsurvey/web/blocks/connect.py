"""Choosing a source, watching the import, and reviewing it before it is given."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import cast

from flask import render_template, request
from flask.typing import ResponseReturnValue

from trustsurvey.sources.record import DIRECTIONS
from trustsurvey.study import imports
from trustsurvey.study.blocks import ConnectBlock
from trustsurvey.study.connecting import disconnect
from trustsurvey.study.friends import label_friends
from trustsurvey.study.models import Import, ImportState
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.context import go, go_to, services
from trustsurvey.web.sources import BEGIN
from trustsurvey.web.sources.choice import choice_page, count_attempt, sources_on_offer

Column = tuple[str, str]


def page(survey: Survey, step: Step) -> ResponseReturnValue:
    job, action = survey.job, request.form.get("do")
    kinds = cast(ConnectBlock, step.block).kinds
    if action in ("cancel", "archive"):
        disconnect(services().installation, survey.session, survey.participant)
        return (
            go_to(step) if action == "cancel" else go("archive.upload", source="facebook_archive")
        )
    if job is None or job.state == ImportState.FAILED:
        if (source := request.form.get("source", "")) in sources_on_offer(survey):
            count_attempt(survey)
            return BEGIN[source](survey, step, source)
        return choice_page(survey, step)
    if job.state == ImportState.GIVEN:
        return go("participant.consent")
    if action == "give":
        removed = set(request.form.getlist("remove", type=int))
        import_id = request.form.get("import", default=0, type=int)
        imports.give(survey.session, survey.participant, import_id, removed, kinds)
        survey.begin_change()
        survey.commit()
        return go_to(survey.current_step)
    if request.method == "POST":
        return go_to(step)
    if job.state == ImportState.READING:
        return render_template("connect/progress.html", step=step, job=job)
    return _review(step, job, kinds)


def _review(step: Step, job: Import, kinds: Sequence[str] | None) -> str:
    record = imports.staged_record(job).only(kinds)
    totals, by_friend = Counter[Column](), defaultdict[int, Counter[Column]](Counter)
    for friend, kind, direction, _, amount in record.counts:
        totals[kind, direction] += int(amount)
        by_friend[friend][kind, direction] += int(amount)
    return render_template(
        "connect/review.html",
        step=step,
        job=job,
        record=record,
        friends=label_friends(record.friends),
        directions=[
            direction for direction in reversed(DIRECTIONS) if direction in record.directions
        ],
        wanted=kinds,
        totals={column: totals[column] for column in record.available},
        describe=lambda number, words: " · ".join(
            [f"{words[column]}:\xa0{amount}" for column, amount in by_friend[number].items()]
        ),
    )
