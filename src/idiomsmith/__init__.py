"""Find, explain, simplify and suggest English idioms and metaphors.

The six functions use the shipped models and lexicon. docs/api.md lists the public names.
"""

TYPE_CHECKING = False  # even `typing` is slow enough to import that a Ctrl-C could fall inside
if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith
    from idiomsmith.errors import IdiomsmithError, InputError, LexiconError, ModelError
    from idiomsmith.results import Alternative, Edit, Findings, Occurrence, Rewrite, Suggestion, Unanswered
    from idiomsmith.shortcuts import explain, fill, find, idiomize, metaphor, simplify

__all__ = [
    "Alternative",
    "Edit",
    "Findings",
    "Idiomsmith",
    "IdiomsmithError",
    "InputError",
    "LexiconError",
    "ModelError",
    "Occurrence",
    "Rewrite",
    "Suggestion",
    "Unanswered",
    "explain",
    "fill",
    "find",
    "idiomize",
    "metaphor",
    "simplify",
]


def __getattr__(name: str) -> object:
    """Each name is imported on demand, so that the command starts at once and `--help` loads no model library."""
    from importlib import import_module

    if name in __all__:
        for home in ("errors", "results", "shortcuts", "api"):
            if name in vars(module := import_module(f"{__name__}.{home}")):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
