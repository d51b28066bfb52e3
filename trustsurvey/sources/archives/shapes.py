"""Picking values out of records in which any key can be missing, or of another type."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from trustsurvey.sources.archives.members import Record

MAX_TEXT_LENGTH = 10_000
NAME_LABELS = ("name", "naam", "nombre")
USERNAME_LABELS = ("username", "benutzername", "gebruikersnaam", "nombre de usuario")
_OWNER_BLOCKS = ("owner", "eigentümer", "eigenaar", "propietario")
_AUTHOR_BLOCKS = ("author", "autor", "auteur")
_GROUP_BLOCKS = ("group", "gruppe", "groep", "grupo")
_WRITING_LABELS = ("comment", "kommentar", "opmerking", "comentario", "message", "caption")


class Labelled(NamedTuple):
    block: str
    label: str
    value: str


def under(value: Any, *keys: str) -> list[Any]:
    """All values along this path of keys, through any lists on the way.

    >>> under({"data": [{"a": {"b": 1}}, {"a": 2}, {"a": {"b": [3]}}]}, "data", "a", "b")
    [1, 3]
    """
    found = [value]
    for key in keys:
        inner = [each[key] for each in found if type(each) is dict and key in each]
        found = [item for each in inner for item in (each if type(each) is list else [each])]
    return found


def texts(value: Any, *keys: str) -> list[str]:
    return [each[:MAX_TEXT_LENGTH].strip() for each in under(value, *keys) if type(each) is str]


def time_of(record: Record) -> int | None:
    """In Unix seconds, from wherever this shape keeps it."""
    time = record.get("timestamp") or record.get("creation_timestamp")
    if not time:
        mapped = [each for data in under(record, "string_map_data") for each in _values(data)]
        inner = [*mapped, *under(record, "string_list_data"), *under(record, "media")]
        times = [
            *under({"in": inner}, "in", "timestamp"),
            *under(record, "media", "creation_timestamp"),
        ]
        time = next(filter(None, [*times, *under(record, "label_values", "timestamp_value")]), None)
    return int(time) if isinstance(time, int | float) and 0 < time < 1e10 else None


def labelled(record: Record) -> list[Labelled]:
    """The values of `label_values` and `string_map_data`, whose labels follow her language."""
    found = list(_flatten(record.get("label_values"), ""))
    if isinstance(mapped := record.get("string_map_data"), dict):
        found += [Labelled("", key, "".join(texts(mapped[key], "value"))) for key in mapped]
    return found


def owner_among(values: list[Labelled], labels: Collection[str], friends: Collection[str]) -> str:
    """Whose content it was, or empty. Under unknown labels, it is the one friend named."""
    named = [each for each in values if each.label in labels]
    for blocks in (_OWNER_BLOCKS, _AUTHOR_BLOCKS, ("",)):
        for each in named:
            if each.block in blocks:
                return each.value
    candidates = {
        each.value
        for each in values
        if each.value in friends
        and each.block not in _GROUP_BLOCKS
        and each.label not in _WRITING_LABELS
    }
    return candidates.pop() if len(candidates) == 1 else ""


def _flatten(items: Any, block: str) -> Iterator[Labelled]:
    for item in items if type(items) is list else ():
        if type(item) is dict:
            if "dict" in item:
                title = block or str(item.get("title") or item.get("label") or "").lower()
                yield from _flatten(item["dict"], title)
            elif "label" in item:
                value = item.get("value") or item.get("href")
                text = value[:MAX_TEXT_LENGTH].strip() if type(value) is str else ""
                yield Labelled(block, str(item["label"]).lower(), text)


def _values(mapping: Any) -> list[Any]:
    return list(mapping.values()) if isinstance(mapping, dict) else []
