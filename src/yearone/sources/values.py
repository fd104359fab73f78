"""What a field's text means: identifiers, years and numbers."""

import math
import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.scanning import contains
from yearone.support import arrays
from yearone.support.errors import DataRefusedError

_YEAR = re.compile(r"([0-9]{4})(?:[-/]([0-9]{2}|[0-9]{4}))?")
_ROUNDED_ID = r"^[0-9]([.,][0-9]+)?E\+[0-9]+$"
_MONTH_AND_YEAR = re.compile(
    r"(jan|gen|ene|feb|mar|a[pb]r|ma[iy]|ju[nl]|a[ug]|se[pt]|oct|nov|d[ei][cs])"
    r"\w{0,7}\.?[-/ ](20)?[01][0-9]",
    re.IGNORECASE,
)
_YEARS_AS_DATES = {
    tuple(sorted(numbers))
    for day in (date(2000 + month - 1, month, 1) for month in range(1, 13))
    for numbers in (
        (1, day.month, day.year),
        (1, day.month, day.year % 100),
        ((day - date(1899, 12, 30)).days,),  # How a spreadsheet stores it.
    )
}
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


def upper(rows: pa.Table, field: str) -> pa.Array:
    """A column of identifiers or codes, which are compared in upper case."""
    return arrays.rewrite(arrays.column(rows, field), _upper)


def identifiers(rows: pa.Table, field: str, file: str | None) -> pa.Array:
    """Ids that a spreadsheet has rounded would merge with others, so they refuse the run."""
    ids = upper(rows, field)
    distinct = ids.dictionary if pa.types.is_dictionary(ids.type) else ids
    if contains(arrays.raw_bytes(distinct), ord("+")):
        is_rounded = np.asarray(pc.match_substring_regex(ids.cast(pa.string()), _ROUNDED_ID))
        _refuse_any(is_rounded, rows, file, f"rounded the {field} to a number like 1,2E+09")
    return ids


def years(rows: pa.Table, file: str | None) -> pa.DictionaryArray:
    """Each row's year, or null. One that a spreadsheet has turned into a date refuses the run.

    That happens only to years up to 2011-12, so to reject those rows would move cohorts.
    """
    text = arrays.column(rows, "year")
    is_date = arrays.where(text, _is_year_as_a_date)
    _refuse_any(is_date, rows, file, "turned a year like 2011-12 into a date")
    return arrays.interpret(text, parse_year, np.int16)


def years_of_dates(moments: pa.StringArray) -> pa.DictionaryArray:
    """The academic year, from October to September, of each date; null for anything else."""
    days = pc.utf8_slice_codeunits(moments, 0, len("dd/mm/yyyy")).dictionary_encode()
    return arrays.interpret(days, _academic_year, np.int16)


def _academic_year(moment: str) -> int | None:
    for form in ("%d/%m/%Y", "%Y/%m/%d", "%d/%m/%y"):
        with suppress(ValueError):
            day = datetime.strptime(re.sub("[-.]", "/", moment.partition(" ")[0]), form)
            return parse_year(str(day.year - (day.month < 10)))
    return None


@lru_cache(maxsize=1024)
def _is_year_as_a_date(text: str) -> bool:
    numbers = tuple(sorted(map(int, re.findall("[0-9]{1,5}", text)[:3])))
    is_date = numbers in _YEARS_AS_DATES or _MONTH_AND_YEAR.fullmatch(text)
    return bool(is_date) and parse_year(text) is None


def _refuse_any(damaged: arrays.Array, rows: pa.Table, file: str | None, damage: str) -> None:
    if damaged.any():
        raise DataRefusedError(
            f"{file}, line {rows['line'][int(damaged.argmax())]}: a spreadsheet has {damage}. "
            "Export the file again, with that column as text."
        )


def _upper(text: pa.StringArray) -> pa.StringArray:
    if arrays.raw_bytes(text).max(initial=0) < ord("a"):
        return text
    return pc.utf8_upper(text)


def parse_year(text: str) -> int | None:
    """2011 for 2011-12, 2011/2012 and the like; None for anything else."""
    match = _YEAR.fullmatch(text)
    if not match or not 1900 <= (year := int(match[1])) <= 2100:
        return None
    return year if str(year + 1).endswith(match[2] or "") else None


@lru_cache(maxsize=1 << 15)
def parse_number(text: str) -> float:
    """A finite number with a decimal point or comma; NaN for anything else."""
    number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return number if math.isfinite(number) else math.nan
