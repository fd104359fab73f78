"""CSV in which text that a spreadsheet would run gets a leading apostrophe."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

FORMULA = r"^([=@\t\r]|[+-][0-9.,]*[^0-9.,])"


def write_csv(file: IO[str], names: list[str], rows: Iterable[Iterable[Any]]) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, bool):
            return str(value).lower()
        return "'" + value if isinstance(value, str) and re.match(FORMULA, value) else value

    csv.writer(file, lineterminator="\n").writerows(map(cell, row) for row in chain([names], rows))
