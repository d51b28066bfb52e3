"""What happens when a participant chooses a source. Each has a card in `templates/connect`."""

from collections.abc import Callable

from flask.typing import ResponseReturnValue

from trustsurvey.study.survey import Step, Survey
from trustsurvey.web.sources import archive, facebook, mastodon, synthetic

BEGIN: dict[str, Callable[[Survey, Step, str], ResponseReturnValue]] = {
    "synthetic": synthetic.begin,
    "mastodon": mastodon.begin,
    "facebook": facebook.begin,
    "facebook_archive": archive.begin,
    "instagram_archive": archive.begin,
}
