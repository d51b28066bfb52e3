"""Trusting or distrusting two comments."""

from typing import Any, cast

from flask.typing import ResponseReturnValue
from flask_babel import gettext
from wtforms import Field, RadioField
from wtforms.validators import InputRequired

from trustsurvey.study.balance_task import judge, judged, pair_to_judge
from trustsurvey.study.blocks import BalanceBlock
from trustsurvey.study.route_comments import chosen_route, scenario_of
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.blocks.answer_form import VersionedForm
from trustsurvey.web.blocks.form_page import form_of, form_page
from trustsurvey.web.context import go_to


def page(survey: Survey, step: Step) -> ResponseReturnValue:
    block = cast(BalanceBlock, step.block)
    pair = {f"sign_{each.id}": each for each in pair_to_judge(survey, step)}
    signs: list[Any] = ["1", "-1"]
    required = InputRequired(gettext("Choose an answer to continue."))
    fields: dict[str, Field] = {
        name: RadioField(validators=[required], coerce=int, choices=signs) for name in pair
    }
    stored = {name: each.sign for name, each in pair.items()}
    form = form_of(VersionedForm, fields, version=survey.version_of(step), **stored)
    if form.validate_on_submit():
        judge(survey, step, {x.id: form[name].data for name, x in pair.items()}, form.version.data)
        return go_to(survey.neighbour(step, 1))
    return form_page(
        "balance",
        step,
        form,
        route=scenario_of(survey, block.scenario).routes[chosen_route(survey, block.scenario)],
        pair=[(form[name], judged(x, block), x.author_class) for name, x in pair.items()],
    )
