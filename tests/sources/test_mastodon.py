import itertools
import random
from collections import Counter

import pytest
from flask import Flask, jsonify, request

from tests.support.loopback import serving
from trustsurvey.errors import InputError
from trustsurvey.sources.guarded_http import ServerGuard
from trustsurvey.sources.mastodon.api import Profile
from trustsurvey.sources.mastodon.oauth import App
from trustsurvey.sources.mastodon.reading import MastodonReading
from trustsurvey.sources.mastodon.tally import Tally
from trustsurvey.sources.reading import RateLimitError


def new_reading(mastodon, **options):
    app = App(server=mastodon.origin, redirect_uri="unused", client_id="a", client_secret="b")
    tally = Tally(server=mastodon.origin, owner=Profile(**mastodon.account("pat")))
    return MastodonReading(app=app, token=mastodon.grant(), tally=tally, **options)


def read(mastodon, **options):
    reading = new_reading(mastodon, **options)
    reading.read(ServerGuard([mastodon.origin]), seconds=60)
    assert reading.finished
    return reading.record()


def counts_of(record):
    found = Counter()
    for count in record.counts:
        found[record.friends[count.friend].name.lower(), count.kind] += count.amount
    return dict(found)


def fill(mastodon, *, follows, posts, likes, replies, lost=0.0):
    """Random activity; returns the counts that it should give."""
    roll, expected = random.Random(1), Counter()
    mastodon.follows = [f"friend{number}" for number in range(follows)]
    people = [*mastodon.follows, "stranger"]
    own = []
    for _ in range(posts):
        image, tagged = roll.random() < 0.3, roll.sample(people, roll.choice([0, 0, 1]))
        own.append((mastodon.post(image=image, mentions=tagged), "photo" if image else "post"))
        expected.update((name, f"{own[-1][1]}_tags") for name in tagged)
    for (status, subject), name in roll.sample(
        list(itertools.product(own[: posts * 2 // 5], people)), likes
    ):
        mastodon.like(name, status, notify=roll.random() >= lost)
        expected[name, f"{subject}_likes"] += 1
    for _ in range(replies):
        (status, subject), name = roll.choice(own[: posts // 5]), roll.choice(people)
        mastodon.post(name, to=status, notify=roll.random() >= lost)
        expected[name, f"{subject}_comments"] += 1
    return {key: count for key, count in expected.items() if key[0] != "stranger"}


def test_a_real_sized_account_gives_exact_counts_in_at_most_100_requests(mastodon):
    expected = fill(mastodon, follows=300, posts=1000, likes=2400, replies=620, lost=0.005)
    assert len(mastodon.notifications) >= 3000
    assert counts_of(read(mastodon)) == expected
    assert len(mastodon.requests) <= 100


@pytest.mark.parametrize("quirk", ["always next", "unpaged", "refuses large limit"])
def test_other_servers_paging_gives_the_same_counts(mastodon, quirk):
    expected = fill(mastodon, follows=90, posts=90, likes=200, replies=40, lost=0.1)
    mastodon.quirks.add(quirk)
    assert counts_of(read(mastodon)) == expected


def test_five_favourites_but_two_notifications_count_as_five(mastodon):
    mastodon.follows = ["a", "b", "c", "d", "e"]
    status = mastodon.post()
    for name in mastodon.follows:
        mastodon.like(name, status, notify=name in "ab")
    assert counts_of(read(mastodon)) == {(name, "post_likes"): 1 for name in "abcde"}


def test_only_what_a_friend_did_on_her_own_open_posts_counts(mastodon):
    mastodon.follows = ["ann", "bob@other.example"]
    photo = mastodon.post(image=True, mentions=["bob@other.example"])
    reply = mastodon.post("ann", to=photo)
    mastodon.post("bob@other.example", to=reply, mentions=["pat"])
    answer = mastodon.post(to=reply)
    mastodon.post(to=photo)
    mastodon.post("ann", to=photo, visibility="private")
    mastodon.post("ann", to=photo, visibility="direct")
    mastodon.like("ann", mastodon.post(mentions=["ann"], visibility="direct"))
    for name in ("ann", "pat", "stranger"):
        mastodon.like(name, answer)
    record = read(mastodon)
    assert counts_of(record) == {
        ("ann", "photo_comments"): 2,
        ("ann", "post_likes"): 1,
        ("bob", "photo_tags"): 1,
    }
    assert record.unmatched == 1
    assert {count.month for count in record.counts} == {"2026-03"}
    assert "stranger" not in repr(record)
    assert len(mastodon.requests) == 3


@pytest.mark.parametrize("quirks", [set(), {"one relationship"}])
def test_with_mutuals_only_her_friends_are_those_who_follow_back(mastodon, quirks):
    mastodon.follows, mastodon.quirks = [f"f{number}" for number in range(50)], quirks
    mastodon.followers = {"f3", "f49", "stranger"}
    assert {friend.name for friend in read(mastodon, mutuals_only=True).friends} == {"F3", "F49"}


@pytest.mark.parametrize("limit", ["all", "paged"])
def test_after_each_rate_limit_it_goes_on_from_its_stored_state(mastodon, limit):
    expected = fill(mastodon, follows=200, posts=200, likes=400, replies=50, lost=0.05)
    mastodon.limits[limit] = 3
    reading, refusals = new_reading(mastodon), 0
    while not reading.finished:
        try:
            reading.read(ServerGuard([mastodon.origin]), seconds=60)
        except RateLimitError as error:
            assert error.until == mastodon.reset_at
            mastodon.used[limit], refusals = 0, refusals + 1
            reading = MastodonReading.model_validate_json(reading.model_dump_json())
    assert counts_of(reading.record()) == expected
    assert refusals > 2
    assert len(mastodon.requests) == reading.requests + refusals


def test_a_post_deleted_during_the_import_is_left_out(mastodon):
    mastodon.follows = ["ann"]
    mastodon.like("ann", mastodon.post(), notify=False)
    mastodon.interfere = lambda: ({}, 404) if "favourited_by" in request.path else None
    assert counts_of(read(mastodon)) == {}


def test_a_paging_link_to_another_server_is_not_followed(mastodon):
    other, calls = Flask(__name__), []
    other.before_request(lambda: calls.append(request.path))
    with serving(other) as elsewhere:
        link = {"Link": f'<{elsewhere}/more>; rel="next"'}
        mastodon.interfere = lambda: (jsonify([mastodon.account("ann")]), link)
        with pytest.raises(InputError, match="another server"):
            new_reading(mastodon).read(ServerGuard([mastodon.origin, elsewhere]), seconds=60)
    assert calls == []


def test_endless_paging_is_refused(mastodon):
    def endless():
        number = len(mastodon.requests)
        return [mastodon.account(f"f{number}")], {
            "Link": f'<{request.path}?p={number}>; rel="next"'
        }

    mastodon.interfere = endless
    with pytest.raises(InputError, match="more pages than we can read"):
        read(mastodon)


@pytest.mark.parametrize(
    "body", ["<html>", "[" * 100_000, '{"error": 1}', '[{"id": 1}]'], ids=range(4)
)
def test_a_reply_that_is_not_mastodons_is_refused(mastodon, body):
    mastodon.interfere = lambda: body
    with pytest.raises(InputError, match="as a Mastodon server does"):
        read(mastodon)


def test_a_server_cannot_claim_an_address_on_another_host():
    def address(url):
        owner = Profile(id="1", acct="ann", url=url)
        return Tally(server="https://one.example", owner=owner).record().owner.address

    assert address("https://One.example/@Ann") == "https://one.example/@ann"
    assert address("https://two.example/@ann") == "https://one.example#1"
    assert address("https://one.example.two.example/@ann") == "https://one.example#1"
