"""Errors that a user can put right. Each message is one line that names the cause and the remedy."""


class IdiomsmithError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(IdiomsmithError, ValueError):
    """A text, file or option cannot be used as given."""


class LexiconError(IdiomsmithError):
    """A lexicon file is missing or breaks the schema."""


class ModelError(IdiomsmithError):
    """A model folder is damaged, or a backbone cannot be fetched."""


class TrainingError(IdiomsmithError):
    """A recipe, corpus or run folder cannot be used, or training cannot go on."""
