"""Drawing two comments for a participant, and storing whether she trusts them."""

import random
from typing import cast

from sqlalchemy import func, select

from trustsurvey.study.blocks import BalanceBlock
from trustsurvey.study.blocks.attributes import FriendClass
from trustsurvey.study.blocks.balance import PAIR, Seed
from trustsurvey.study.models import Judgement, Participation, RouteComment, now
from trustsurvey.study.ratings import her_classes
from trustsurvey.study.route_comments import chosen_route, others_comments
from trustsurvey.study.survey import OutOfDateError, Step, Survey


def pair_to_judge(survey: Survey, step: Step) -> list[Judgement]:
    """Drawn once. A comment that has gone is replaced, unless she has already answered."""
    block = cast(BalanceBlock, step.block)
    if not survey.is_done(step) and len(_readable(survey, block)) < PAIR:
        survey.begin_change()
        if not survey.is_done(step):
            _draw(survey, block)
        survey.session.commit()
    return _readable(survey, block)


def judged(judgement: Judgement, block: BalanceBlock) -> RouteComment | Seed:
    return judgement.comment or block.seeds[cast(int, judgement.seed_number) - 1]


def judge(survey: Survey, step: Step, signs: dict[int, int], seen_version: int) -> None:
    """`signs` is by the judgement's id."""
    survey.begin_change()
    pair = _readable(survey, cast(BalanceBlock, step.block))
    if {each.id for each in pair} != signs.keys():
        raise OutOfDateError
    changed = [each for each in pair if each.sign != signs[each.id]]
    if changed:
        if survey.finished or seen_version != survey.version_of(step):
            raise OutOfDateError
        for each in changed:
            each.sign, each.answered_at = signs[each.id], now()
        survey.store(step, {})
    survey.commit()


def new_judgement(
    participation: Participation,
    scenario: str,
    place: int,
    drawn: RouteComment | int,
    classes: dict[int, FriendClass],
) -> Judgement:
    """`drawn` is a comment, or the number of a seed."""
    comment = None if isinstance(drawn, int) else drawn
    return Judgement(
        participant_id=participation.participant_id,
        wave_id=participation.wave_id,
        scenario=scenario,
        place=place,
        comment=comment,
        seed_number=None if comment else drawn,
        author_class=classes.get(comment.participant_id if comment else 0, FriendClass.STRANGER),
    )


def _stored(survey: Survey, block: BalanceBlock) -> list[Judgement]:
    hers = (
        select(Judgement)
        .filter_by(participant_id=survey.participant.id, scenario=block.scenario)
        .order_by(Judgement.place)
    )
    return list(survey.session.scalars(hers.execution_options(populate_existing=True)))


def _readable(survey: Survey, block: BalanceBlock) -> list[Judgement]:
    return [x for x in _stored(survey, block) if not (x.comment and x.comment.hidden_at)]


def _draw(survey: Survey, block: BalanceBlock) -> None:
    """Everyone comments once in a scenario, so two comments have two authors."""
    session, kept = survey.session, _readable(survey, block)
    for hidden in set(_stored(survey, block)) - set(kept):
        session.delete(hidden)
    places = sorted(set(range(1, PAIR + 1)) - {each.place for each in kept})
    route = chosen_route(survey, block.scenario)
    comments = session.scalars(
        others_comments(survey, block.scenario, route)
        .where(RouteComment.stance != "neutral")
        .where(RouteComment.id.not_in([each.comment_id for each in kept if each.comment_id]))
        .order_by(func.random())
        .limit(len(places))
        .with_for_update(read=True, key_share=True)
    ).all()
    seeds = [n for n in block.seeds_on(route) if all(each.seed_number != n for each in kept)]
    drawn: list[RouteComment | int] = [*comments]
    drawn += random.sample(seeds, len(places) - len(drawn))
    random.shuffle(drawn)
    classes = her_classes(session, survey.participant)
    session.add_all(
        new_judgement(survey.participation, block.scenario, place, each, classes)
        for place, each in zip(places, drawn, strict=True)
    )
