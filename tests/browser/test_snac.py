from playwright.sync_api import expect

from tests.support.browser import consent, expect_heading, finish_survey, press
from tests.support.command import read_rows
from tests.support.programs import wait_for
from tests.support.studies import OPEN
from trustsurvey.trust.weights import USUAL_KINDS


def post_activity(snac):
    """Pat follows Ann and Bob, and not Eve. Returns those two's six counts."""
    posts = [
        snac.post("pat", text) for text in ("Hello", "Lunch with @ann", "Thanks @ann and @bob")
    ]
    photos = [snac.post("pat", text, image=True) for text in ("A lake", "With @bob")]
    likes = {"ann": [*posts, photos[0]], "bob": photos, "eve": posts[:1]}
    replies = {"ann": [posts[0], photos[1], photos[1]], "bob": [posts[2]], "eve": photos[:1]}
    for user in likes:
        for status in likes[user]:
            snac.like(user, status)
        for number, status in enumerate(replies[user]):
            snac.post(user, f"@pat reply {number}", to=status)

    def delivered():
        notifications = snac.call("pat", "GET", "notifications").json()
        return sum(each["type"] in ("favourite", "mention") for each in notifications) >= 12

    wait_for(delivered)
    return [(0, 1, 1, 2, 0, 1), (3, 1, 2, 1, 2, 0)]


def test_signing_in_to_a_real_server_gives_the_counts_that_were_posted_there(
    chromium, snac, run, start, open_page, tmp_path, monkeypatch
):
    expected = post_activity(snac)
    monkeypatch.setenv("TRUSTSURVEY_ALLOWED_SERVERS", snac.origin)
    run("init", *OPEN)
    page = open_page(start("serve", "--port", 0).link())
    consent(page)
    page.get_by_label("Your Mastodon server").fill(snac.origin.removeprefix("http://"))
    press(page, "Connect with Mastodon")
    page.locator("[name=login]").fill("pat")
    page.locator("[name=passwd]").fill(snac.passwords["pat"])
    page.locator("[type=submit]").click()

    expect_heading(page, "Check what you give")
    expect(page.locator("dd")).to_have_text(
        [str(sum(pair)) for pair in zip(*expected, strict=True)]
    )
    press(page, "Give and continue")
    finish_survey(page, picks=2)

    run("export", "--out", tmp_path / "out")
    rows = read_rows(tmp_path / "out" / "interactions.csv")
    assert sorted(tuple(int(row[kind]) for kind in USUAL_KINDS) for row in rows) == expected
