"""Short ways through the route-comments study."""

from tests.support.studies import study_text
from trustsurvey.study.blocks.attributes import ATTRIBUTES


def route_study(site, name="study"):
    return site.study(name, study_text("route-comments"))


def list_as(visitor, name):
    return visitor.press("Continue", listed="yes", display_name=name)


def rate(visitor, usual, **others):
    return visitor.press("Save", **dict.fromkeys(ATTRIBUTES, usual) | others)


def arrive(site, name, **ratings):
    """A newcomer at the first scenario, who has given each of these friends one number."""
    visitor = list_as(site.visit("/s/study/").consent(), name)
    for friend, points in ratings.items():
        rate(visitor.press(friend), points)
    return visitor.press("Continue")


def comment(visitor, text="A comment", stance="positive", route="centre"):
    return visitor.press("Continue", answer_route=route).press("Continue", stance=stance, text=text)


def shown(visitor):
    """The text and the author's class of each comment on the page."""
    return [
        (each.blockquote.text, each.select_one(".class").text)
        for each in visitor.page.select(".comment")
    ]


def judge(visitor, *signs):
    names = dict.fromkeys(radio["name"] for radio in visitor.page.select("[type=radio]"))
    return visitor.press("Continue", **dict(zip(names, signs, strict=True)))


def judge_texts(visitor, distrusted=()):
    return judge(visitor, *(-1 if text in distrusted else 1 for text, _ in shown(visitor)))
