"""Finding the friend, and whether it was a photo, in a title like "Pat liked Ann's post."."""

import re
from collections.abc import Collection

from trustsurvey.sources.archives.events import PHOTO, POST, UNKNOWN

MAX_TITLE_LENGTH = 400
_PHOTOS = "photo|album|foto|álbum|fotoalbum"
_POSTS = (
    "post|video|link|comment|reel|status|note|event|life event"
    "|beitrag|kommentar|notiz|veranstaltung|lebensereignis"
    "|bericht|opmerking|reactie|notitie|evenement|levensgebeurtenis"
    "|publicación|vídeo|enlace|comentario|estado|nota|evento"
)
_WHAT = f"(?i:(?P<photo>{_PHOTOS})|{_POSTS})"
_ENGLISH = "(?:commented on|replied to|likes|liked|reacted to)"
_GERMAN, _GERMAN_END = (
    "(?:hat(?: auf)?|gefällt)",
    "(?: in .*?)?(?: kommentiert| geantwortet| reagiert)?(?: in .*)?",
)
_SPANISH = (
    "(?:ha comentado|comentó|ha reaccionado|reaccionó|ha respondido|respondió|le gusta|le gustó)"
)
# Only the English wordings were checked against real exports.
_WORDINGS = [
    re.compile(wording)
    for wording in (
        rf" {_ENGLISH} (?P<who>.+?)['\u2019]s? {_WHAT}(?: (?:in|on) .*|:.*)?\.?$",
        rf" {_ENGLISH} (?P<who>)(?:(?:his|her|their) own|an?) {_WHAT}(?: in .*)?\.?$",
        rf" {_GERMAN} (?:ein(?:en)?|de[nr]|das) {_WHAT} von (?P<who>.+?){_GERMAN_END}\.?$",
        rf" {_GERMAN} (?P<who>.+?)(?:['\u2019]s?|(?P<glued>s)) {_WHAT}{_GERMAN_END}\.?$",
        rf" (?:gereageerd op|geantwoord op|vindt) (?:het|de|een) {_WHAT} van (?P<who>.+?)"
        r"(?: in .*?)?(?: leuk)?\.?$",
        rf" {_SPANISH}(?: a| en)? (?:la|el|al|una?) {_WHAT} de (?P<who>.+?)(?: en .*)?\.?$",
    )
]


class Titles:
    """Reads one participant's titles.

    >>> titles = Titles("Pat Elm", {"Ann Oak", "Ann"})
    >>> titles.read("Pat Elm liked Ann Oak's photo.") == ("Ann Oak", PHOTO)
    True
    >>> titles.read("Pat Elm aime la publication de Ann Oak.") == ("Ann Oak", UNKNOWN)
    True
    """

    def __init__(self, own_name: str, friends: Collection[str]) -> None:
        self._own_name, self._friends = own_name, friends
        self._lengths: dict[str, list[int]] = {}
        for initial, length in sorted({(name[0], -len(name)) for name in friends if name}):
            self._lengths.setdefault(initial, []).append(-length)
        self._known: dict[str, tuple[str, int]] = {}

    def read(self, title: str) -> tuple[str, int]:
        """The friend's name, empty if there is none, and the subject."""
        title = title[:MAX_TITLE_LENGTH]
        if title not in self._known:
            self._known[title] = self._read(title)
        return self._known[title]

    def _read(self, title: str) -> tuple[str, int]:
        rest = title.replace(self._own_name, "|", 1) if self._own_name else title
        for wording in _WORDINGS:
            if found := wording.search(rest):
                # A final s or full stop may be the name's own.
                endings = ("", "s") if found.groupdict().get("glued") else ("", ".")
                names = [name for end in endings if (name := found["who"] + end) in self._friends]
                return names[0] if len(names) == 1 else "", PHOTO if found["photo"] else POST
        return self._longest_name(rest), UNKNOWN

    def _longest_name(self, text: str) -> str:
        names = [
            name
            for start, initial in enumerate(text)
            for length in self._lengths.get(initial, ())
            if (name := text[start : start + length]) in self._friends
            and _stands_alone(text[:start], text[start + length :])
        ]
        return max(names, key=len, default="")


def _stands_alone(before: str, after: str) -> bool:
    """Not part of a longer name. Scripts without capitals put no spaces around one."""
    last_word = before[:-1].rpartition(" ")[2] if before.endswith(" ") else ""
    if last_word[:1].isupper() or (after[:1] in " -" and after[1:2].isupper()):
        return False
    touching = before.removesuffix("-")[-1:] + after.removeprefix("s")[:1]
    return touching.lower() == touching.upper()
