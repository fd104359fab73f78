"""Reading yearone.toml, and what a file that stands among the exports may not do."""

import os
import tomllib
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from yearone.config.sections import describe
from yearone.config.settings import Settings
from yearone.support.errors import SettingsError
from yearone.support.files import exists, matching

FILE_NAME = "yearone.toml"


def load_settings(exports: Path, config: Path | None = None) -> Settings:
    """Read `config`, else the exports folder's own file, else take the defaults."""
    path = config or exports / FILE_NAME
    try:
        if config is None and not exists(path):
            return Settings()
        settings = Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise SettingsError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SettingsError(f"{path} is not valid TOML in UTF-8: {error}. Correct it.") from None
    except ValidationError as error:
        raise SettingsError(f"Correct {path}: {describe(error)}") from None
    if config is None:
        _require_confined(settings, exports)
    return settings


def files_named(exports: Path, pattern: str) -> list[Path]:
    relative = os.path.relpath(exports / pattern, exports)
    return matching(exports, "*" if relative == "." else relative)


def _require_confined(settings: Settings, exports: Path) -> None:
    """Whoever can drop a file among the exports must not reach further through it."""
    remedy = "Only a settings file given with --config may do that."
    for name, source in settings.sources.items():
        if source.query:
            raise SettingsError(f"{exports / FILE_NAME} sets sources.{name}.query. {remedy}")
        for pattern in source.files:
            paths = chain([exports / pattern], files_named(exports, pattern))
            if not all(path.resolve().is_relative_to(exports.resolve()) for path in paths):
                raise SettingsError(
                    f"sources.{name}.files names {pattern!r}, which is outside the exports "
                    f"folder. {remedy}"
                )
