"""The one reader of users' tables: text cells under tidy column names, with line numbers."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from trustsurvey.errors import InputError
from trustsurvey.sources.table_text import read_sheets

MAX_COLUMNS = 200
MAX_TITLE_LINES = 50
SEPARATORS = ",;\t|"
LINE = "#line"
# How R and pandas write a number that is missing.
_MISSING = ["NA", "NaN", "nan", "N/A", "n/a"]
NAME_PATTERN = r"[^\W\d_][^=,{}]{0,63}"


@dataclass(frozen=True)
class Table:
    """`rows` has a text column for each of `columns`, null where empty, and LINE."""

    path: Path
    columns: list[str]
    rows: pl.DataFrame
    separator: str
    header_line: int

    def bounded_numbers(self, column: str, limit: float, spelled: str, if_empty: str) -> pl.Series:
        """A number in every row, within ±`limit`. `spelled` and `if_empty` go into the errors."""
        values = self.numbers(column)
        self.refuse(values.is_null(), f"the {column} is empty. {if_empty}")
        self.refuse(
            values.abs() > limit,
            f"the {column} is {{cell}}, beyond the limit of {spelled}.",
            cell=pl.col(column),
        )
        return values

    def header_error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.header_line}: {cause}")

    def refuse(
        self, wrong: pl.Expr | pl.Series, cause: str, **details: pl.Expr | pl.Series
    ) -> None:
        """Raise for the first row that is `wrong`. `cause` is formatted with `details` of it."""
        found = self.rows.select(LINE, **details, _wrong=wrong).filter("_wrong")
        if len(found):
            row: dict[str, Any] = found.row(0, named=True)
            raise InputError(f"{self.path}, line {row[LINE]}: {cause.format(**row)}")

    def require(self, column: str) -> None:
        self.refuse(pl.col(column).is_null(), f"the {column} is empty.")

    def numbers(self, column: str) -> pl.Series:
        """A column as finite numbers, with a decimal point or comma. Empty cells stay null."""
        cells = self.rows[column].replace(_MISSING, None)
        about: dict[str, Any] = {"column": pl.lit(column), "cell": cells}
        numbers = cells.cast(pl.Int64, strict=False).cast(pl.Float64)
        if numbers.null_count() == cells.null_count():
            return numbers
        numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        self.refuse(
            cells.is_not_null() & ~numbers.is_finite().fill_null(False),
            "{column} is {cell!r}, which is not a plain number.",
            **about,
        )
        # 1,234 and 1.234 are each a whole number somewhere. A mark is surely decimal if the column
        # has it where a thousands mark could not be, and a point is if commas separate the cells.
        could_be_grouped = cells.str.contains(r"^[1-9]\d{0,2}[.,]\d{3}$")
        for mark in "," if self.separator == "," else ".,":
            marked = cells.str.contains(mark, literal=True)
            if not (marked & ~could_be_grouped).any():
                self.refuse(
                    marked,
                    "{column} is {cell!r}, which could be a whole number or a fraction. "
                    "Save the file without thousands separators, or add a decimal place.",
                    **about,
                )
        return numbers


class _Layout(NamedTuple):
    header_line: int  # 0 if there is no header
    separator: str
    names: list[str]
    body: str


class _NoHeaderError(InputError):
    pass


def tidy_name(name: str) -> str:
    """A column's or kind's name, whatever its case and spacing.

    >>> tidy_name(" Post Likes ")
    'post_likes'
    """
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", name).strip().rstrip(".:").lower())


def read_table(
    path: Path,
    required: Sequence[str],
    sheet: str = "",
    unnamed: Sequence[str] = (),
    *,
    ids_suffice: bool = False,
) -> Table:
    """Read a table whose header is the first line with all of `required`.

    Of a workbook's sheets, it is the one called `sheet`, or else the only one with such a header.
    With `unnamed`, the file may be an edge list with no header, whose columns get these names.
    It needs a number after its two ids, which shows that it has no header, unless `ids_suffice`.
    """
    fewest = max(len(required), 2 if ids_suffice else min(3, len(unnamed)))
    header_line, separator, names, body = _choose_sheet(path, required, sheet, unnamed, fewest)
    # One more column than the header's shows rows that have too many cells.
    names = [*names, ""]
    cells = _split_cells(path, body, separator, len(names), header_line)
    line: pl.Expr = pl.int_range(pl.len()) + header_line + 1
    if '"' in body:
        breaks_in_cells = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks_in_cells.cum_sum() - breaks_in_cells
    rows = (
        cells.with_columns(pl.all().str.strip_chars().replace("", None), line.alias(LINE))
        .filter(~pl.all_horizontal(pl.exclude(LINE).is_null()))
        .rename({str(place): name for place, name in enumerate(names) if name})
    )
    table = Table(path, [name for name in names if name], rows, separator, header_line)
    # pandas and R write row numbers under an empty first heading.
    for place in range(1, len(names)):
        if not names[place]:
            table.refuse(
                pl.col(str(place)).is_not_null(),
                f"cell {place + 1}, {{cell!r}}, has no heading above it.",
                cell=pl.col(str(place)),
            )
    if rows.is_empty():
        raise InputError(f"{path}: there are no rows below the header on line {header_line}.")
    return table


def _choose_sheet(
    path: Path, required: Sequence[str], sheet: str, unnamed: Sequence[str], fewest: int
) -> _Layout:
    sheets = read_sheets(path)
    fitting, refusal = {}, InputError(f"{path}: there is no sheet.")
    for name in [name for name in sheets if tidy_name(name) == sheet] or [*sheets][::-1]:
        try:
            fitting[name] = _find_header(path, sheets[name], required)
        except _NoHeaderError as error:
            refusal = error
    if len(fitting) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, sorted(fitting)))} each hold such a table. "
            f"Call the one to read {sheet!r}."
        )
    if fitting:
        return fitting.popitem()[1]
    text = next(iter(sheets.values()), "")
    if unnamed and (edges := _edge_list(text, required, unnamed, fewest)):
        return edges
    raise refusal


def _edge_list(
    text: str, required: Sequence[str], names: Sequence[str], fewest: int
) -> _Layout | None:
    """Two ids and then a number, perhaps split by spaces, with # or % before comments."""
    text = re.sub(r"(?m)^[ \t]*[#%].*", "", text)
    first = text[:1_000_000].lstrip().partition("\n")[0].strip()
    separator = next((mark for mark in "\t;|" if mark in first), ",")
    if separator not in first or re.search(r"\w +[\w-].*,", first):
        separator, first = "\t", re.sub(r"[ \t]+", "\t", first)
        text = re.sub(r"[ \t]+", "\t", re.sub(r"(?m)^[ \t]+", "", text))
    cells = [tidy_name(cell) for cell in first.rstrip(separator).split(separator)]
    if set(required) <= set(cells):
        above = len(text) - len(text.lstrip())
        body = text[above:].partition("\n")[2]
        return _Layout(text.count("\n", 0, above) + 1, separator, cells, body)
    has_numbers = all(re.fullmatch(r'"?[_+]?[\d.,]+(e[_+]?\d+)?"?', cell) for cell in cells[2:3])
    if has_numbers and fewest <= len(cells) <= len(names):
        return _Layout(0, separator, list(names[: len(cells)]), text)
    return None


