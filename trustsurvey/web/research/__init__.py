"""The researchers' pages. They are in English."""

from trustsurvey.web.research import account, calibration, data, progress, results, setup

BLUEPRINTS = [module.blueprint for module in (account, progress, calibration, results, data, setup)]
