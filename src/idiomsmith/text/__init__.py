"""Sentences, tokens, inflection and edits."""
