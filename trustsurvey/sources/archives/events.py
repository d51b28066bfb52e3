"""Counting what an archive's members record, once each, although the members overlap."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.archives.members import Member, Record
from trustsurvey.sources.record import Account, Count, Direction, FriendRecord

MAX_FRIENDS = 20_000
UNKNOWN = "other"
SECONDS_A_DAY = 86_400


class Event(NamedTuple):
    """`friend` is None if the record matches nobody. `subject` is post, photo or UNKNOWN."""

    time: int | None
    friend: int | None
    subject: str


class Tally:
    def __init__(self, source: str, owner: Account, friends: list[Account]) -> None:
        if len(friends) > MAX_FRIENDS:
            raise InputError(phrase("We can read at most %(limit)d friends."), limit=MAX_FRIENDS)
        self._source, self._owner, self._friends = source, owner, friends
        self._available: dict[tuple[str, Direction], None] = {}
        self._counts = Counter[tuple[int, str, Direction, str | None]]()
        self._unmatched = 0

    def add(
        self, events: list[Event] | None, action: str, direction: Direction, *subjects: str
    ) -> None:
        """`subjects` become available, unless there was no file or no wording in it was known."""
        if events is None:
            return
        met = {event.subject for event in events if event.friend is not None}
        for subject in sorted(met if met == {UNKNOWN} else {*subjects, *met}, reverse=True):
            self._available[f"{subject}_{action}", direction] = None
        for when, friend, subject in events:
            if friend is None:
                self._unmatched += 1
            else:
                month = _month(when // SECONDS_A_DAY) if when else None
                self._counts[friend, f"{subject}_{action}", direction, month] += 1

    def record(self) -> FriendRecord:
        counts = [Count(*key, amount) for key, amount in self._counts.items()]
        available = list(self._available)
        return FriendRecord(
            self._source, self._owner, self._friends, available, counts, self._unmatched, False
        )


def gather(
    members: Iterable[Member], read: Callable[[Record], Iterable[Event]], *, overlap: bool = False
) -> list[Event] | None:
    """All events; None if there is no member. With `overlap`, each series repeats the others.

    A series is the members whose names differ only in their number.
    """
    by_name: dict[str, list[Event]] = {}
    for name, records in members:
        events = [event for record in records for event in read(record)]
        by_name[name] = merge(by_name.get(name, []), events)
    series: dict[str, list[Event]] = {}
    for name, events in by_name.items():
        series.setdefault(re.sub(r"\d+", "", name) if overlap else "", []).extend(events)
    merged: list[Event] = []
    for name in sorted(series, reverse=True):
        merged = merge(merged, series[name])
    return merged if by_name else None


def merge(first: list[Event], second: list[Event]) -> list[Event]:
    """Two accounts of the same events, paired by time and friend. Each fills the other's gaps.

    >>> merge([Event(1, 7, UNKNOWN), Event(2, 8, "post")], [Event(1, 7, "photo")])
    [Event(time=1, friend=7, subject='photo'), Event(time=2, friend=8, subject='post')]
    """
    if not first or not second:
        return first or second
    merged = first.copy()
    unpaired: dict[tuple[int | None, int | None], list[int]] = {}
    for place, event in enumerate(first):
        unpaired.setdefault((event.time, event.friend), []).append(place)
    left_over = []
    for event in second:
        if places := unpaired.get((event.time, event.friend)):
            if merged[place := places.pop()].subject == UNKNOWN:
                merged[place] = event
        else:
            left_over.append(event)
    with_a_friend = Counter[int | None]()
    for (when, friend), places in unpaired.items():
        if places and friend is not None:
            with_a_friend[when] += len(places)
    for event in left_over:
        if event.friend is None and with_a_friend[event.time]:
            with_a_friend[event.time] -= 1
        elif places := unpaired.get((event.time, None)):
            merged[places.pop()] = event
        else:
            merged.append(event)
    return merged


@lru_cache(maxsize=10_000)
def _month(day: int) -> str:
    return time.strftime("%Y-%m", time.gmtime(day * SECONDS_A_DAY))
