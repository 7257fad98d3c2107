"""The verbs under a project's settings, for whole documents and for files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from idiomsmith import pipeline, style
from idiomsmith.api import Idiomsmith
from idiomsmith.formats.opening import open_path
from idiomsmith.results import Finding, Findings, Revision
from idiomsmith.settings import Settings
from idiomsmith.verbs.options import FindOptions, Options, SimplifyOptions, options_of

__all__ = ["Editor", "Finding", "Revision"]


class Editor:
    """`smith` must hold the settings' lexicons; without it, they are loaded over the shipped models."""

    def __init__(self, settings: Settings | None = None, smith: Idiomsmith | None = None) -> None:
        self.settings = settings or Settings()
        self.smith = style.reworded(self.settings, smith or Idiomsmith(lexicon=self.settings.lexicons))
        self.allowed = style.allowed(self.settings, self.smith.lexicon)
        self._scope = pipeline.Scope(self.allowed)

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

    def check_file(
        self, path: Path, syntax: str | None = None, *, encoding: str | None = None, **options: Any
    ) -> Iterator[Finding]:
        """The idioms in a file of any format. In a Word document, a finding's line is its paragraph's number."""
        opened = open_path(path, syntax or self.settings.syntax_of(path), encoding)
        return self.check(opened.text, opened.syntax, **options)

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
        """Write the simplified file to `output`, which may be `path`: atomically, and in the file's own encoding.

        A Word document gets each edit as a tracked change.
        """
        opened = open_path(path, syntax or self.settings.syntax_of(path), encoding)
        revision = self.simplify(opened.text, opened.syntax, encoding=opened.encoding, **options)
        opened.save(output, revision.rewrite.edits)
        return revision

    def _with_level(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"level": self.settings.level} | options
