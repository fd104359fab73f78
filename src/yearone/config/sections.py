"""Tables of hand-written files, and saying what is wrong with one."""

import difflib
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
