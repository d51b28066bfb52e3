"""The researchers' pages. They are in English."""

from trustsurvey.web.research import (
    account,
    calibration,
    data,
    moderation,
    progress,
    results,
    setup,
)

BLUEPRINTS = [
    module.blueprint
    for module in (account, progress, calibration, results, moderation, data, setup)
]
