"""Holds the public path of `read_rows`."""
