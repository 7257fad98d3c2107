"""The comments with which a writer tells idiomsmith to leave something alone."""

import difflib
import logging
import re
from collections.abc import Iterator

from idiomsmith.formats.inline import LINE_END, TIMING
from idiomsmith.formats.passage import Span

logger = logging.getLogger("idiomsmith")
KNOWN = ("ignore", "ignore-next-line", "off", "on")
_IGNORE = re.compile(r"idiomsmith:[ \t]*+ignore(?P<next>-next-line)?\b[^\r\n]*+")
_WORD = re.compile(r"\S")
_NEXT = re.compile(  # a whole cue counts as the next line
    rf"(?:[^\r\n]++\r?\n)?{TIMING}(?>[^\r\n]++\r?\n?)++|[^\r\n]++"
)
# A sentence or a heading can start with the same word, so outside a comment's marks the order must end its line.
_COMMENT = re.compile(
    r"""(?: (?<!`) (?P<marked> <!-- | \{/\* | \{\# | (?<!\S)(?:\.\.|//|NOTE) | \]:[ ]\#[ ][("] ) \s*+
          | (?<![^\r\n]) [ \t]*+ | (?<!\S) (?:\#\.?|[%;]) [ \t]*+ )
        idiomsmith: [ \t]*+ (?P<order> \w++ (?>-\w++)*+ ) (?(marked) | (?=[ \t]*+(?:[\r\n]|\Z)) )""",
    re.VERBOSE,
)


def ignored(source: str) -> Iterator[Span]:
    """The stretches whose lines an `ignore` or an `ignore-next-line` covers."""
    done = 0  # a cue is read once, however many comments stand in it
    for comment in _IGNORE.finditer(source):
        if not comment["next"]:
            yield comment.span()
            continue
        word = _WORD.search(source, comment.end())
        if word and word.start() >= done and (covered := _NEXT.match(source, word.start())):
            done = covered.end()
            yield comment.end(), done


def turned_off(source: str) -> Iterator[Span]:
    """The stretches from each `off` to the next `on`, or to the end, in order."""
    start = None
    for comment in _comments(source):
        if comment["order"] == "off" and start is None:
            start = comment.end()
        elif comment["order"] == "on" and start is not None:
            yield start, comment.start()
            start = None
    if start is not None:
        yield start, len(source)


def warn_of_unknown(source: str, name: str) -> None:
    """Log each comment whose order is none of the known ones, with its line."""
    line, counted = 1, 0
    for comment in _comments(source):
        if (order := comment["order"][:50]) not in KNOWN:
            line, counted = line + len(LINE_END.findall(source, counted, comment.end())), comment.end()
            near = difflib.get_close_matches(order.lower(), KNOWN, 1)
            remedy = f"did you mean {near[0]!r}?" if near else f"use one of {', '.join(KNOWN)}"
            logger.warning("%s:%d: unknown comment 'idiomsmith: %s'; %s", name, line, order, remedy)


def _comments(source: str) -> Iterator[re.Match[str]]:
    return _COMMENT.finditer(source if "idiomsmith:" in source else "")
