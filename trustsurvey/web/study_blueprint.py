"""Blueprints whose pages belong to one study."""

from typing import Any

from flask import Blueprint, abort, g

from trustsurvey.study.studies import current_wave, file_of, find_study
from trustsurvey.web.context import current_study, database, find_survey


def study_blueprint(name: str, prefix: str = "") -> Blueprint:
    """Its views find the study in `current_study()`, and `url_for` fills it in."""
    blueprint = Blueprint(name, __name__, url_prefix=f"/s/<study>{prefix}")
    blueprint.url_value_preprocessor(_take_study)
    blueprint.url_defaults(_add_study)
    blueprint.context_processor(_about_the_study)
    return blueprint


def _take_study(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.study = find_study(database(), (values or {}).pop("study")) or abort(404)


def _add_study(_endpoint: str, values: dict[str, Any]) -> None:
    if "study" not in values:
        values["study"] = g.study.name


def _about_the_study() -> dict[str, Any]:
    if "study" not in g:
        return {}
    survey = find_survey()
    file = survey.file if survey else file_of(current_wave(database(), current_study()))
    return {"study": current_study(), "file": file, "survey": survey}
