"""The failures a user can act on. Each message names the cause and the remedy."""

import errno
import os
from collections.abc import Mapping
from types import MappingProxyType

_DISK_REMEDIES = {
    errno.ENOSPC: "Free some space, and run again.",
    errno.EDQUOT: "Free some space, and run again.",
    errno.EROFS: "Make the home writable, or give another --home.",
    errno.EACCES: "Run as a user who may read the exports and who owns the home.",
}


class YearoneError(Exception):
    """A fault outside the settings and the data, such as a job that crashed."""

    exit_status = 1


class SettingsError(YearoneError):
    """The call or the settings are wrong."""

    exit_status = 2


class DataRefusedError(YearoneError):
    """The exports cannot be trusted, so nothing is published."""

    exit_status = 3
    checks: Mapping[str, bool] = MappingProxyType({})
    """If the suites refused them: whether each check that can refuse a run was met."""


class DamagedSplitError(YearoneError):
    """The lake's copy of a split is gone, or no longer matches its digest."""

    def __init__(self, message: str, digest: str) -> None:
        super().__init__(message)
        self.digest = digest


class RunOverError(YearoneError):
    """A step was asked of a run whose files are gone. Trying again cannot help."""


def explain(error: Exception) -> Exception:
    """A fault of the disk in words that a user can act on; any other error as it is."""
    if type(error) in (DataRefusedError, SettingsError):
        return error
    # DuckDB and Arrow give the system's words, but not always its number.
    for number, remedy in _DISK_REMEDIES.items():
        if os.strerror(number) in str(error):
            return YearoneError(f"{error}\nThe current release is as it was. {remedy}")
    return YearoneError(str(error)) if isinstance(error, OSError) else error
