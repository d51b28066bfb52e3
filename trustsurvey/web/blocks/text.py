"""Writing freely."""

from typing import cast

from flask.typing import ResponseReturnValue
from flask_babel import gettext
from wtforms import TextAreaField
from wtforms.validators import DataRequired, Length

from trustsurvey.study.blocks import TextBlock
from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.blocks.answer_form import answer_page


def page(survey: Survey, step: Step) -> ResponseReturnValue:
    block = cast(TextBlock, step.block)
    too_long = gettext("Use %(limit)d characters at most.", limit=block.max_length)
    required = [DataRequired(gettext("Write an answer to continue."))] if block.required else []
    field = TextAreaField(
        block.text, [*required, Length(max=block.max_length, message=too_long)], filters=[tidy]
    )
    return answer_page(survey, step, {"text": field})


def tidy(text: str | None) -> str:
    # Browsers count a line break as one character and send two. PostgreSQL cannot store NUL.
    return (text or "").replace("\r\n", "\n").replace("\0", "").strip()
