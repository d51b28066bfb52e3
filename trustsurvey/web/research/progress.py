"""How the study is going: steps, imports, participants and the graph."""

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from trustsurvey.study import progress
from trustsurvey.study.connecting import withdraw
from trustsurvey.study.exclusions import REASONS, exclude
from trustsurvey.study.participants import find_by_pseudonym, pseudonym
from trustsurvey.web.context import database, go, public_url, services
from trustsurvey.web.research.access import (
    actor,
    also_for_readers,
    log_action,
    research_blueprint,
    studied,
)

PER_PAGE = 50

blueprint = research_blueprint("progress")


@blueprint.get("/")
@also_for_readers
def page() -> ResponseReturnValue:
    people = progress.everyone(database(), studied())
    return render_template(
        "research/progress.html",
        people=people,
        waves=progress.by_wave(database(), studied(), people),
        imports=progress.open_imports(database(), studied()),
        reasons=REASONS,
        link=public_url("participant.consent", study=studied().name),
    )


@blueprint.get("/graph")
@also_for_readers
def graph() -> ResponseReturnValue:
    return render_template("research/graph.html", reach=progress.graph_reach(database(), studied()))


@blueprint.get("/participants")
@also_for_readers
def participants() -> ResponseReturnValue:
    wanted, number = request.args.get("find", "").strip(), request.args.get("page", 1, int)
    people = progress.everyone(database(), studied())
    found = [each for each in people if wanted in pseudonym(each.person_key)]
    pages = max(-(-len(found) // PER_PAGE), 1)
    number = min(max(number, 1), pages)
    return render_template(
        "research/participants.html",
        people=found[(number - 1) * PER_PAGE : number * PER_PAGE],
        wanted=wanted,
        number=number,
        pages=pages,
        pseudonym=pseudonym,
    )


@blueprint.route("/participants/<who>", methods=["GET", "POST"])
def participant(who: str) -> ResponseReturnValue:
    found, action = find_by_pseudonym(database(), studied(), who), request.form.get("do")
    if action == "erase" and request.form.get("sure"):
        withdraw(services().installation, database(), found, actor())
        flash("Her data is erased.", "done")
        return go("progress.participants")
    if action in ("exclude", "include"):
        exclude(database(), found, is_excluded=action == "exclude")
        log_action(f"{action.capitalize()} one participant")
        return go("progress.participants", find=who)
    if action:
        flash("Tick the box if you mean to erase her data.")
    return render_template("research/participant.html", who=who, participant=found)
