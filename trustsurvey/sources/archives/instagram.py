"""Instagram's export. All of it is the participant's own doing, and all content is a photo."""

import re
from collections.abc import Iterator
from itertools import islice

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.archives.events import MAX_FRIENDS, NOBODY, PHOTO, Event, Tally, gather
from trustsurvey.sources.archives.members import NO_FRIENDS, Archive, Format, Part, Record
from trustsurvey.sources.archives.shapes import (
    USERNAME_LABELS,
    labelled,
    owner_among,
    texts,
    time_of,
)
from trustsurvey.sources.record import Account, FriendRecord

SOURCE = "instagram_archive"
_USERNAME = re.compile(r"[a-z0-9._]{1,60}")
# Not the @ of a mail address, and not the full stop after a name.
_MENTION = r"(?<![A-Za-z0-9._])@[A-Za-z0-9._]{0,59}[A-Za-z0-9_]"
_OWNER_LABELS = (*USERNAME_LABELS, "media owner", "medieninhaber", "media-eigenaar")
_ACCOUNT_KEYS = ("title", "value", "href")

PARTS = {
    "friends": Part(
        phrase("Whom you follow"), r"following(_\d+)?", whole=_ACCOUNT_KEYS, lists_friends=True
    ),
    "close_friends": Part(
        phrase("Your close friends"), "close_friends", whole=_ACCOUNT_KEYS, lists_friends=True
    ),
    "followers": Part(
        phrase("Which of them follow you"),
        r"followers(_\d+)?",
        if_friend=_ACCOUNT_KEYS,
        only_for_mutuals=True,
    ),
    "profile": Part(phrase("Your own name"), "personal_information", whole=USERNAME_LABELS),
    "likes": Part(
        phrase("Whose posts you liked, and when"),
        r"(liked_posts|liked_comments|story_likes)(_\d+)?",
        if_friend=["title", "value"],
    ),
    "comments": Part(
        phrase("Whose posts you commented on, and when"),
        r"(post|reels)_comments(_\d+)?",
        if_friend=["title", "value"],
    ),
    "posts": Part(
        phrase("Whom you tagged, and when"),
        r"(media|content)/posts(_\d+)?",
        pieces=dict.fromkeys(("title", "value"), _MENTION),
    ),
}


def count(archive: Archive, mutuals_only: bool) -> FriendRecord:
    own = [owner_among(labelled(each), USERNAME_LABELS, ()) for each in archive.records("profile")]
    own_name = next(filter(_USERNAME.fullmatch, map(str.lower, own)), "")
    # In one alphabetical list, so that nothing stored shows who is a close friend.
    names = (_accounts(archive, "friends") | _accounts(archive, "close_friends")) - {own_name}
    if mutuals_only:
        if next(archive.members("followers"), None) is None:
            raise InputError(NO_FRIENDS)
        names &= {_account_in(record) for record in archive.records("followers")}
    numbers = {name: number for number, name in enumerate(sorted(names))}

    def target(record: Record) -> list[Event]:
        name = owner_among(labelled(record), _OWNER_LABELS, numbers) or "".join(
            texts(record, "title")
        )
        return [(time_of(record), numbers.get(name.lower(), NOBODY), PHOTO)]

    def tagged(post: Record) -> Iterator[Event]:
        captions = [*texts(post, "title"), *texts(post, "media", "title")]
        captions += [value for _, _, value in labelled(post)]
        for mention in set(re.findall(_MENTION, " ".join(captions).lower())):
            yield time_of(post), numbers.get(mention[1:], NOBODY), PHOTO

    tally = Tally(SOURCE, _account(own_name), list(map(_account, numbers)))
    tally.add(gather(archive.members("likes"), target), "likes", "out", PHOTO)
    tally.add(gather(archive.members("comments"), target), "comments", "out", PHOTO)
    tally.add(gather(archive.members("posts"), tagged), "tags", "out", PHOTO)
    return tally.record()


def _accounts(archive: Archive, part: str) -> set[str]:
    return set(map(_account_in, islice(archive.records(part), 2 * MAX_FRIENDS))) - {""}


def _account_in(record: Record) -> str:
    values = labelled(record)
    links = [*texts(record, "string_list_data", "href"), *(value for _, _, value in values)]
    candidates = [
        *texts(record, "string_list_data", "value"),
        *texts(record, "title"),
        owner_among(values, USERNAME_LABELS, ()),
        *(link.rstrip("/").rpartition("/")[2] for link in links if "instagram.com/" in link),
    ]
    return next(filter(_USERNAME.fullmatch, map(str.lower, candidates)), "")


def _account(username: str) -> Account:
    return Account(f"instagram:{username}" if username else None, username)


FORMAT = Format(SOURCE, PARTS, count)
