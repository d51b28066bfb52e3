"""The friends whom she has rated or can rate, and with `?friend=` the form for one of them."""

import re
from typing import Any, cast

from flask import render_template, request, session
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from flask_wtf import FlaskForm
from wtforms import Field, HiddenField, RadioField
from wtforms.validators import InputRequired

from trustsurvey.study.blocks.attributes import (
    ATTRIBUTES,
    BEST_FRIEND_FROM,
    POINTS,
    AttributesBlock,
)
from trustsurvey.study.friends import search_friends
from trustsurvey.study.ratings import Ratings
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.blocks.form_page import form_of, form_page
from trustsurvey.web.blocks.ranking import SearchForm
from trustsurvey.web.blocks.ranking import remember_search as remember_search
from trustsurvey.web.blocks.ranking import search_of as search_of
from trustsurvey.web.context import go, go_to

NUMBER = "([0-9]{1,9})"


def page(survey: Survey, step: Step) -> ResponseReturnValue:
    ratings, action = Ratings(survey, step), request.form.get("do", "")
    if re.fullmatch(NUMBER, request.args.get("friend", "")):
        return _rating_page(step, ratings, int(request.args["friend"]))
    if request.method == "GET":
        return _overview(step, ratings)
    if chosen := re.fullmatch(f"rate:{NUMBER}", action):
        return go("participant.step", name=step.name, friend=chosen[1])
    if action == "confirm":
        ratings.confirm()
        session.pop("search", None)
        return go_to(survey.neighbour(step, 1))
    if removed := re.fullmatch(NUMBER, request.form.get("remove", "")):
        ratings.remove(int(removed[1]))
        return go_to(step)
    remember_search(step)
    return go_to(step, "search")


def _overview(step: Step, ratings: Ratings) -> str:
    query, limit = search_of(step)
    unrated = ratings.unrated()
    found = search_friends(unrated, query)
    return render_template(
        "blocks/attributes.html",
        step=step,
        rated=ratings.rated(),
        can_rate=bool(unrated),
        search=SearchForm(formdata=None, query=query),
        results=unrated if cast(AttributesBlock, step.block).picked_in else found[:limit],
        result_count=len(found),
        best_from=BEST_FRIEND_FROM,
    )


def _rating_page(step: Step, ratings: Ratings, number: int) -> ResponseReturnValue:
    friend = ratings.friend(number)
    points: list[Any] = list(map(str, POINTS))
    required = InputRequired(gettext("Choose a number from 1 to 10."))
    fields: dict[str, Field] = {
        key: RadioField(
            gettext(name), [required], description=gettext(meaning), coerce=int, choices=points
        )
        for key, (name, meaning) in ATTRIBUTES.items()
    }
    stored = ratings.stored[number].points if number in ratings.stored else {}
    form = form_of(
        FlaskForm, fields | {"version": HiddenField()}, version=ratings.version_of(number), **stored
    )
    if form.validate_on_submit():
        ratings.rate(number, {key: form[key].data for key in ATTRIBUTES}, form.version.data)
        session.pop("search", None)
        return go_to(step)
    return form_page("rating", step, form, friend=friend, fields=[form[key] for key in ATTRIBUTES])
