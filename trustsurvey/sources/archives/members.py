"""Finding the few JSON members that we read in an export's zip files, within limits."""

import io
import re
import shutil
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple, cast

import msgspec

from trustsurvey.errors import InputError, phrase
from trustsurvey.sources.record import FriendRecord

MAX_MEMBER_BYTES = 200_000_000
MAX_TOTAL_BYTES = 500_000_000
MAX_MEMBERS = 5000
MAX_DIRECTORY_BYTES = 30_000_000  # about 200,000 files
MAX_VALUES = 10_000_000  # in one member
MAX_RECORD_BYTES = 5_000_000
MAX_DEPTH = 30
# Real JSON packs to a twentieth or a fiftieth. Deflate's own limit is a thousandth.
MAX_RATIO = 300
NEVER_READ = r"(^|/)(__macosx|messages|threads)/"

NOT_A_ZIP = phrase("That is not a whole zip file. Its download may have broken off: get it again.")
TOO_LARGE = phrase("This archive unpacks to more than we can read.")
DAMAGED = phrase("The file %(name)s in this archive is damaged.")
TOO_DEEP = phrase("The file %(name)s in this archive is nested too deeply.")
IS_HTML = phrase(
    "This export is in HTML, which we cannot read. Request it again, and set Format to JSON."
)
NO_FRIENDS = phrase(
    "Your list of friends is not in there. Choose all parts of the export at once, and check that "
    "you requested the categories listed on this page."
)

_NO_FILE = (b"[object Object]", b"")

Record = dict[str, Any]
# Lists that lie within a record. Any other list in a file's top object holds the records.
_WITHIN_A_RECORD = frozenset(
    {"data", "attachments", "tags", "media", "label_values", "string_list_data", "media_list_data"}
)


@dataclass(frozen=True)
class Part:
    """Members of one shape. The browser sifts them by this too, and sends nothing else.

    Of their texts it keeps those under the keys or labels in `whole`, what matches in those under
    `pieces`, and those under `if_friend` that occur in the list of friends. Of numbers, only times.
    """

    title: str
    pattern: str  # the end of the lower-case path, without .json
    whole: Sequence[str] = ()
    pieces: Mapping[str, str] = field(default_factory=dict)
    if_friend: Sequence[str] = ()
    lists_friends: bool = False
    only_for_mutuals: bool = False


@dataclass(frozen=True)
class Format:
    """`parts` starts with "friends". `count` takes the archive, and `mutuals_only`."""

    source: str
    parts: Mapping[str, Part]
    count: Callable[["Archive", bool], FriendRecord]

    def read(self, files: Sequence[IO[bytes]], mutuals_only: bool = False) -> FriendRecord:
        return self.count(Archive(files, self.parts), mutuals_only)


class Member(NamedTuple):
    name: str  # in lower case, without its folders
    records: Iterator[Record]


class Archive:
    """The parts of one export. Members are found by name, since folders move from year to year."""

    def __init__(self, files: Sequence[IO[bytes]], parts: Mapping[str, Part]) -> None:
        self._found: dict[str, list[tuple[zipfile.ZipFile, zipfile.ZipInfo]]] = defaultdict(list)
        wanted = {
            name: re.compile(rf"(^|/)({p.pattern})\.(json|html)$") for name, p in parts.items()
        }
        has_html = False
        for opened in map(_open_zip, files):
            for entry in opened.infolist():
                path = entry.filename.replace("\\", "/").lower()
                if path.endswith((".json", ".html")) and not re.search(NEVER_READ, path):
                    part = next((name for name in wanted if wanted[name].search(path)), None)
                    if part and path.endswith(".json"):
                        self._found[part].append((opened, entry))
                    has_html |= path.endswith(".html")
        if "friends" not in self._found:
            raise InputError(IS_HTML if has_html and not self._found else NO_FRIENDS)
        _check_sizes([entry for found in self._found.values() for _, entry in found])

    def members(self, part: str) -> Iterator[Member]:
        for opened, entry in self._found.get(part, []):
            name = re.split(r"[/\\]", entry.filename)[-1].lower()
            # Facebook has been seen to write this in place of a file.
            if entry.file_size > 100 or _unpack(opened, entry, name).strip() not in _NO_FILE:
                yield Member(name, _records(opened, entry, name))

    def records(self, part: str) -> Iterator[Record]:
        return (record for member in self.members(part) for record in member.records)


class _SmallReads:
    """zipfile reads the whole directory at once, and makes an object of each entry."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.seek, self.tell, self.seekable = file, file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise InputError(TOO_LARGE)
        return self._file.read(size)


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(cast(IO[bytes], _SmallReads(file)))
    except InputError:
        raise
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        raise InputError(NOT_A_ZIP) from None


def _check_sizes(entries: list[zipfile.ZipInfo]) -> None:
    """zipfile never unpacks more than an entry declares, so these are safe to go by."""
    total, packed = sum(e.file_size for e in entries), sum(e.compress_size for e in entries)
    if (
        len(entries) > MAX_MEMBERS
        or total > min(MAX_TOTAL_BYTES, MAX_RECORD_BYTES + MAX_RATIO * packed)
        or any(entry.file_size > MAX_MEMBER_BYTES for entry in entries)
    ):
        raise InputError(TOO_LARGE)


def _unpack(opened: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            phrase(
                "This zip file has a password or an unusual packing. Choose the one you downloaded."
            )
        )
    content = io.BytesIO()
    try:
        with opened.open(entry) as member:
            shutil.copyfileobj(member, content)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
        raise InputError(DAMAGED, name=name[:100]) from None
    return content.getvalue().removeprefix(b"\xef\xbb\xbf")


def _records(opened: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[Record]:
    """One at a time, since a whole file's would take ten times its size in memory."""
    content = _unpack(opened, entry, name)
    if content.count(b",") > MAX_VALUES:
        raise InputError(TOO_LARGE)
    try:
        for raw in _raw_records(content):
            if len(raw) > MAX_RECORD_BYTES:
                raise InputError(TOO_LARGE)
            if isinstance(record := msgspec.json.decode(raw), dict):
                yield record
    except RecursionError:
        raise InputError(TOO_DEEP, name=name[:100]) from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise InputError(DAMAGED, name=name[:100]) from None


def _raw_records(content: bytes) -> list[msgspec.Raw]:
    """A file is a list of records, an object with such a list, or a single record."""
    top = msgspec.json.decode(content, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    if isinstance(top, list):
        return top
    for key, raw in top.items():
        if key.lower() not in _WITHIN_A_RECORD and memoryview(raw)[0] == ord("["):
            return msgspec.json.decode(raw, type=list[msgspec.Raw])
    return [msgspec.Raw(content)]
