"""Signing in to a Mastodon server: OAuth 2 with PKCE."""

import base64
import hashlib
import re
from contextlib import suppress

import requests
from oauthlib.oauth2 import InvalidClientError, OAuth2Error
from pydantic import BaseModel
from requests_oauthlib import OAuth2Session

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.guarded_http import ForbiddenServerError, ServerGuard, origin_of
from trustsurvey.sources.mastodon.api import Profile, parse
from trustsurvey.sources.reading import contacting

SCOPES = ("read:accounts", "read:statuses", "read:notifications")
MUTUALS_SCOPE = "read:follows"
# Pixelfed knows only this one.
BROAD_SCOPE = "read"


class UnknownAppError(InputError):
    """The server has forgotten our registration, as Mastodon did with unused ones before 4.3."""


class _Credentials(BaseModel):
    client_id: str
    client_secret: str


class App(_Credentials):
    """Our registration with one server. Servers allow few registrations, so keep it."""

    server: str
    redirect_uri: str


def server_origin(typed: str, guard: ServerGuard) -> str:
    """The server that a participant means, by its name, her handle or her profile's address.

    >>> {server_origin(typed, ServerGuard()) for typed in
    ...  ("Social.example", " @ann@social.example", "http://social.example/@ann")}
    {'https://social.example'}
    """
    host = re.sub(r"^https?://", "", typed.strip().lower()).partition("/")[0].rpartition("@")[2]
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?|([\w-]+|\[[\da-f:]+\]):\d+", host):
        raise ForbiddenServerError(
            phrase("Enter the name of your server, such as mastodon.social.")
        )
    plain = origin_of(f"http://{host}")
    return plain if plain in guard.exceptions else origin_of(f"https://{host}")


def register_app(server: str, redirect_uri: str, guard: ServerGuard) -> App:
    form = {
        "client_name": "trustsurvey",
        "redirect_uris": redirect_uri,
        "scopes": " ".join((BROAD_SCOPE, *SCOPES, MUTUALS_SCOPE)),
    }
    with guard.protect(requests.Session()) as http, contacting(server):
        credentials = parse(http.post(f"{server}/api/v1/apps", data=form), _Credentials)
    return App(server=server, redirect_uri=redirect_uri, **credentials.model_dump())


def authorization_url(
    app: App, scopes: list[str], state: str, verifier: str, guard: ServerGuard
) -> str:
    # The library's own PKCE keeps the verifier on the session, which the callback would not have.
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    with oauth_session(app, guard, scopes=scopes) as session:
        url, _ = session.authorization_url(
            f"{app.server}/oauth/authorize",
            state=state,
            code_challenge=challenge.decode(),
            code_challenge_method="S256",
        )
    return str(url)


def fetch_token(app: App, code: str, verifier: str, guard: ServerGuard) -> str:
    # A session with no scopes does not raise when the server grants more than were asked for.
    with oauth_session(app, guard) as session, contacting(app.server):
        try:
            token = session.fetch_token(
                f"{app.server}/oauth/token",
                code=code,
                code_verifier=verifier,
                client_secret=app.client_secret,
                include_client_id=True,
            )
        except InvalidClientError:
            raise UnknownAppError(
                phrase("The sign-in did not go through. Please try again.")
            ) from None
        except (OAuth2Error, ValueError, TypeError, AttributeError):
            raise InputError(phrase("The sign-in did not go through. Please try again.")) from None
    return str(token["access_token"])


def fetch_own_profile(app: App, token: str, guard: ServerGuard) -> Profile:
    with oauth_session(app, guard, token=token) as session, contacting(app.server):
        return parse(session.get(f"{app.server}/api/v1/accounts/verify_credentials"), Profile)


def revoke_token(app: App, token: str, guard: ServerGuard) -> None:
    form = {"client_id": app.client_id, "client_secret": app.client_secret, "token": token}
    with guard.protect(requests.Session()) as http, suppress(requests.RequestException, InputError):
        http.post(f"{app.server}/oauth/revoke", data=form)


def oauth_session(
    app: App, guard: ServerGuard, *, token: str | None = None, scopes: list[str] | None = None
) -> OAuth2Session:
    return guard.oauth_session(
        app.server, token, client_id=app.client_id, redirect_uri=app.redirect_uri, scope=scopes
    )
