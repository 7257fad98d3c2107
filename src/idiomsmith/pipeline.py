"""The one way from a text to a result: read its passages, run a verb on each, and lead the answers back to the source.

The Python interface, the command, the server and Ray all come through `run` or `findings`.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from idiomsmith.errors import InputError
from idiomsmith.formats.document import Document
from idiomsmith.formats.passage import Passage
from idiomsmith.formats.quotations import quoted
from idiomsmith.formats.splicing import in_source
from idiomsmith.results import NO_REWRITE, Edit, Finding, Findings, Occurrence, Revision, Rewrite, Unanswered
from idiomsmith.text import marks
from idiomsmith.text.edits import apply, steps
from idiomsmith.verbs import explain, fill, find, idiomize, metaphor, simplify
from idiomsmith.verbs.options import ExplainOptions, FindOptions, Options, RewriteOptions
from idiomsmith.verbs.resources import Resources


@dataclass(frozen=True)
class Scope:
    """What a project's settings and a file put out of a verb's reach."""

    allowed: frozenset[str | tuple[str, str]] = frozenset()  # headwords, alone or with one sense's definition
    encoding: str | None = None  # no edit is made that it cannot hold


@dataclass(frozen=True)
class _Rewriter:
    rewrite: Callable[[Resources, str, Any], Rewrite]
    marks: tuple[str, ...] = ()  # with which a user chooses the places; then no other place is touched


EVERYTHING = Scope()
_start = attrgetter("start")
_REWRITERS = {
    "simplify": _Rewriter(simplify.simplify),
    "idiomize": _Rewriter(idiomize.idiomize, idiomize.MARKS),
    "fill": _Rewriter(fill.fill, fill.MARKS),
    "metaphor": _Rewriter(metaphor.metaphor, metaphor.MARKS),
}


def run(resources: Resources, options: Options, text: str, scope: Scope = EVERYTHING) -> Findings | Revision:
    """The answer of the verb that `options` belongs to, with offsets into `text`."""
    if isinstance(options, RewriteOptions):
        return revise(resources, options, text, scope)
    if isinstance(options, ExplainOptions):
        return _explain(resources, options, text, scope)
    assert isinstance(options, FindOptions)
    idioms = [finding.idiom for finding in findings(resources, options, text, scope)]
    likeliest = sorted(idioms, key=lambda idiom: -idiom.score)[: options.top]
    return Findings(text, tuple(sorted(likeliest, key=lambda idiom: idiom.start)))


def findings(resources: Resources, options: FindOptions, text: str, scope: Scope = EVERYTHING) -> Iterator[Finding]:
    """The idioms in a document's prose, lazily and in order."""
    document = _open(text, options)
    for passage in document.passages():
        idioms = find.find(resources, passage.text, options)
        yield from (finding for _, finding in reported(document, passage, idioms, scope))


def reported(
    document: Document, passage: Passage, idioms: Iterable[Occurrence], scope: Scope
) -> Iterator[tuple[Occurrence, Finding]]:
    """Those of a passage's idioms that count, each with its place in the source."""
    counted = [it for it in idioms if _counts(document, passage, it, scope)]
    return zip(counted, _located(document, passage, counted), strict=True)


def revise(resources: Resources, options: RewriteOptions, text: str, scope: Scope = EVERYTHING) -> Revision:
    """The document with a rewriting verb's edits, and the idioms that `simplify` had to leave."""
    document, rewriter = _open(text, options), _REWRITERS[options.verb]
    results = ((it, rewriter.rewrite(resources, it.text, options)) for it in _chosen(document, rewriter))
    return spliced(resources, options, document, results, scope)


