"""Making the lists that a participant grades, once, and keeping them as she saw them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from trustsurvey.analysis.ranks import rank_spans
from trustsurvey.sources.record import DIRECTIONS
from trustsurvey.study.blocks import ListsBlock
from trustsurvey.study.database import lock
from trustsurvey.study.graph import FRIEND, PARTICIPANT, load_interactions, raters_within_reach
from trustsurvey.study.models import ListEntry, Participation, ShownList, Study, Wave
from trustsurvey.study.studies import weights_of
from trustsurvey.study.survey import OutOfDateError, Step, Survey
from trustsurvey.trust.algorithms import Scorer


class TopFriends(NamedTuple):
    friends: list[int]
    inferred: list[bool]
    inferred_friends: int
    direction: str


def williams_square(size: int) -> list[list[int]]:
    """Orders in which each item stands in each place, and follows each other, equally often.

    >>> williams_square(4)
    [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]]
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]
    rows = [[(item + shift) % size for item in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def list_to_grade(survey: Survey, step: Step, block: ListsBlock) -> ShownList:
    session, participation = survey.session, survey.participation
    stored = select(ShownList).filter_by(
        participant_id=participation.participant_id,
        wave_id=participation.wave_id,
        question=step.name,
    )
    if shown := session.scalar(stored):
        return shown
    # Scoring comes first, so that nobody waits for the lock meanwhile.
    tops = find_top_friends(session, survey.participant.study, [participation], block)
    survey.begin_change()
    if survey.open_step(step.name) is None:
        raise OutOfDateError
    if session.scalar(stored) is None:
        store_lists(session, participation, block, tops[participation.participant_id])
    session.commit()
    return session.scalars(stored).one()


def find_top_friends(
    session: Session, study: Study, participations: Sequence[Participation], block: ListsBlock
) -> dict[int, dict[str, TopFriends]]:
    """Each algorithm's top friends, by participant, for participants of one wave."""
    seeds = {each.participant_id: each.seed for each in participations}
    raters = raters_within_reach(session, study, seeds, block.depth)
    table = load_interactions(session, study, seeds, raters)
    weights = weights_of(participations[0].wave, table.kinds) if table.kinds else None
    tops: dict[int, dict[str, TopFriends]] = {}
    # Directions are never pooled: she gets the one in which she has more kinds, and the edges
    # that others have in it.
    kinds = pl.sum_horizontal(pl.lit(0), *(pl.col(kind).is_not_null() for kind in table.kinds))
    is_fullest = table.rows.select(kinds == kinds.max().over(PARTICIPANT)).to_series()
    for direction in DIRECTIONS:
        in_direction = table.rows["direction"] == direction
        rows, waiting = table.rows.filter(in_direction), list(seeds.keys() - tops.keys())
        chosen = rows[PARTICIPANT].is_in(waiting) & is_fullest.filter(in_direction)
        hers = chosen.arg_true().cast(pl.Int64)
        if len(hers):
            scorer = Scorer(
                table.as_arrays(rows),
                weights,
                rows=hers.to_numpy(),
                depth=block.depth,
                own_share=block.own_share,
                min_raters=block.min_raters,
            )
            tops.update(_top_friends(scorer, rows[hers], seeds, block, direction))
    return tops


def _top_friends(
    scorer: Scorer, rows: pl.DataFrame, seeds: dict[int, int], block: ListsBlock, direction: str
) -> Iterator[tuple[int, dict[str, TopFriends]]]:
    owners, friends = rows[PARTICIPANT].to_numpy(), rows[FRIEND].to_numpy()
    ranks = {name: rank_spans(scorer.scores(name), owners).first for name in block.algorithms}
    for owner in np.unique(owners).tolist():
        hers = np.flatnonzero(owners == owner)
        # One draw serves all her lists, so that they differ only where the algorithms do.
        lots = np.random.default_rng(seeds[owner]).random(friends[hers].max() + 1)[friends[hers]]
        tops = {}
        for name in block.algorithms:
            top = hers[np.lexsort((lots, ranks[name][hers]))[: block.length]]
            inferred = scorer.is_inferred(name)
            tops[name] = TopFriends(
                friends[top].tolist(), inferred[top].tolist(), int(inferred[hers].sum()), direction
            )
        yield owner, tops


def store_lists(
    session: Session, participation: Participation, block: ListsBlock, tops: dict[str, TopFriends]
) -> list[ShownList]:
    """Store her lists in the order that the wave has used least."""
    orders = williams_square(len(block.algorithms))
    order = _least_used_order(session, participation.wave, block, len(orders))
    owner, shown = participation.participant_id, []
    for position, step in enumerate(block.steps):
        algorithm = block.algorithms[orders[order][position]]
        top = tops[algorithm]
        entries = [
            ListEntry(participant_id=owner, place=place, friend_number=friend, inferred=inferred)
            for place, (friend, inferred) in enumerate(zip(top.friends, top.inferred, strict=True))
        ]
        shown.append(
            ShownList(
                participant_id=owner,
                wave_id=participation.wave_id,
                question=step,
                block=block.key,
                position=position + 1,
                list_order=order + 1,
                algorithm=algorithm,
                direction=top.direction,
                inferred_friends=top.inferred_friends,
                entries=entries,
            )
        )
    session.add_all(shown)
    return shown


def _least_used_order(session: Session, wave: Wave, block: ListsBlock, orders: int) -> int:
    lock(session, wave)
    uses = session.execute(
        select(ShownList.list_order - 1, func.count())
        .filter_by(wave_id=wave.id, question=block.steps[0])
        .group_by(ShownList.list_order)
    )
    counted = dict(uses.all())
    return min(range(orders), key=lambda order: counted.get(order, 0))
