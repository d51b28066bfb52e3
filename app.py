"""The WSGI entry. Imports from networks also need `trustsurvey worker` running."""

from trustsurvey.web.app import create_app

app = create_app()
