import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import (
    BAD_ARCHIVES,
    COMMENTS,
    FACEBOOK_COUNTS,
    INSTAGRAM_COUNTS,
    ME,
    REACTIONS,
    T,
    comment,
    counts_of,
    facebook_members,
    instagram_members,
    reaction,
    with_friends,
    with_labels,
    zipped,
)
from trustsurvey.errors import InputError
from trustsurvey.sources.archives import FORMATS
from trustsurvey.sources.archives.events import EVENT, NOBODY, POST, merge
from trustsurvey.trust.weights import USUAL_KINDS


def read(*zips, source="facebook", mutuals_only=False):
    return FORMATS[f"{source}_archive"].read(list(map(io.BytesIO, zips)), mutuals_only)


@pytest.mark.parametrize(
    "layout", [(2019,), (2022,), (2025,), (2024, "your_activity_across_facebook")], ids=str
)
def test_every_facebook_layout_gives_the_same_counts_with_chinese_names_and_emoji_whole(layout):
    record = read(zipped(facebook_members(*layout)))
    assert counts_of(record) == FACEBOOK_COUNTS
    assert set(record.available) == {(kind, "out") for kind in USUAL_KINDS}
    assert (record.owner.name, record.unmatched) == (ME, 5)
    assert {count.month for count in record.counts} == {"2023-11"}
    assert [f.hint for f in record.friends if f.has_namesake] == ["2023-11-11", "2023-11-10"]


def test_parts_in_any_order_and_a_part_chosen_twice_count_once():
    members = list(facebook_members().items())
    first, second = zipped(dict(members[::2])), zipped(dict(members[1::2]))
    assert read(second, first, second, first) == read(zipped(dict(members)))


def test_files_moved_deeper_and_keys_in_another_case_are_still_read():
    moved = {f"Export (1)/x/{path.title()}": each for path, each in facebook_members().items()}
    for path, each in moved.items():
        if not isinstance(each, bytes):
            text = json.dumps(each)
            for key in ("friends_v2", "title", "timestamp", "name"):
                text = text.replace(f'"{key}"', f'"{key.title()}"')
            moved[path] = json.loads(text)
    moved["__MACOSX/x/comments.json"] = b"\0\5\26"
    assert counts_of(read(zipped(moved))) == FACEBOOK_COUNTS


def test_an_absent_file_makes_its_kinds_not_available():
    record = read(with_friends(comments=COMMENTS, likes_and_reactions_1="[object Object]"))
    assert {kind for kind, _ in record.available} == {"post_comments", "photo_comments"}
    assert record.owner.name == ME


def test_text_that_was_never_garbled_survives_the_repair():
    written_plainly = json.dumps([comment(f"{ME} commented on Zoë Weiß\u2019s photo.")])
    assert counts_of(read(with_friends(comments=written_plainly))) == {
        ("Zoë Weiß", "photo_comments"): 1
    }


PEOPLE = ["Ann Oak", "Ann", "Jo Jones", "Al King Jr.", "Sean O'Brien", "王小明", ME]


@pytest.mark.parametrize(
    ("title", "name", "subject"),
    [
        ("{} likes Jo Jones' life event.", "Jo Jones", "post"),
        ("{} liked Sean O'Brien's album.", "Sean O'Brien", "photo"),
        ("{} liked Ann Oak's post in Photo Club.", "Ann Oak", "post"),
        ("{} replied to Ann's comment on Jo Jones's photo.", "Ann", "post"),
        ("{} liked Pat Elm's post.", ME, "post"),
        ("{} liked Ann's Diner's post.", None, None),
        ("{} liked Ann Oakley's post.", None, None),
        ("{} liked his own photo in Ann Oak.", None, None),
        ("{} liked Ann Oak's hologram.", "Ann Oak", "other"),
        ("{} gefällt Ann Oaks Beitrag.", "Ann Oak", "post"),
        ("{} hat Jo Jones' Foto kommentiert.", "Jo Jones", "photo"),
        ("{} hat Jo Jones Foto kommentiert.", "Jo Jones", "photo"),
        ("{} hat auf einen Beitrag von Ann Oak reagiert.", "Ann Oak", "post"),
        ("{} vindt het bericht van Ann Oak leuk.", "Ann Oak", "post"),
        ("{} heeft gereageerd op de foto van Al King Jr.", "Al King Jr.", "photo"),
        ("{} ha comentado la publicación de Ann Oak.", "Ann Oak", "post"),
        ("A {} le gusta la foto de Ann en Madrid.", "Ann", "photo"),
        ("{} aime la photo de Ann Oak.", "Ann Oak", "other"),
        ("{} aime la photo de Mary Ann Oak.", None, None),
        ("{} aime la photo de Ann Oakley.", None, None),
        ("{} synes godt om Ann Oaks opslag.", "Ann Oak", "other"),
        ("{}赞了王小明的照片。", "王小明", "other"),
        ("{} aime une publication.", None, None),
    ],
)
def test_a_title_gives_the_right_friend_and_never_a_guessed_kind(title, name, subject):
    record = read(with_friends(PEOPLE, likes_and_reactions_1=[reaction(title.format(ME))]))
    assert counts_of(record) == ({(name, f"{subject}_likes"): 1} if name else {})
    assert record.unmatched == (name is None)
    assert (("post_likes", "out") in record.available) == (subject != "other")


