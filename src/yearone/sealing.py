"""Bytes that carry their own digest, for a cache that must notice any harm to it."""

from yearone.lake import digest_of

_DIGEST_BYTES = len(digest_of(b""))


def sealed(content: bytes) -> bytes:
    return digest_of(content).encode() + content


def unsealed(data: bytes) -> bytes:
    """Raises ValueError unless `data` is what `sealed` gave."""
    content = data[_DIGEST_BYTES:]
    if data[:_DIGEST_BYTES] != digest_of(content).encode():
        raise ValueError("The content does not match its digest")
    return content
