"""cassandra://host[,host][:port]/keyspace/table[?dc=...&consistency=...&columns=a,b]"""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from yearone.support.errors import SettingsError

USER_VARIABLE, PASSWORD_VARIABLE = "YEARONE_CASSANDRA_USER", "YEARONE_CASSANDRA_PASSWORD"


def is_cassandra(place: str) -> bool:
    return place.startswith("cassandra:")


@dataclass(frozen=True)
class Address:
    hosts: tuple[str, ...]
    port: int
    keyspace: str
    table: str
    dc: str = ""
    consistency: str = "LOCAL_QUORUM"
    columns: str = ""

    @classmethod
    def parse(cls, url: str) -> Self:
        parts = urlsplit(url)
        if "@" in parts.netloc:
            raise SettingsError(
                f"Put Cassandra's login in {USER_VARIABLE} and {PASSWORD_VARIABLE}, not in its URL."
            )
        found = re.fullmatch(r"([\w.,-]+)(?::(\d{1,5}))?/(\w+)/(\w+)", parts.netloc + parts.path)
        options = dict(parse_qsl(parts.query))
        if not found or set(options) - {"dc", "consistency", "columns"}:
            raise SettingsError(f"Write {url} as {__doc__}")
        return cls(tuple(found[1].split(",")), int(found[2] or 9042), found[3], found[4], **options)
