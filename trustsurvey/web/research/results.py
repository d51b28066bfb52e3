"""The report, on a page and as a download."""

import msgspec
from flask import Response, abort, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from trustsurvey.report.parts import Chart, Report, shown
from trustsurvey.study import tasks
from trustsurvey.study.downloads import zipped
from trustsurvey.web.context import database, go, services
from trustsurvey.web.research.access import (
    also_for_readers,
    log_action,
    research_blueprint,
    studied,
)

blueprint = research_blueprint("results")


@blueprint.get("/results")
@also_for_readers
def page() -> ResponseReturnValue:
    return render_template(
        "research/results.html",
        task=tasks.find_task(database(), studied(), tasks.REPORT),
        report=_stored_report(),
        shown=shown,
        chart_url=lambda chart: url_for("results.figure", chart=chart.name),
    )


@blueprint.post("/results/compute")
@also_for_readers
def compute() -> ResponseReturnValue:
    task = tasks.start_task(database(), studied(), tasks.REPORT, {})
    database().commit()
    services().jobs.enqueue_task(task.id)
    return go("results.page")


@blueprint.get("/results/figures/<chart>.svg")
@also_for_readers
def figure(chart: str) -> ResponseReturnValue:
    for item in (_stored_report() or abort(404)).items():
        if isinstance(item, Chart) and item.name == chart:
            policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
            return Response(item.svg, mimetype="image/svg+xml", headers=policy)
    abort(404)


@blueprint.post("/results/download")
@also_for_readers
def download() -> ResponseReturnValue:
    from trustsurvey.report.writing import write_report

    if (report := _stored_report()) is None:
        return go("results.page")
    log_action("Download the report")
    packed = zipped(lambda folder: write_report(report, folder))
    return send_file(packed, as_attachment=True, download_name=f"{studied().name}-report.zip")


@blueprint.get("/comments")
@also_for_readers
def comments() -> ResponseReturnValue:
    from trustsurvey.study.export.answers import written_comments

    written = written_comments(database(), studied()).sort("wave", "question", "text")
    return render_template("research/comments.html", comments=written.to_dicts())


def _stored_report() -> Report | None:
    task = tasks.find_task(database(), studied(), tasks.REPORT)
    stored = task and tasks.result_of(task)
    return msgspec.msgpack.decode(stored, type=Report) if stored else None