def _find_header(path: Path, text: str, required: Sequence[str]) -> _Layout:
    start, closest = 0, set[str]()
    for number, line in enumerate(text[:1_000_000].split("\n")[:MAX_TITLE_LINES], start=1):
        start += len(line) + 1
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            names = [tidy_name(cell) for cell in cells]
            closest = max(closest, set(required) & set(names), key=len)
            if len(closest) == len(required):
                _check_names(f"{path}, line {number}", names)
                return _Layout(number, separator, names, text[start:])
    missing = [name for name in required if name not in closest]
    raise _NoHeaderError(
        f"{path}, line 1: there is no column {missing[0]!r}. "
        f"The header must name {', '.join(required)}."
    )


def _check_names(place: str, names: list[str]) -> None:
    named = [name for name in names if name]
    if len(named) > MAX_COLUMNS:
        raise InputError(f"{place}: there are more than {MAX_COLUMNS} columns.")
    for name in named:
        if named.count(name) > 1:
            raise InputError(f"{place}: two columns are called {name!r}.")
        if not re.fullmatch(NAME_PATTERN, name):
            raise InputError(
                f"{place}: the column name {name!r} must start with a letter, "
                "have at most 64 characters, and hold none of = , { }."
            )


def _split_cells(
    path: Path, body: str, separator: str, width: int, header_line: int
) -> pl.DataFrame:
    try:
        return pl.read_csv(
            # A first line of full width tells polars how many columns there are.
            (separator * (width - 1) + "\n" + body).encode(),
            has_header=False,
            separator=separator,
            schema={str(place): pl.String for place in range(width)},
            truncate_ragged_lines=True,
        ).slice(1)
    except pl.exceptions.PolarsError:
        cell = f'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
        well_quoted = re.compile(f"{cell}(?:[{separator}]{cell})*")
        lines = enumerate(body.split("\n"), start=header_line + 1)
        line = next((n for n, text in lines if not well_quoted.fullmatch(text)), header_line)
        raise InputError(
            f"{path}, line {line}: a quotation mark is out of place. "
            "Put the whole cell in quotation marks, and double those inside it."
        ) from None
