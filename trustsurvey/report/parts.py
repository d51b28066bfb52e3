"""What a report is made of. All of it can be stored as plain data."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from trustsurvey.analysis.statistics import Comparison, mean_intervals
from trustsurvey.trust.arrays import Floats


class Estimate(Struct, tag=True):
    """A value with the ends of its interval or range."""

    value: float
    low: float
    high: float


class PValue(Struct, tag=True):
    value: float


Cell = str | int | float | Estimate | PValue | None


class Table(Struct, tag=True):
    name: str  # of its files
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    is_detail: bool = False  # folded away on a page


class Chart(Struct, tag=True):
    name: str
    title: str
    svg: str
    is_detail: bool = False


class Section(Struct):
    title: str
    text: str
    items: list[Table | Chart] = []


class Report(Struct):
    title: str
    is_synthetic: bool
    sections: list[Section]

    def items(self) -> Iterator[Table | Chart]:
        return (item for section in self.sections for item in section.items)


def shown(cell: Cell) -> str:
    """
    >>> [shown(cell) for cell in (1234, 0.5, Estimate(2, 1, 3), PValue(1e-9), None)]
    ['1,234', '0.50', '2.00 [1.00, 3.00]', '<0.001', '']
    """
    match cell:
        case Estimate(value, low, high):
            return f"{value:z,.2f} [{low:z,.2f}, {high:z,.2f}]"
        case PValue(value):
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:z,.2f}"
    return cell or ""


def estimates(values: dict[str, Floats], seed: int) -> dict[str, Estimate]:
    """The mean of each array of participants' values, with its interval."""
    intervals = mean_intervals(np.array(list(values.values()), float), seed).tolist()
    return {name: Estimate(*row) for name, row in zip(values, intervals, strict=True)}


def comparison_cells(comparison: Comparison) -> Sequence[Cell]:
    first, second, difference, p, adjusted = comparison
    return first, second, Estimate(*difference.tolist()), PValue(p), PValue(adjusted)


COMPARISON_COLUMNS = ["algorithm", "against", "difference", "p", "Holm p"]