def test_the_other_reactions_file_supplies_the_kind_that_an_unknown_wording_hides():
    record = read(
        with_friends(
            likes_and_reactions_1=[reaction(f"{ME} aime la photo de Ann Oak.")],
            likes_and_reactions=with_labels(T, Nom="Ann Oak", URL="https://f.example/photo/?id=1"),
        )
    )
    assert counts_of(record) == {("Ann Oak", "photo_likes"): 1}


def test_the_few_signals_from_friends_keep_their_direction():
    photo = {"uri": "1.jpg", "comments": [{"timestamp": T, "comment": "Hi", "author": "Ann Oak"}]}
    members = {
        "album/3": {"name": "Trip", "photos": [photo]},
        "photos_and_videos_you_re_tagged_in": [with_labels(T, Name="Ann Oak")],
    }
    assert counts_of(read(with_friends(likes_and_reactions_1=REACTIONS[:1], **members))) == {
        ("Ann Oak", "post_likes"): 1,
        ("Ann Oak", "photo_comments in"): 1,
        ("Ann Oak", "photo_tags in"): 1,
    }


@pytest.mark.parametrize("newer", [False, True])
@pytest.mark.parametrize(
    "labels",
    [
        ("Comment", "Media Owner", "Time", "Username"),
        ("Kommentar", "Medieninhaber", "Zeit", "Benutzername"),
        ("Commentaire", "Propriétaire du média", "Heure", "Username"),
    ],
    ids=["en", "de", "fr"],
)
def test_every_instagram_layout_gives_the_same_counts(newer, labels):
    packed = zipped(instagram_members(newer, labels))
    record = read(packed, source="instagram")
    assert counts_of(record) == INSTAGRAM_COUNTS
    assert (record.owner.address, record.unmatched) == ("instagram:pat", 1)
    assert {count.month for count in record.counts} == {"2023-11"}
    assert not any(kind.startswith("post") for kind, _ in record.available)
    assert [f.name for f in read(packed, source="instagram", mutuals_only=True).friends] == ["ann"]


@pytest.mark.parametrize("fault", BAD_ARCHIVES)
def test_a_bad_archive_is_refused_with_its_cause(fault):
    make, cause = BAD_ARCHIVES[fault]
    with pytest.raises(InputError, match=cause):
        read(make())


KEYS = "title name data timestamp label_values dict label value tags string_map_data media comments"
JSON = st.recursive(
    st.none() | st.integers() | st.floats(-1e30, 1e30) | st.sampled_from(["Ann Oak", "ann", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
)


@given(st.lists(JSON, max_size=3), st.sampled_from(["facebook", "instagram"]))
def test_records_of_any_shape_never_crash_the_reader(records, source):
    members = facebook_members() if source == "facebook" else instagram_members()
    odd = zipped(dict.fromkeys(members, records))
    with suppress(InputError):
        record = read(zipped(members), odd, source=source)
        assert all((c.kind, c.direction) in record.available for c in record.counts)


EVENTS = st.lists(st.tuples(st.integers(1, 4), st.integers(0, 2), st.just(POST)))


@given(EVENTS, st.data())
def test_a_second_account_of_some_events_adds_none_even_if_it_names_nobody(events, data):
    repeated = [
        (event[0], NOBODY, POST) if data.draw(st.booleans()) else event
        for event in events
        if data.draw(st.booleans())
    ]
    both = np.array(events, EVENT), np.array(repeated, EVENT)
    assert sorted(merge(*both).tolist()) == sorted(merge(*both[::-1]).tolist()) == sorted(events)
