"""Libraries load much that is never used here, and loading is most of a small run."""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


def hiding(*modules: str) -> AbstractContextManager[None]:
    """What is imported meanwhile takes these to be absent."""
    return _standing_in(dict.fromkeys(modules))


def postponing(*modules: str) -> AbstractContextManager[None]:
    """What is imported meanwhile has these, but they load only if they are used afterwards."""
    return _standing_in({name: _Postponed(name) for name in modules})


@contextmanager
def importing_ahead(module: str) -> Iterator[None]:
    """Load a slow module while other work goes on."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, module)
        yield


class _Postponed(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


@contextmanager
def _standing_in(stand_ins: Mapping[str, Any]) -> Iterator[None]:
    for name, stand_in in stand_ins.items():
        sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name, ...) is stand_in:
                del sys.modules[name]
