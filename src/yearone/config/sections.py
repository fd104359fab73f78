"""Tables of hand-written files, and saying what is wrong with one."""

import difflib
import json
import re
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


def require_known(keys: Any, known: Any, noun: str) -> None:
    for key in keys:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), list(known), n=1, cutoff=0.5)
            hint = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(known)}"
            raise ValueError(f"unknown {noun} {key!r}; {hint}")


class Section(BaseModel):
    """A table of a hand-written file, where a misspelt key must never pass unnoticed."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            require_known(given, cls.model_fields, "key")
        return given


def describe(error: ValidationError) -> str:
    """Pydantic's findings as `key: fault` phrases."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".replace("Value error, ", "").lstrip(
            ": "
        )
        for fault in error.errors()
    )


def as_toml(value: object) -> str:
    """A value as it would be typed. It stays on one line, and says nothing to a terminal."""
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_toml(key) for key in value)
        pairs = (f"{key} = {as_toml(v)}" for key, v in zip(keys, value.values(), strict=True))
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    written = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in written)
