"""Delimited text."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import chain

from yearone.lake.splits import Layout
from yearone.sources.forms.decoding import utf8_blocks
from yearone.sources.forms.export import Export, Text
from yearone.sources.headers import HeaderNames
from yearone.sources.layout import HEAD_BYTES, SEPARATORS, find_layout


def read(export: Export) -> Iterator[Text]:
    yield delimited_text(utf8_blocks(export), export.header_names)


def delimited_text(
    blocks: Iterator[memoryview], names: HeaderNames, separators: str = SEPARATORS
) -> Text:
    return text_under(blocks, names.file, lambda head: find_layout(head, names, separators))


def text_under(
    blocks: Iterator[memoryview], name: str, read_head: Callable[[bytes], tuple[Layout, int]]
) -> Text:
    """`read_head` gives the layout, and how many lines stand above the rows."""
    first = next(blocks, memoryview(b""))
    head = bytes(first[:HEAD_BYTES])
    layout, skipped = read_head(head)
    above = sum(map(len, head.splitlines(keepends=True)[:skipped]))
    offset = above or len(head) - len(head.removeprefix(BOM_UTF8))
    return Text(name, layout, chain([first[offset:]], blocks), skipped + 1, offset)
