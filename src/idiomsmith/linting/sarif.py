"""Findings as a SARIF 2.1.0 log, which code scanning services read."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from idiomsmith.formats.document import Document
from idiomsmith.linting.page import Fix
from idiomsmith.linting.remark import Remark

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
Json = dict[str, Any]


class Log:
    """One run, with a rule for each idiom."""

    def __init__(self) -> None:
        self._rules: dict[str, Json] = {}
        self._results: list[Json] = []
        self._failures: list[Json] = []
        self._seen: Counter[tuple[Path, str]] = Counter()

    def add(self, path: Path, document: Document, remark: Remark, fixes: Sequence[Fix]) -> None:
        """A finding. Each of its fixes is one way to mend it."""
        idiom, artifact = remark.finding.idiom, _artifact(path)
        rule = re.sub(r"[\s/]+", "-", idiom.idiom) if idiom.idiom else "possibly-figurative"
        title = f"Idiom: {idiom.idiom}" if idiom.idiom else "Possibly figurative words"
        self._rules.setdefault(rule, {"id": rule, "shortDescription": _message(title)})
        identity = ":".join(remark.use)
        self._seen[path, identity] += 1
        region = _region(document, idiom.start, idiom.end) | {"snippet": {"text": idiom.text}}
        result = {
            "ruleId": rule,
            "level": "warning",
            "message": _message(remark.message),
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
            "partialFingerprints": {"idiomInContext/v1": f"{identity}:{self._seen[path, identity]}"},
        }
        self._results.append(result | ({"fixes": [_fix(artifact, document, it) for it in fixes]} if fixes else {}))

    def fail(self, path: Path, error: Exception) -> None:
        """A file that could not be read."""
        place = {"physicalLocation": {"artifactLocation": _artifact(path)}}
        self._failures.append({"level": "error", "message": _message(str(error)), "locations": [place]})

    def to_dict(self) -> Json:
        """The whole log."""
        rules = [self._rules[name] for name in sorted(self._rules)]
        run = {
            "tool": {"driver": {"name": "idiomsmith", "version": metadata.version("idiomsmith"), "rules": rules}},
            "invocations": [{"executionSuccessful": not self._failures, "toolExecutionNotifications": self._failures}],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": self._results,
        }
        return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _fix(artifact: Json, document: Document, fix: Fix) -> Json:
    replacements = [
        {"deletedRegion": _region(document, edit.start, edit.end), "insertedContent": {"text": edit.new}}
        for edit in fix.edits
    ]
    return {
        "description": _message(f'Replace with "{fix.prose.new}"'),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
    }


def _artifact(path: Path) -> Json:
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(document: Document, start: int, end: int) -> Json:
    places = (*document.position(start), *document.position(end))
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), places, strict=True))


def _message(text: str) -> Json:
    """Braces would mark a placeholder, and brackets a link."""
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
