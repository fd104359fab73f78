"""Libraries load much that is never used here, and loading is most of a small run."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


@contextmanager
def hiding(*modules: str) -> Iterator[None]:
    """What is imported meanwhile takes these to be absent, unless they are loaded already."""

    class Refusing:
        def find_spec(self, name: str, path: object, target: object = None) -> None:
            if name in modules:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    sys.meta_path.insert(0, finder := Refusing())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


@contextmanager
def postponing(*modules: str) -> Iterator[None]:
    """What is imported meanwhile has these, but they load only if they are used afterwards."""
    stand_ins = {name: _Postponed(name) for name in modules}
    for name, stand_in in stand_ins.items():
        sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]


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
