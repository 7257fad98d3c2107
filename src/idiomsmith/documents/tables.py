"""The public path of the reader of tables, which lives in `idiomsmith.tables`."""

from idiomsmith.tables.rows import Row, read_rows

__all__ = ["Row", "read_rows"]