def spliced(
    resources: Resources,
    options: RewriteOptions,
    document: Document,
    results: Iterable[tuple[Passage, Rewrite]],
    scope: Scope,
) -> Revision:
    """The document with those edits of its passages that the scope and the markup permit."""
    text, takes_idioms_out = document.source, not _REWRITERS[options.verb].marks
    scope = scope if takes_idioms_out else replace(scope, allowed=frozenset())
    edits: list[Edit] = []
    left: list[tuple[Finding, str]] = []
    unanswered: list[Unanswered] = []
    for passage, result in results:
        unanswered += [Unanswered(*passage.locate(it.start, it.end), it.words) for it in result.unanswered]
        stay = {it: NO_REWRITE for it in result.kept if _counts(document, passage, it, scope)}
        protected = _quoted(passage) if result.edits and not options.quotes else bytes(len(passage.text))
        for step in steps(result.edits):
            if not _counts(document, passage, edit := step[-1], scope):
                continue
            placed = in_source(text, passage, step) or []
            if not (reason := _objection(placed, edits, bool(protected[edit.start]), scope.encoding)):
                for each in placed:  # a table's cells are not read in the order of the source
                    insort(edits, each, key=_start)
            elif takes_idioms_out:
                stay[simplify.taken_out(resources.lexicon, edit)] = passage.locked or reason
        idioms = sorted(stay, key=lambda idiom: idiom.start)
        left += zip(_located(document, passage, idioms), map(stay.__getitem__, idioms), strict=True)
    left.sort(key=lambda pair: pair[0].idiom.start)
    kept = tuple(finding.idiom for finding, _ in left)
    return Revision(Rewrite(text, apply(text, edits), tuple(edits), kept, tuple(unanswered)), tuple(left))


def _explain(resources: Resources, options: ExplainOptions, text: str, scope: Scope) -> Findings:
    """A text of one passage may be a headword or a meaning to look up. In any other, the idioms are found."""
    document = _open(text, options)
    passages = list(document.passages())
    if passages and options.meaning:
        meaning = " ".join(passage.text for passage in passages)
        return Findings(text, suggestions=explain.by_meaning(resources, meaning, options.top))
    if len(passages) == 1 and (known := explain.look_up(resources, passages[0].text, options.top)):
        idioms = tuple(finding.idiom for finding in _located(document, passages[0], known.idioms))
        return Findings(text, idioms, known.suggestions)
    as_find = FindOptions(all=options.all, level=options.level, min_score=options.min_score, syntax=options.syntax)
    return Findings(text, tuple(finding.idiom for finding in findings(resources, as_find, text, scope)))


def _open(text: str, options: Options) -> Document:
    if not isinstance(text, str):
        raise InputError(f"text must be a str, not {type(text).__name__}; decode bytes first, and use `batch` for many")
    return Document(text, options.syntax)


def _chosen(document: Document, rewriter: _Rewriter) -> Iterable[Passage]:
    """The passages that have marks, or all of them where none has."""
    if not rewriter.marks:
        return document.passages()
    passages = list(document.passages(marks.ANY))
    return [passage for passage in passages if marks.find_marks(passage.text, *rewriter.marks)] or passages


def _counts(document: Document, passage: Passage, found: Occurrence | Edit, scope: Scope) -> bool:
    is_allowed = found.idiom in scope.allowed or (found.idiom, found.definition) in scope.allowed
    return not is_allowed and not document.is_silenced(*passage.locate(found.start, found.end))


def _quoted(passage: Passage) -> bytes:
    return b"\1" * len(passage.text) if passage.quoted else bytes(quoted(passage.text))


def _located(document: Document, passage: Passage, idioms: Iterable[Occurrence]) -> Iterator[Finding]:
    flags = b""
    for idiom in idioms:
        flags = flags or _quoted(passage)
        start, end = passage.locate(idiom.start, idiom.end)
        written = replace(idiom, start=start, end=end, text=document.source[start:end])
        place = (*document.position(start), *document.position(end))
        yield Finding(written, *place, bool(flags[idiom.start]), idiom.text, passage.key)


def _objection(step: list[Edit], made: list[Edit], is_protected_quote: bool, encoding: str | None) -> str | None:
    if is_protected_quote:
        return "it is quoted (--quotes rewrites it)"
    if not step:
        return "a rewrite would disturb the markup"
    for edit in step:
        if encoding and edit.new.encode(encoding, "replace").decode(encoding) != edit.new:
            return f'{encoding} cannot hold "{edit.new}" (save the file as UTF-8)'
    if (before := bisect_left(made, step[-1].end, key=_start)) and step[0].start < made[before - 1].end:
        return "another rewrite changes the same markup (run this again)"
    return None
