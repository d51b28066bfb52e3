"""Telling a participant how to get her export, and taking it in."""

import threading
from dataclasses import asdict

from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from flask_login import current_user, login_required

from trustsurvey.errors import InputError
from trustsurvey.sources.archives import FORMATS, members
from trustsurvey.study import imports
from trustsurvey.study.models import ImportState
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.context import current_survey, go, personal_link, told
from trustsurvey.web.sources.choice import count_attempt, mutuals_only, sources_on_offer
from trustsurvey.web.study_blueprint import study_blueprint

MAX_UPLOAD_BYTES = 500_000_000

blueprint = study_blueprint("archive", "/archive")
# Counting takes memory, and gains nothing from threads.
_one_at_a_time = threading.Lock()


def begin(_survey: Survey, _step: Step, source: str) -> ResponseReturnValue:
    return go("archive.upload", source=source)


def allow_large_upload() -> None:
    """Must run before the CSRF check, which reads the form."""
    if request.endpoint == "archive.upload" and current_user.is_authenticated:
        request.max_content_length = MAX_UPLOAD_BYTES


@blueprint.route("/<source>", methods=["GET", "POST"])
@login_required  # type: ignore[untyped-decorator]
def upload(source: str) -> ResponseReturnValue:
    survey = current_survey()
    step, may_begin = survey.current_step, not survey.job or survey.job.state == ImportState.FAILED
    offered = source in FORMATS and source in sources_on_offer(survey)
    if not (offered and may_begin and step and step.block.type == "connect"):
        return go("participant.consent")
    problem = None
    if request.method == "POST":
        count_attempt(survey)
        try:
            _count(survey, source)
            return go("participant.consent")
        except InputError as error:
            problem = told(error)
    parts = {
        name: asdict(part) | {"title": gettext(part.title)}
        for name, part in FORMATS[source].parts.items()
        if mutuals_only(survey) or not part.only_for_mutuals
    }
    sieve = {
        "parts": list(parts.values()),
        "neverRead": members.NEVER_READ,
        "maxBytes": members.MAX_MEMBER_BYTES,
        "maxTotalBytes": members.MAX_TOTAL_BYTES,
        "maxRatio": members.MAX_RATIO,
        "maxDepth": members.MAX_DEPTH,
        "messages": {
            name: gettext(getattr(members, name), name="{name}")
            for name in ("NOT_A_ZIP", "TOO_LARGE", "DAMAGED", "TOO_DEEP", "IS_HTML", "NO_FRIENDS")
        },
    }
    page = render_template(
        "connect/archive.html",
        step=step,
        source=source,
        sieve=sieve,
        problem=problem,
        link=personal_link(survey.participant),
        limit_mb=MAX_UPLOAD_BYTES // 1_000_000,
    )
    return page, 422 if problem else 200


def _count(survey: Survey, source: str) -> None:
    """The files are unnamed temporary ones, which go when the request ends."""
    files = [file.stream for file in request.files.getlist("archive") if file.filename]
    if not files:
        raise InputError(gettext("Choose the zip file that you downloaded."))
    with _one_at_a_time:
        record = FORMATS[source].read(files, mutuals_only(survey))
    imports.stage(survey.session, survey.participant, record)
    survey.session.commit()
