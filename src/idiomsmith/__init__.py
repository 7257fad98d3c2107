"""Find, explain, simplify and suggest English idioms and metaphors.

The six functions use the shipped models and lexicon. docs/api.md lists the public names.
"""

from typing import TYPE_CHECKING, Any

from idiomsmith.errors import IdiomsmithError, InputError, LexiconError, ModelError
from idiomsmith.results import Alternative, Edit, Findings, Occurrence, Rewrite, Suggestion
from idiomsmith.verbs import options, signatures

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


find = signatures.function(options.FindOptions, Findings)
explain = signatures.function(options.ExplainOptions, Findings)
simplify = signatures.function(options.SimplifyOptions, Rewrite)
idiomize = signatures.function(options.IdiomizeOptions, Rewrite)
fill = signatures.function(options.FillOptions, Rewrite)
metaphor = signatures.function(options.MetaphorOptions, Rewrite)
