"""Readers for the public corpora."""
