import json
from datetime import timedelta

import pytest
import requests
from flask import request

from trustsurvey.study.models import Counts, Friend, Import, ImportState, Participant


@pytest.fixture
def visitor(site, mastodon):
    mastodon.follows = ["ann", "bob"]
    for name in ("ann", "bob", "stranger"):
        mastodon.like(name, mastodon.post())
    return site.visit(site.study()).consent()


def authorize(visitor, mastodon):
    """Returns the address that the server sends her back to."""
    visitor.press("Connect with Mastodon", server=mastodon.origin)
    return requests.get(visitor.elsewhere, allow_redirects=False, timeout=10).headers["Location"]


def connect(visitor, mastodon):
    return visitor.open(authorize(visitor, mastodon))


def test_an_import_is_staged_until_she_gives_it_and_its_token_ends_with_it(
    site, mastodon, visitor, either_database
):
    assert connect(visitor, mastodon).heading == "Counting"
    (token,) = mastodon.tokens
    assert token.encode() not in site.stored_bytes()
    site.work()
    assert "We found 2 friends" in visitor.open().text
    assert "1 more matched nobody" in visitor.text
    assert (mastodon.tokens, site.count(Friend)) == ({}, 0)

    bob = visitor.page.find(string="Bob").find_parent("label").input["value"]
    assert [label.split()[0] for label in visitor.press("Give", remove=bob).offered] == ["Ann"]
    own = json.loads(visitor.tab().open("/s/study/download").response.text)
    ((count,),) = [friend["counts"] for friend in own["friends"]]
    assert (site.all(Counts.source), count["direction"], count["month"]) == (
        ["mastodon"],
        "in",
        "2026-03",
    )
    assert (site.all(Friend.number), site.all(Import.sealed_content)) == ([0], [None])
    assert b"words of a post" not in site.stored_bytes()


def test_two_participants_who_follow_each_other_are_linked_and_share_one_registration(
    site, mastodon, visitor
):
    connect(visitor, mastodon)
    site.work()
    visitor.open().press("Give")
    mastodon.user, mastodon.follows = "ann", ["pat"]
    ann = connect(site.visit("/").consent(), mastodon)
    site.work()
    ann.open().press("Give")
    assert set(site.all(Participant.person_key)) < set(site.all(Friend.person_key))
    assert len(mastodon.apps) == 1


def test_signing_in_again_on_another_device_resumes_her_survey(site, mastodon, visitor):
    connect(visitor, mastodon)
    site.work()
    visitor.open().press("Give").press("Ann")
    later = connect(site.visit("/").consent(), mastodon)
    assert later.listed[0].startswith("Ann")
    assert (site.count(Participant), mastodon.tokens) == (1, {})


def test_a_callback_that_this_browser_did_not_ask_for_is_refused(site, mastodon, visitor):
    callback = authorize(visitor, mastodon)
    assert "did not start in this browser" in site.visit("/").consent().open(callback).text
    assert "did not start in this browser" in visitor.open(callback + "x").text
    assert (site.count(Import), mastodon.tokens) == (0, {})


def test_declining_leads_back_with_a_message(mastodon, visitor):
    mastodon.quirks.add("denies")
    assert "You did not allow access" in connect(visitor, mastodon).text


def test_a_provider_that_adds_a_scope_is_accepted(mastodon, visitor):
    mastodon.quirks.add("adds a scope")
    assert connect(visitor, mastodon).heading == "Counting"


def test_a_server_that_knows_only_plain_read_is_asked_again(mastodon, visitor):
    mastodon.quirks.add("plain read only")
    again = requests.get(connect(visitor, mastodon).elsewhere, allow_redirects=False, timeout=10)
    assert visitor.open(again.headers["Location"]).heading == "Counting"
    assert list(mastodon.tokens.values()) == [["read"]]


def test_a_registration_that_the_server_forgot_is_made_again(mastodon, visitor):
    callback = authorize(visitor, mastodon)
    mastodon.apps.clear()
    assert "try again" in visitor.open(callback).text
    assert connect(visitor, mastodon).heading == "Counting"


def test_a_private_server_is_refused_beside_the_field(site, visitor):
    site.installation.guard._resolver = lambda _host, _port: ["127.0.0.1"]
    visitor.press("Connect with Mastodon", server="intranet.test")
    assert "not a public server" in visitor.page.select_one("#server-error").text
    assert visitor.page.select_one("#server")["value"] == "intranet.test"


def test_a_rate_limited_import_waits_without_a_worker_and_goes_on(site, mastodon, visitor):
    mastodon.limits["all"] = 3
    connect(visitor, mastodon)
    site.work()
    assert abs(site.all(Import.due_at)[0] - mastodon.reset_at) < timedelta(seconds=1)
    mastodon.used["all"] = 0
    site.let_time_pass()
    site.work()
    assert "We found 2 friends" in visitor.open().text
    assert sum("following" in path for path in mastodon.requests) == 1


@pytest.mark.parametrize(("outages", "state"), [(2, ImportState.STAGED), (6, ImportState.FAILED)])
def test_server_errors_are_tried_again_but_not_for_ever(site, mastodon, visitor, outages, state):
    connect(visitor, mastodon)
    failures = iter([("", 503)] * outages)
    mastodon.interfere = lambda: next(failures, None) if "statuses" in request.path else None
    for _ in range(8):
        site.let_time_pass()
        site.work()
    assert (site.all(Import.state), mastodon.tokens) == ([state], {})


def test_a_revoked_token_fails_visibly_and_she_can_connect_again(site, mastodon, visitor):
    connect(visitor, mastodon)
    mastodon.tokens.clear()
    site.work()
    assert "no longer lets us read" in visitor.open().text
    connect(visitor, mastodon)
    site.work()
    assert visitor.open().heading == "Check what you give"


def test_erasing_during_an_import_leaves_nothing_behind(site, mastodon, visitor, either_database):
    connect(visitor, mastodon).follow("Erase my data")

    def erase_meanwhile():
        if "notifications" in request.path:
            visitor.press("Erase my data")

    mastodon.interfere = erase_meanwhile
    site.work()
    assert (site.count(Participant), site.count(Import), mastodon.tokens) == (0, 0, {})
