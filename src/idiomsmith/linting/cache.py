"""The findings of documents that were checked before, under a key of everything that they depend on."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from idiomsmith.editor import Editor
from idiomsmith.files import findings_folder
from idiomsmith.linting.page import Page
from idiomsmith.linting.remark import Remark
from idiomsmith.results import Finding, Occurrence
from idiomsmith.shelf import Shelf

FORMAT = 1
ROOM = 50_000_000  # bytes
_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("markdown-it-py", "numpy", "onnxruntime", "onnxruntime-gpu", "sentencex", "tokenizers")


class FindingsCache:
    """It keeps nothing of networks that are a caller's own objects, since it cannot tell when those change."""

    def __init__(self) -> None:
        self._shelf, self._has_grown = Shelf(findings_folder()), False
        self._editors: dict[Editor, str | None] = {}

    def get(self, page: Page) -> list[Remark] | None:
        """None if the page is not known."""
        content = self._shelf.get(key) if (key := self._key(page)) else None
        return None if content is None else [_remark(*fields) for fields in json.loads(content)]

    def put(self, page: Page, remarks: Sequence[Remark]) -> None:
        """Keep all of a page's findings."""
        if key := self._key(page):
            self._shelf.put(key, json.dumps([(asdict(it.finding), it.sides) for it in remarks]).encode())
            self._has_grown = True

    def trim(self) -> None:
        """Bring it back within its room."""
        if self._has_grown:
            self._shelf.trim(ROOM)

    def _key(self, page: Page) -> str | None:
        if page.editor not in self._editors:
            self._editors[page.editor] = _identity(page.editor)
        identity = self._editors[page.editor]
        return identity and f"{identity}\n{page.options!r}\n{page.document.source}"


def _identity(editor: Editor) -> str | None:
    if (models := editor.smith.resources.models.identity) is None:
        return None
    facts = [FORMAT, _code(), models, editor.smith.lexicon.identity, sorted(map(repr, editor.allowed))]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


@cache
def _code() -> str:
    """By its source, since a version's number stays the same from one commit to the next."""
    from importlib.metadata import distributions

    versions = [it.version for name in _LIBRARIES for it in distributions(name=name)]
    digest = hashlib.sha256(repr([sys.version_info, versions]).encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _remark(finding: dict[str, Any], sides: list[str]) -> Remark:
    idiom = finding.pop("idiom")
    idiom |= {name: tuple(value) for name, value in idiom.items() if isinstance(value, list)}
    return Remark(Finding(Occurrence(**idiom), **finding), (sides[0], sides[1]))
