"""Facebook's export, in its layouts from 2018 to 2026.

Its likes and comments are the participant's own, on friends' content. Friends have only names.
"""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice

from trustsurvey.errors import phrase
from trustsurvey.sources.archives.events import (
    MAX_FRIENDS,
    NOBODY,
    PHOTO,
    POST,
    UNKNOWN,
    Event,
    Tally,
    gather,
)
from trustsurvey.sources.archives.members import Archive, Format, Part, Record
from trustsurvey.sources.archives.shapes import (
    NAME_LABELS,
    Labelled,
    field,
    labelled,
    owner_among,
    text,
    texts,
    time_of,
    under,
)
from trustsurvey.sources.archives.titles import Titles
from trustsurvey.sources.record import MAX_NAME_LENGTH, Account, FriendRecord

SOURCE = "facebook_archive"
_MENTION = r"@\[[0-9]+:[0-9]+:([^\]]{1,200})\]"
_PHOTO_URL = re.compile(r"/photo(?:\.php|s?/|\?)")
_POST_URL = re.compile(r"comment_id=|/posts/|/permalink|/story\.php|/reel/|/videos/")
_VIDEO_FILE = r"\.(?:mp4|mov|webm|m4v|3gp)$"
_URL_PIECES = {"url": f"{_PHOTO_URL.pattern}|{_POST_URL.pattern}"}

PARTS = {
    "friends": Part(
        phrase("Your friends' names"), "(your_)?friends", whole=NAME_LABELS, lists_friends=True
    ),
    "profile": Part(phrase("Your own name"), "profile_information", whole=["full_name"]),
    "reactions": Part(
        phrase("Whose posts you liked, and when"),
        r"(likes_and_reactions|posts_and_comments)(_\d+)?",
        whole=["title", "actor"],
        pieces=_URL_PIECES,
        if_friend=["value"],
    ),
    "comments": Part(
        phrase("Whose posts you commented on, and when"),
        r"comments(_\d+)?",
        whole=["title", "author"],
        pieces=_URL_PIECES,
        if_friend=["value"],
    ),
    "posts": Part(
        phrase("Whom you tagged, and when"),
        r"(your|profile)_posts(__check_ins__photos_and_videos)?(_\d+)?",
        pieces={"post": _MENTION, "uri": r"\.\w+$"},
        if_friend=["tags", "name"],
    ),
    "albums": Part(phrase("Who commented on your photos"), r"album/\d+", if_friend=["author"]),
    "tagged": Part(
        phrase("Who tagged you"),
        r"photos_and_videos_you[^/]{0,3}re_tagged_in(_\d+)?",
        if_friend=["value"],
    ),
}


def count(archive: Archive, _mutuals_only: bool) -> FriendRecord:
    friends, own_name = _friends(archive), _own_name(archive)
    people = _People(own_name, friends)
    tally = Tally(SOURCE, Account(None, own_name), friends)
    likes = gather(archive.members("reactions"), people.target, overlap=True)
    tally.add(likes, "likes", "out", POST, PHOTO)
    tally.add(gather(archive.members("comments"), people.target), "comments", "out", POST, PHOTO)
    tally.add(gather(archive.members("posts"), people.tagged), "tags", "out", POST, PHOTO)
    tally.add(gather(archive.members("albums"), people.commenters), "comments", "in", PHOTO)
    tally.add(gather(archive.members("tagged"), people.tagger), "tags", "in", PHOTO)
    return tally.record()


class _People:
    """Matches records to friends. A name that two friends share matches neither."""

    def __init__(self, own_name: str, friends: list[Account]) -> None:
        self._own_name = own_name
        self._numbers = {
            friend.name: NOBODY if friend.has_namesake else number
            for number, friend in enumerate(friends)
        }
        self._titles = Titles(own_name, self._numbers)

    def target(self, record: Record) -> list[Event]:
        name, subject = self._titles.read(text(field(record, "title")))
        if not name or subject == UNKNOWN:
            values = labelled(record)
            name = name or owner_among(values, NAME_LABELS, self._numbers)
            subject = _subject_in(values) if subject == UNKNOWN else subject
        return [(time_of(record), self._numbers.get(name, NOBODY), subject)]

    def tagged(self, post: Record) -> Iterator[Event]:
        files = texts(post, "attachments", "data", "media", "uri")
        is_photo = any(not re.search(_VIDEO_FILE, file, re.IGNORECASE) for file in files)
        mentions = re.findall(_MENTION, " ".join(texts(post, "data", "post")))
        names = [*texts(post, "tags"), *texts(post, "tags", "name"), *mentions]
        for friend in {self._numbers.get(name, NOBODY) for name in names}:
            yield time_of(post), friend, PHOTO if is_photo else POST

    def commenters(self, photo: Record) -> Iterator[Event]:
        for comment in under(photo, "comments"):
            for name in texts(comment, "author"):
                # Her own comments are not those of a friend who shares her name.
                friend = NOBODY if name == self._own_name else self._numbers.get(name, NOBODY)
                yield time_of(comment), friend, PHOTO

    def tagger(self, record: Record) -> list[Event]:
        name = owner_among(labelled(record), NAME_LABELS, self._numbers)
        return [(time_of(record), self._numbers.get(name, NOBODY), PHOTO)]


def _subject_in(values: list[Labelled]) -> int:
    """By the link. A comment on a photo is still a comment, and so a post."""
    for _, label, url in values:
        if label == "url":
            return POST if _POST_URL.search(url) else PHOTO if _PHOTO_URL.search(url) else UNKNOWN
    return UNKNOWN


def _friends(archive: Archive) -> list[Account]:
    entries = Counter[tuple[str, int]]()
    for member in archive.members("friends"):
        records = islice(member.records, MAX_FRIENDS + 1)
        entries |= Counter((name, time_of(each)) for each in records if (name := _name_in(each)))
    uses = Counter(name for name, _ in entries.elements())
    return [
        Account(None, name, _day(since) if uses[name] > 1 else "", has_namesake=uses[name] > 1)
        for name, since in entries.elements()
    ]


def _name_in(friend: Record) -> str:
    names = [*texts(friend, "name"), owner_among(labelled(friend), NAME_LABELS, ())]
    return names[0][:MAX_NAME_LENGTH]


def _day(time: int) -> str:
    """When they became friends is all that tells namesakes apart."""
    return datetime.fromtimestamp(time, UTC).date().isoformat() if time else ""


def _own_name(archive: Archive) -> str:
    """Her profile is optional, but her likes and comments name her too."""
    names = chain(
        (
            name
            for record in archive.records("profile")
            for profile in record.values()
            for name in texts(profile, "name", "full_name")
        ),
        (
            n
            for each in archive.records("comments")
            for n in texts(each, "data", "comment", "author")
        ),
        (
            n
            for each in archive.records("reactions")
            for n in texts(each, "data", "reaction", "actor")
        ),
    )
    return next(filter(None, names), "")[:MAX_NAME_LENGTH]


FORMAT = Format(SOURCE, PARTS, count)
