"""A table file's content as text, whether it is plain, gzipped or a workbook."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from trustsurvey.errors import InputError

MAX_BYTES = 1_000_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A sheet is read as one block, so a stray cell beyond column ZZ could take gigabytes.
_TOO_WIDE = re.compile(rb'<dimension ref="\w+:([A-Z]{3}\d{5,})"')
START_BYTES = 100_000
# zipfile raises ValueError for a bad offset, and RuntimeError for a password or an unknown packing.
_DAMAGE = OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, CalamineError


def read_sheets(path: Path, *, only_start: bool = False) -> dict[str, str]:
    """Each sheet's name and its text, with plain line ends. A text file is one unnamed sheet."""
    try:
        packed = path.suffix.lower() == ".gz"
        is_workbook = Path(path.stem if packed else path).suffix.lower() in WORKBOOKS
        with gzip.open(path) if packed else path.open("rb") as file:
            content = file.read(START_BYTES if only_start and not is_workbook else MAX_BYTES + 1)
        _check_size(path, len(content))
        if is_workbook:
            return _workbook_sheets(path, content)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f'{path}: this is not a text file. Save it as "CSV UTF-8" or as .xlsx.')
    return {"": text.replace("\r\n", "\n").replace("\r", "\n")}


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path}: the table is larger than the limit of {MAX_BYTES:,} bytes.")


def _workbook_sheets(path: Path, content: bytes) -> dict[str, str]:
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            _check_size(path, sum(part.file_size for part in parts.infolist()))
            for name in parts.namelist():
                with parts.open(name) as part:
                    if far := _TOO_WIDE.search(part.read(4096)):
                        raise InputError(
                            f"{path}: a sheet reaches to cell {far[1].decode()}. "
                            "Delete the rows and columns beyond the table."
                        )
    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(map(_as_typed, row) for row in rows)
            sheets[name] = text.getvalue()
    return sheets


def _as_typed(cell: object) -> object:
    """A workbook stores the id 7 as 7.0. A line break in a cell would shift the row numbers."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell
