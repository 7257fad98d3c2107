"""The findings of documents that were checked before, under a key of everything that they depend on."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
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
_LIBRARIES = ("markdown_it", "numpy", "onnxruntime", "sentencex", "tokenizers")
_UNUSED = ("lab", "lsp", "study", "web")  # by `check`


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
    digest = hashlib.sha256(ascii([sys.version_info, _releases()]).encode())
    folders = [it for it in _PACKAGE.iterdir() if it.is_dir() and it.name not in _UNUSED]
    for path in sorted([*_PACKAGE.glob("*.py"), *(path for it in folders for path in it.rglob("*.py"))]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _releases() -> list[str]:
    """Such as `numpy-2.3.1.dist-info`. To import `importlib.metadata` would take longer than all else here."""
    homes = {Path(spec.origin).parents[1] for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin}
    return sorted(it.name for home in homes for it in home.glob("*-info") if it.name.startswith(_LIBRARIES))


def _remark(finding: dict[str, Any], sides: list[str]) -> Remark:
    idiom = finding.pop("idiom")
    idiom |= {name: tuple(value) for name, value in idiom.items() if isinstance(value, list)}
    return Remark(Finding(Occurrence(**idiom), **finding), (sides[0], sides[1]))
