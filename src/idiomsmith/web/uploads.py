"""A file that was dropped on the page, and that file again with the reviewed text. The server keeps neither."""

import io
import logging
import re
from collections.abc import Iterator
from contextvars import ContextVar
from difflib import SequenceMatcher
from pathlib import Path

from idiomsmith.errors import InputError
from idiomsmith.formats.docx.prose import SIGN
from idiomsmith.formats.inline import LINE_END
from idiomsmith.formats.opening import Opened, open_stream
from idiomsmith.formats.registry import SUFFIXES
from idiomsmith.results import Edit
from idiomsmith.tables import rows

_WORD = re.compile(r"\w+(?:['’-]\w+)* ?|.", re.DOTALL)
# A reader's warnings quote the file and its name, which must stay out of the server's log.
_is_opening = ContextVar("is_opening", default=False)
logging.getLogger("idiomsmith").addFilter(lambda _: not _is_opening.get())


def opened(name: str, data: bytes) -> Opened:
    """The document, in the format of its suffix."""
    if Path(name).suffix.lower() in set(rows.SUFFIXES) - SUFFIXES.keys():
        raise InputError(f"{name} holds data, which a rewrite as prose could break; use the command with --column")
    token = _is_opening.set(True)
    try:
        return open_stream(io.BytesIO(data), name)
    finally:
        _is_opening.reset(token)


def with_text(file: Opened, text: str) -> bytes:
    """The file with `text` in place of its own: in its own encoding, or for Word, as tracked changes."""
    if file.is_binary:
        return file.rewritten(list(_differences(file, text)))
    if "\r" not in text and (ending := LINE_END.search(file.text)):  # a browser's text box keeps only line feeds
        text = text.replace("\n", ending[0])
    try:
        return file.rewritten([Edit.repair(0, len(file.text), file.text, text)])
    except UnicodeEncodeError as error:
        raise InputError(
            f"{file.name} is {file.encoding}, which cannot hold {text[error.start]!r}; remove it, or copy the result"
        ) from error


def _differences(file: Opened, text: str) -> Iterator[Edit]:
    olds, news = file.text.split("\n"), text.split("\n")
    if len(olds) != len(news) or any(map(_loses_structure, olds, news)):
        raise InputError(
            f"only the words of {file.name} can be saved, and a paragraph, link or field has changed; "
            "undo that, or copy the result"
        )
    at = 0
    for old, new in zip(olds, news, strict=True):
        for start, end, words in _changed_words(old, new) if old != new else ():
            yield Edit.repair(at + start, at + end, old[start:end], words)
        at += len(old) + 1


def _loses_structure(old: str, new: str) -> bool:
    """Whether the signs for what is not words differ, or words stand where the document has no run to hold them."""
    was, now = SIGN.split(old), SIGN.split(new)
    return was[1::2] != now[1::2] or any(words and not before for before, words in zip(was, now, strict=True))


def _changed_words(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Each change with an unchanged word on either side, by which an insertion knows its formatting."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    for group in SequenceMatcher(None, was, now).get_grouped_opcodes(1):
        (_, first, _, new_first, _), (_, _, last, _, new_last) = group[0], group[-1]
        yield len("".join(was[:first])), len("".join(was[:last])), "".join(now[new_first:new_last])
