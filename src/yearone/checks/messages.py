"""Filling in a suite's texts from the settings and from a failing row."""

import re
import string
from collections.abc import Collection, Iterator, Mapping
from typing import Any

NOT_SHOWN = "[not shown]"


class _Formatter(string.Formatter):
    def __init__(self, hidden: Collection[str]) -> None:
        self.hidden = hidden

    def get_field(self, field_name: str, args: Any, kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        name = _root(field_name)
        if name in self.hidden or kwargs[name] is None:
            return _Word(NOT_SHOWN if name in self.hidden else "NULL"), name
        found: tuple[Any, str] = super().get_field(field_name, args, kwargs)
        return found


class _Word(str):
    """Stands in for a value, whatever format was asked of that."""

    def __format__(self, spec: str) -> str:
        return str(self)


def fill(text: str, values: Mapping[str, Any], hidden: Collection[str] = ()) -> str:
    """Like `text.format_map(values)`, but it copes with NULL, and can hide values by name."""
    return _Formatter(hidden).vformat(text, (), values)


def names_in(text: str) -> Iterator[str]:
    return (_root(field) for _, field, _, _ in string.Formatter().parse(text) if field is not None)


def _root(field: str) -> str:
    """`scale` for `scale[0]`."""
    return re.split(r"[.\[]", field)[0]
