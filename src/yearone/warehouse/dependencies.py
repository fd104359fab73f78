"""What a query reads, from DuckDB's own parse of it."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import duckdb

from yearone.support import database


@cache
def tables_read(query: str) -> list[str]:
    """By its SELECT statements. One that is named with its database has that in front."""
    with database.single_threaded().cursor() as db:
        texts = [statement.query for statement in db.extract_statements(query)]
        parse = "SELECT json_serialize_sql(unnest(?::VARCHAR[]), skip_empty := true)"
        trees = [json.loads(tree) for (tree,) in db.execute(parse, [texts]).fetchall()]
    return sorted(set(_tables_in(trees, frozenset())))


@cache
def variables_read(query: str) -> list[str | None]:
    """None stands for one whose name is not spelled out."""
    tokens = {start for start, _ in duckdb.tokenize(query)}  # A comment has none.
    calls = re.finditer(rb"(?i)\bgetvariable\s*\(\s*(?:'([^']*)'\s*\))?", query.encode())
    return [
        call[1].decode().lower() if call[1] else None for call in calls if call.start() in tokens
    ]


def _tables_in(node: Any, local: frozenset[str]) -> Iterator[str]:
    """`local` has the names that a WITH has defined at this point, which are no tables."""
    if isinstance(node, list):
        for item in node:
            yield from _tables_in(item, local)
    elif isinstance(node, dict):
        for clause in node.get("cte_map", {}).get("map", []):
            yield from _tables_in(clause["value"], local)
            local |= {clause["key"].lower()}
        if node.get("type") == "BASE_TABLE":
            yield from {".".join(node["qualified_name"]["path"]).lower()} - local
        yield from _tables_in([value for key, value in node.items() if key != "cte_map"], local)
