"""Readers that yield the prose of a document with its offsets, and splicing new words back into it."""
