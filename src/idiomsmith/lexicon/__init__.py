"""Idiom entries, and finding them in text."""
