"""What the pages share that store more than one plain answer."""

from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import Field

from trustsurvey.study.survey import Step


def form_of(base: type[FlaskForm], fields: dict[str, Field], **stored: Any) -> Any:
    return type("BlockForm", (base,), fields)(**stored)


def form_page(template: str, step: Step, form: FlaskForm, **context: Any) -> ResponseReturnValue:
    page = render_template(f"blocks/{template}.html", step=step, form=form, **context)
    return page, 422 if form.errors else 200
