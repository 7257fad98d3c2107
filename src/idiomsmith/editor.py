"""The verbs under a project's settings, for whole documents and for files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from idiomsmith import pipeline, style
from idiomsmith.api import Idiomsmith
from idiomsmith.errors import InputError
from idiomsmith.files import replacing
from idiomsmith.results import Finding, Findings, Revision
from idiomsmith.settings import Settings
from idiomsmith.text.decoding import read_file
from idiomsmith.verbs.options import FindOptions, Options, SimplifyOptions, options_of

__all__ = ["Editor", "Finding", "Revision"]


class Editor:
    """`smith` must hold the settings' lexicons; without it, they are loaded over the shipped models."""

    def __init__(self, settings: Settings | None = None, smith: Idiomsmith | None = None) -> None:
        self.settings = settings or Settings()
        self.smith = style.reworded(self.settings, smith or Idiomsmith(lexicon=self.settings.lexicons))
        self._scope = pipeline.Scope(style.allowed(self.settings, self.smith.lexicon))

    def options(self, verb: str, **given: Any) -> Options:
        """A verb's options, with the settings filling in what is not given."""
        kind = options_of(verb)
        return kind(**self._with_level(given) if kind is SimplifyOptions else given)

    def run(self, options: Options, text: str) -> Findings | Revision:
        """The answer of the verb that `options` belongs to."""
        return pipeline.run(self.smith.resources, options, text, self._scope)

    def check(self, text: str, syntax: str = "text", **options: Any) -> Iterator[Finding]:
        """The idioms in a document's prose, in order. The options are those of `Idiomsmith.find`."""
        asked = FindOptions(syntax=syntax, **self._with_level(options))
        return pipeline.findings(self.smith.resources, asked, text, self._scope)

    def simplify(
        self, text: str, syntax: str = "text", *, quotes: bool = False, encoding: str = "utf-8", **options: Any
    ) -> Revision:
        """The document with its idioms in plain words. The options are those of `Idiomsmith.simplify`.

        Quoted words are rewritten only with `quotes`, and no edit is made that `encoding` cannot hold.
        """
        asked = SimplifyOptions(syntax=syntax, quotes=quotes, **self._with_level(options))
        return pipeline.revise(self.smith.resources, asked, text, replace(self._scope, encoding=encoding))

    def simplify_file(
        self, path: Path, output: Path, syntax: str | None = None, *, encoding: str | None = None, **options: Any
    ) -> Revision:
        """Write the simplified file to `output`, which may be `path`: atomically, and in the file's own encoding."""
        file = read_file(path, encoding)
        syntax = syntax or self.settings.syntax_of(path)
        revision = self.simplify(file.text, syntax, encoding=file.encoding, **options)
        in_place = output.exists() and output.samefile(path)
        if revision.rewrite.edits or not in_place:
            with replacing(output) as draft:
                draft.write(file.encode(revision.rewrite.output))
                if in_place and read_file(path, encoding) != file:
                    raise InputError("the file changed while it was being read, so nothing was written; run this again")
        return revision

    def _with_level(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"level": self.settings.level} | options
