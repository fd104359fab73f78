"""Parquet."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from yearone.sources.forms.columns import BATCH_ROWS, Columns, tabular_text
from yearone.sources.forms.export import Export, Text


def read(export: Export) -> Iterator[Text]:
    yield tabular_text(export, _batches(export))


def _batches(export: Export) -> Iterator[Columns]:
    try:
        with pa.OSFile(str(export.path)) as source:
            file = ParquetFile(source, page_checksum_verification=True, pre_buffer=False)
            names = file.schema_arrow.names
            found = export.header_names.positions(names, "it")
            for batch in file.iter_batches(
                BATCH_ROWS, columns=[names[at] for at in found.values()]
            ):
                yield {field: batch[names[at]] for field, at in found.items()}
            export.advance(source.size())
    except OSError, pa.ArrowException:
        raise export.unreadable("it is not a whole Parquet file") from None
