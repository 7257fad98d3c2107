"""Find, explain, simplify and suggest English idioms and metaphors.

The six functions use the shipped models and lexicon, and take the options of the `Idiomsmith` methods of the same name.
"""

from typing import TYPE_CHECKING, Any

from idiomsmith.errors import IdiomsmithError, InputError, LexiconError, ModelError
from idiomsmith.results import Alternative, Edit, Findings, Occurrence, Rewrite, Suggestion

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith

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
    "explain",
    "fill",
    "find",
    "idiomize",
    "metaphor",
    "simplify",
]


def __getattr__(name: str) -> Any:
    """`Idiomsmith` is imported on demand, so that `--help` loads no model library."""
    if name != "Idiomsmith":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from idiomsmith.api import Idiomsmith

    return Idiomsmith


def _default() -> "Idiomsmith":
    from idiomsmith.api import default

    return default()


def find(text: str, **options: Any) -> Findings:
    """The idioms in a text that are meant figuratively."""
    return _default().find(text, **options)


def explain(text: str, **options: Any) -> Findings:
    """What a headword means, or each idiom of a sentence."""
    return _default().explain(text, **options)


def simplify(text: str, **options: Any) -> Rewrite:
    """The text with its idioms in plain words."""
    return _default().simplify(text, **options)


def idiomize(text: str, **options: Any) -> Rewrite:
    """The text with an idiom in place of a plain phrase."""
    return _default().idiomize(text, **options)


def fill(text: str, **options: Any) -> Rewrite:
    """The text with an idiom in each blank."""
    return _default().fill(text, **options)


def metaphor(text: str, **options: Any) -> Rewrite:
    """The text with a metaphorical verb in place of a literal one."""
    return _default().metaphor(text, **options)
