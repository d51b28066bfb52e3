"""A route's comments for one reader. She learns their order, and nothing that others stated."""

import random
from typing import Any, NamedTuple

from sqlalchemy import select

from trustsurvey.study.blocks.attributes import FriendClass
from trustsurvey.study.models import Judgement, Rating, RouteComment
from trustsurvey.study.ratings import her_classes, mean_of, ratings_of_the_listed
from trustsurvey.study.route_comments import others_comments
from trustsurvey.study.stated_trust import signed_edges
from trustsurvey.study.survey import Survey


class Entry(NamedTuple):
    stance: str
    text: str
    author_class: FriendClass
    is_distrusted: bool  # by the reader herself


def read_feed(survey: Survey, scenario: str, route: str, *, by_trust: bool) -> list[Entry]:
    """By her trust in the authors, or else newest first."""
    session, reader = survey.session, survey.participant.id
    newest = others_comments(survey, scenario, route).order_by(RouteComment.id.desc())
    comments, edges = list(session.scalars(newest)), _edges(survey)
    if by_trust and edges:
        from trustsurvey.trust.graph import TrustGraph
        from trustsurvey.trust.ordering import order_by_trust

        random.Random(survey.participation.seed).shuffle(comments)
        graph = TrustGraph.of([(*pair, weight) for pair, weight in edges.items()])
        order = order_by_trust(graph, reader, [comment.participant_id for comment in comments])
        comments = [comments[place] for place in order]
    classes = her_classes(session, survey.participant)
    return [
        Entry(
            comment.stance,
            comment.text,
            classes.get(comment.participant_id, FriendClass.STRANGER),
            edges.get((reader, comment.participant_id), 0) < 0,
        )
        for comment in comments
    ]


def _edges(survey: Survey) -> dict[tuple[int, int], float]:
    wave_id, execute = survey.participation.wave_id, survey.session.connection().execute
    rated = execute(ratings_of_the_listed().where(Rating.wave_id == wave_id))
    judged: Any = execute(
        select(Judgement.participant_id, RouteComment.participant_id, Judgement.sign)
        .join(Judgement.comment)
        .where(Judgement.wave_id == wave_id, Judgement.sign.is_not(None))
    )
    return signed_edges(((ego, alter, mean_of(points)) for ego, alter, points in rated), judged)
