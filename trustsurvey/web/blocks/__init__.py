"""The page of each type of block."""

from collections.abc import Callable

from flask.typing import ResponseReturnValue

from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.blocks import (
    attributes,
    balance,
    closed,
    connect,
    directory,
    feed,
    lists,
    ranking,
    scenario,
    text,
)

PAGES: dict[str, Callable[[Survey, Step], ResponseReturnValue]] = {
    "connect": connect.page,
    "ranking": ranking.page,
    "lists": lists.page,
    "text": text.page,
    "choice": closed.page,
    "scale": closed.page,
    "directory": directory.page,
    "attributes": attributes.page,
    "scenario": scenario.page,
    "balance": balance.page,
    "feed": feed.page,
}
