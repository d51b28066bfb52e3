"""A strict Graph API on loopback. It names everyone, or with `today` almost nobody."""

import base64
import hmac
import json
import re
import secrets
from urllib.parse import urlencode

import pytest
from flask import Flask, abort, make_response, redirect, request

from tests.support.loopback import serving

APP_ID, SECRET, VERSION = "1234", "the app's secret", "/v27.0"


def failure(code, subcode=None):
    error = {"message": "…", "type": "OAuthException", "code": code}
    return {"error": error | ({"error_subcode": subcode} if subcode else {})}, 400


def signed_request(user_id, secret=SECRET):
    def encode(content):
        return base64.urlsafe_b64encode(content).rstrip(b"=")

    payload = encode(json.dumps({"user_id": user_id, "algorithm": "HMAC-SHA256"}).encode())
    return (encode(hmac.digest(secret.encode(), payload, "sha256")) + b"." + payload).decode()


class FakeFacebook:
    def __init__(self):
        self.app, self.origin = Flask(__name__), None
        self.today, self.cancels, self.declined = False, False, set()
        self.friends, self.app_users = [], set()
        self.content = {}
        self.codes, self.tokens, self.requests = {}, set(), []
        self.usage, self.largest_page = 10, 100
        self.interfere = lambda: None  # may return a reply in place of the usual one
        self.app.before_request(self._check)
        self.app.after_request(self._report_usage)
        for path, view, method in [
            ("/dialog/oauth", self._dialog, "GET"),
            ("/oauth/access_token", self._token, "POST"),
            ("/me", self._me, "GET"),
            ("/me/permissions", self._permissions, "GET"),
            ("/me/permissions", self._revoke, "DELETE"),
            ("/me/friends", self._friends, "GET"),
            ("/me/<listing>", self._listing, "GET"),
            ("/<int:number>/<edge>", self._edge, "GET"),
        ]:
            self.app.add_url_rule(VERSION + path, view_func=view, methods=[method])

    def post(self, likes=(), comments=(), tags=(), photo=False):
        self.content[len(self.content) + 1] = {
            "photo": photo,
            "likes": list(likes),
            "comments": list(comments),
            "tags": list(tags),
        }

    def _check(self):
        if "oauth" in request.path:
            return None
        self.requests.append(request.full_path)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in self.tokens:
            return failure(190, 458)
        proof = hmac.new(SECRET.encode(), token.encode(), "sha256").hexdigest()
        if request.args.getlist("appsecret_proof") != [proof]:
            return failure(100)
        if request.args.get("limit", 0, int) > self.largest_page:
            return failure(1)
        return self.interfere()

    def _report_usage(self, response):
        response.headers["X-App-Usage"] = json.dumps({"call_count": self.usage, "total_time": 1})
        return response

    def _dialog(self):
        assert (request.args["client_id"], request.args["response_type"]) == (APP_ID, "code")
        assert request.args["scope"] == "user_friends,user_posts,user_photos"
        assert request.args["auth_type"] == "rerequest"
        self.codes[code := secrets.token_hex()] = request.args["redirect_uri"]
        answer = {"error": "access_denied", "error_code": 200} if self.cancels else {"code": code}
        return redirect(
            f"{self.codes[code]}?{urlencode(answer | {'state': request.args['state']})}"
        )

    def _token(self):
        form = request.form
        if (self.codes.pop(form["code"], 0), form["client_secret"]) != (
            form["redirect_uri"],
            SECRET,
        ):
            return failure(100)
        self.tokens.add(token := secrets.token_hex())
        return {"access_token": token, "token_type": "bearer", "expires_in": 5000}

    def _me(self):
        return {"id": "pat", "name": "Pat Elm"}

    def _permissions(self):
        return {
            "data": [
                {"permission": name, "status": "declined" if name in self.declined else "granted"}
                for name in ("user_friends", "user_posts", "user_photos")
            ]
        }

    def _revoke(self):
        self.tokens.clear()
        return {"success": True}

    def _friends(self):
        named = [name for name in self.friends if not self.today or name in self.app_users]
        page = self._page([{"id": n, "name": n.title()} for n in named], request.path, request.args)
        return page | {"summary": {"total_count": len(self.friends)}}

    def _listing(self, listing):
        fields = request.args["fields"]
        if f"user_{listing}" in self.declined:
            return failure(200)
        if listing == "photos" and ("reactions" in fields or (self.today and "tags" in fields)):
            return failure(100)
        assert listing == "posts" or request.args["type"] == "uploaded"
        numbers = [n for n, each in self.content.items() if listing == "posts" or each["photo"]]
        page = self._page(numbers, request.path, request.args)
        return page | {"data": [self._describe(n, listing, fields) for n in page["data"]]}

    def _describe(self, number, listing, fields):
        content = self.content[number]
        described = {"id": f"{'pat_' * (listing == 'posts')}{number}"}
        described["created_time"] = "2026-03-01T12:00:00+0000"
        if content["photo"] and listing == "posts":
            described["attachments"] = {"data": [{"media_type": "photo", "target": {"id": number}}]}
        for edge, limit in re.findall(r"(\w+)(?:\.filter\(stream\))?\.limit\((\d+)\)", fields):
            described[edge] = self._edge(number, edge, {"limit": limit})
        if content["tags"] and "tags" in fields and not self.today:
            tags = [{"id": name, "type": "user"} for name in content["tags"]]
            if listing == "photos":
                described["tags"] = {"data": tags}
            elif not content["photo"]:
                described["message_tags"] = tags
        return described

    def _edge(self, number, edge, query=None):
        if number not in self.content:
            abort(make_response(failure(100)))
        people = self.content[number]["comments" if edge == "comments" else "likes"]
        if edge == "comments":
            items = [{"id": f"c{n}", "from": {"id": name}} for n, name in enumerate(people)]
            items = [] if self.today else items
        else:
            items = [{"id": name} for name in people if not self.today or name == "pat"]
        page = self._page(items, f"{VERSION}/{number}/{edge}", query or request.args)
        return page | {"summary": {"total_count": len(people)}}

    def _page(self, items, path, query):
        """Every second page is empty, and still has a link to the next."""
        size, turn = int(query["limit"]), int(query.get("after", 0))
        start = (turn + 1) // 2 * size
        data = [] if turn % 2 else items[start : start + size]
        if start + len(data) >= len(items):
            return {"data": data}
        secret = {name: request.args.get(name, "x") for name in ("access_token", "appsecret_proof")}
        onward = urlencode({**dict(query.items()), **secret, "after": turn + 1})
        return {"data": data, "paging": {"next": f"{self.origin}{path}?{onward}"}}


@pytest.fixture
def facebook(home, monkeypatch):
    server = FakeFacebook()
    with serving(server.app) as server.origin:
        settings = {"ALLOWED_SERVERS": server.origin, "FACEBOOK_URL": server.origin}
        settings |= {"FACEBOOK_APP_ID": APP_ID, "FACEBOOK_APP_SECRET": SECRET}
        for name, value in settings.items():
            monkeypatch.setenv(f"TRUSTSURVEY_{name}", value)
        yield server
