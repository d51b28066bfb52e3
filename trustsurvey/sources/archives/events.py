"""Counting what an archive's members record, once each, although the members overlap."""

import re
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.archives.members import Member, Record
from trustsurvey.sources.record import Account, Count, Direction, FriendRecord
from trustsurvey.trust.arrays import Ints

MAX_FRIENDS = 20_000
NOBODY, NO_TIME = -1, 0
POST, PHOTO, UNKNOWN = range(3)
_SUBJECTS = ("post", "photo", "other")

# The time in Unix seconds, the friend's number, and the subject.
Event = tuple[int, int, int]
Events = NDArray[Any]
EVENT = np.dtype([("time", np.int64), ("friend", np.int32), ("subject", np.int8)])


class Tally:
    def __init__(self, source: str, owner: Account, friends: list[Account]) -> None:
        if len(friends) > MAX_FRIENDS:
            raise InputError(phrase("We can read at most %(limit)d friends."), limit=MAX_FRIENDS)
        self._source, self._owner, self._friends = source, owner, friends
        self._available: list[tuple[str, Direction]] = []
        self._counts: list[Count] = []
        self._unmatched = 0

    def add(self, events: Events | None, action: str, direction: Direction, *subjects: int) -> None:
        """`subjects` become available, unless there was no file or no wording in it was known."""
        if events is None or (direction == "in" and not len(events)):
            # Most exports hold nothing of what her friends did, which does not make it zero.
            return
        matched = events[events["friend"] != NOBODY]
        self._unmatched += len(events) - len(matched)
        met = set(np.unique(matched["subject"]).tolist())
        for subject in sorted(met if met == {UNKNOWN} else {*subjects, *met}):
            kind = f"{_SUBJECTS[subject]}_{action}"
            self._available.append((kind, direction))
            self._count_by_month(matched[matched["subject"] == subject], kind, direction)

    def record(self) -> FriendRecord:
        return FriendRecord(
            self._source,
            self._owner,
            self._friends,
            self._available,
            self._counts,
            self._unmatched,
            owner_is_verified=False,
        )

    def _count_by_month(self, events: Events, kind: str, direction: Direction) -> None:
        months = events["time"].astype("datetime64[s]").astype("datetime64[M]")
        numbers = list(range(len(self._friends)))  # shared, since each new int takes memory
        for month in np.unique(months):
            friends, amounts = np.unique(events["friend"][months == month], return_counts=True)
            name = str(month) if month.astype(int) != NO_TIME else None
            self._counts += [
                Count(numbers[friend], kind, direction, name, amount)
                for friend, amount in zip(friends.tolist(), amounts.tolist(), strict=True)
            ]


def gather(
    members: Iterable[Member], read: Callable[[Record], Iterable[Event]], *, overlap: bool = False
) -> Events | None:
    """All events; None if there is no member. With `overlap`, each series repeats the others.

    A series is the members whose names differ only in their number.
    """
    by_name: dict[str, Events] = {}
    for name, records in members:
        events = np.fromiter(chain.from_iterable(map(read, records)), EVENT)
        by_name[name] = merge(by_name[name], events) if name in by_name else events
    series: dict[str, list[Events]] = {}
    for name in sorted(by_name, reverse=True):
        series.setdefault(re.sub(r"\d+", "", name) if overlap else "", []).append(by_name[name])
    return reduce(merge, map(np.concatenate, series.values())) if series else None


def merge(first: Events, second: Events) -> Events:
    """Two accounts of the same events, paired by time and friend. Each fills the other's gaps.

    >>> titled = np.array([(1, 7, UNKNOWN), (2, 8, POST)], EVENT)
    >>> merge(titled, np.array([(1, 7, PHOTO), (2, NOBODY, UNKNOWN)], EVENT)).tolist()
    [(1, 7, 1), (2, 8, 0)]
    """
    merged = first.copy()
    ours, theirs = np.ones(len(first), bool), np.ones(len(second), bool)  # not yet paired
    for by_friend, our_choice, their_choice in (
        (1, True, True),
        (0, first["friend"] == NOBODY, True),
        (0, True, second["friend"] == NOBODY),
    ):
        left, right = np.flatnonzero(ours & our_choice), np.flatnonzero(theirs & their_choice)
        paired = _pair_equal(_keys(first[left], by_friend), _keys(second[right], by_friend))
        left, right = left[paired[0]], right[paired[1]]
        ours[left] = theirs[right] = False
        for column, gap in (("friend", NOBODY), ("subject", UNKNOWN)):
            lacking = merged[column][left] == gap
            merged[column][left[lacking]] = second[column][right[lacking]]
    return np.concatenate([merged, second[theirs]])


def _keys(events: Events, by_friend: int) -> Ints:
    keys: Ints = events["time"] * (MAX_FRIENDS + 1) + by_friend * (events["friend"] + 1)
    return keys


def _pair_equal(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """The positions of as many pairs of equal keys as there are, each position used once."""
    left_order, right_order = np.argsort(left, kind="stable"), np.argsort(right, kind="stable")
    left, right = left[left_order], right[right_order]
    partners = left.searchsorted(right) + np.arange(len(right)) - right.searchsorted(right)
    found = partners < left.searchsorted(right, side="right")
    return left_order[partners[found]], right_order[found]
