"""Digests of data and of yearone's own code. They notice change and damage, not forgery."""

from collections.abc import Buffer, Iterable
from functools import cache

import xxhash

from yearone import bundled
from yearone.support.files import entries, is_folder, matching

_DIGEST_CHARACTERS = 32


def digest_of(data: Buffer) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_of_parts(parts: Iterable[Buffer]) -> str:
    """The digest that the parts would have if they were joined."""
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


@cache
def code_digest() -> str:
    """Changes with any edit or upgrade of the package or of include/, but not with their place."""
    in_a_wheel = (bundled.INCLUDE, bundled.DAGS, bundled.PLUGINS)
    own = [path for path in entries(bundled.PACKAGE) if path not in in_a_wheel]
    files = [
        f"{path.relative_to(top.parent).as_posix()} {digest_of(path.read_bytes())}\n".encode()
        for top in (*own, bundled.INCLUDE)
        for path in (top, *matching(top, "**"))
        if not ("__pycache__" in path.parts or path.name.startswith(".") or is_folder(path))
    ]
    return digest_of_parts(files)


def with_digest(content: bytes) -> bytes:
    """For a cache that must notice any damage to it."""
    return digest_of(content).encode() + content


def checked_content(data: bytes) -> bytes:
    """Undoes `with_digest`. Raises ValueError if the bytes have changed since."""
    content = data[_DIGEST_CHARACTERS:]
    if data[:_DIGEST_CHARACTERS] != digest_of(content).encode():
        raise ValueError("The content does not match its digest")
    return content
