"""Filing each shape under its rarest word, so that the matcher tries it only where that word stands."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.patterns import Element
from idiomsmith.lexicon.shapes import Shape

USUAL_SIZE = 10  # elements; the words of a longer shape may lie too far apart to be asked for
Filed = tuple[Shape, list[frozenset[str]]]  # with the spellings of each word that it cannot do without


def filed(shape: Shape) -> Filed:
    """A shape as the matcher looks it up."""
    return shape, [element.spellings for element in _required(shape) if len(shape.elements) <= USUAL_SIZE]


def headwords_first(entries: Iterable[Entry]) -> list[tuple[Entry, int]]:
    """Each pattern by its entry and its place there, so ordered that on a tie a headword wins over a variant."""
    patterns = [(entry, place) for entry in entries for place in range(len(entry.patterns))]
    return sorted(patterns, key=lambda pattern: pattern[1] > 0)


def anchors(shapes: Sequence[Shape]) -> Iterator[frozenset[str]]:
    """For each shape, the spellings of its rarest word."""
    needs = [_required(shape) for shape in shapes]
    counts = Counter(element.written for required in needs for element in required)
    for required in needs:
        rarest = min(required, key=lambda element: (not element.is_content, counts[element.written]), default=None)
        yield rarest.spellings if rarest else frozenset()


def index(shapes: Iterable[Shape]) -> dict[str, list[Filed]]:
    """By word, the shapes that are filed under it."""
    listed = list(shapes)
    found: dict[str, list[Filed]] = {}
    for shape, spellings in zip(map(filed, listed), anchors(listed), strict=True):
        for word in spellings:
            found.setdefault(word, []).append(shape)
    return found


def _required(shape: Shape) -> list[Element]:
    return [it for it in shape.elements if it.kind == "word" and it.written not in ("a", "an", "the", "'s")]
