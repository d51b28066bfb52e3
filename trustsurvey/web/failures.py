"""Error pages, and the health check."""

import logging

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import InterfaceError, InternalError, OperationalError, TimeoutError
from werkzeug.exceptions import HTTPException, SecurityError

from trustsurvey.errors import describe_failure
from trustsurvey.study.database import is_reachable
from trustsurvey.web.context import services

_PASSING = OperationalError, InterfaceError, InternalError, TimeoutError, OSError
log = logging.getLogger(__name__)


def handle_failures(app: Flask) -> None:
    def fail(error: Exception) -> ResponseReturnValue:
        """Flask's own handling would log the path, which can be a private link."""
        passes = isinstance(error, _PASSING)
        if app.testing and not passes:
            raise error
        log.error("%s failed: %s", request.endpoint, describe_failure(error))
        return _page(503 if passes else 500)

    app.add_url_rule("/health", "health", _health)
    app.register_error_handler(Exception, fail)
    app.register_error_handler(HTTPException, _refuse)


def _health() -> ResponseReturnValue:
    if is_reachable(services().installation.engine):
        return {"status": "ok"}
    return {"status": "the database cannot be reached"}, 503


def _refuse(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, SecurityError):
        return {"error": "This host is not among TRUSTSURVEY_TRUSTED_HOSTS."}, 400
    return _page(error.code or 500, no_cookie=isinstance(error, CSRFError))


def _page(code: int, *, no_cookie: bool = False) -> ResponseReturnValue:
    # The database may be what failed, so this page asks it nothing.
    g.pop("study", None)
    g._login_user = None
    return render_template("error.html", code=code, no_cookie=no_cookie), code
