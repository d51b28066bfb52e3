import pytest

from tests.support.archives import (
    ME,
    T,
    facebook_members,
    instagram_members,
    reaction,
    with_friends,
    with_labels,
    zipped,
)
from tests.support.command import read_rows
from tests.support.studies import record_of
from trustsurvey.study.models import Friend, Import, Participant, ShownList


def at_upload(site, network="Facebook"):
    return site.visit("/s/study/").consent().press(f"Use my {network} archive")


def test_she_comes_back_days_later_on_another_device_and_gives_her_archive(site, either_database):
    site.study()
    link = at_upload(site).page.select_one(".private-link a")["href"]
    later = site.visit(link).press("Use my Facebook archive")
    assert "the whole file travels" in later.text
    later.upload(zipped(facebook_members() | {"video.mp4": bytes(range(256)) * 4000}))
    assert "We found 6 friends of Pat Elm" in later.text
    assert "5 more matched nobody" in later.text
    assert site.count(Friend) == 0
    assert later.press("Give").finish().heading == "Thank you"
    assert site.all(Import.unmatched) == [5]
    assert b"SECRET" not in site.stored_bytes()


def test_a_friend_whom_she_removes_is_stored_nowhere(site):
    site.study()
    visitor = at_upload(site).upload(zipped(facebook_members()))
    ann, sam = (
        visitor.page.find(string=n).find_parent("label").input for n in ("Ann Oak", "Sam Fir")
    )
    visitor.press("Give", remove=[ann["value"], sam["value"]])
    assert visitor.offered == ["Sam Fir 2023-11-11", "Silent Sue", "Zoë Weiß", "王小明"]
    assert (site.counts(), site.all(Import.unmatched)) == (4, [5])
    # The remaining Sam Fir could still be either.
    assert site.all(Friend.name_key).count(None) == 1


def test_a_refused_archive_says_why_and_stores_nothing(site):
    site.study()
    visitor = at_upload(site)
    assert "Choose the zip file" in visitor.upload().text
    assert "set Format to JSON" in visitor.upload(zipped({"your_friends.html": ""})).text
    assert site.count(Import) == 0


def test_only_a_participants_archive_may_be_large(site):
    site.study()
    large = {"text": "x" * 1_200_000}
    stranger = site.app.test_client().post("/s/study/archive/facebook_archive", data=large)
    assert stranger.status_code == 413


def test_the_direction_reaches_the_export_and_is_never_pooled(site, run, tmp_path):
    site.study()
    site.visit(site.add(record_of("Kim", {"Lee": 1, "Max": 2}))).consent().finish()
    at_upload(site).upload(zipped(facebook_members())).press("Give").finish()
    assert "never pooled" in run("calibrate", code=2).stderr
    assert "1 participants" in run("calibrate", "--direction", "out", "--grid", "1:2:1").stdout
    run("export", "--out", tmp_path / "out")
    directions = [row["direction"] for row in read_rows(tmp_path / "out" / "interactions.csv")]
    assert sorted(directions) == ["in"] * 2 + ["out"] * 6


def test_a_stray_signal_from_a_friend_does_not_decide_her_lists(site):
    site.study()
    archive = with_friends(
        likes_and_reactions_1=[reaction(f"{ME} liked 王小明's post.")],
        photos_and_videos_youre_tagged_in=[with_labels(T, Name="Ann Oak")],
    )
    visitor = at_upload(site).upload(archive)
    assert "What your friends did" in visitor.text
    assert {names[0] for names in visitor.press("Give").rank_all().grade_all()} == {"王小明"}
    assert set(site.all(ShownList.direction)) == {"out"}


@pytest.mark.parametrize(
    ("network", "members"), [("Facebook", facebook_members), ("Instagram", instagram_members)]
)
def test_an_archive_in_someone_elses_name_neither_opens_nor_reveals_her_survey(
    site, network, members
):
    site.study()
    first, second = (
        at_upload(site, network).upload(zipped(members())).press("Give") for _ in range(2)
    )
    assert first.text == second.text
    assert len(set(site.all(Participant.person_key))) == 2
