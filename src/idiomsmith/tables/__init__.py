"""A corpus as lines or as rows of CSV, TSV and JSON Lines, read as a stream."""
