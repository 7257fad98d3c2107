"""The vectors with which the retriever tells an entry's senses apart. They take some ten readings, so they are kept."""

import numpy as np

from idiomsmith.lexicon.entries import Entry, twins
from idiomsmith.models import batching
from idiomsmith.models.protocols import Retriever
from idiomsmith.shelf import Shelf
from idiomsmith.verbs.resources import Resources, describe

FORMAT = 1


def profiles(resources: Resources, entry: Entry) -> np.ndarray:
    """Two vectors for each sense: its description, and the idiom as training or its examples use it."""
    retriever = resources.models.retriever("explain")
    return resources.derived(entry, lambda: _kept(retriever, entry))


def _kept(retriever: Retriever, entry: Entry) -> np.ndarray:
    if retriever.store is None:
        return _read(retriever, entry)
    shelf, key = Shelf(retriever.store / "profiles"), repr((FORMAT, entry))
    if (content := shelf.get(key)) is None:
        shelf.put(key, content := _read(retriever, entry).astype("<f4").tobytes())
    return np.frombuffer(content, "<f4").reshape(len(entry.senses), 2, -1)


def _read(retriever: Retriever, entry: Entry) -> np.ndarray:
    pairs = []
    for sense in entry.senses:
        used = None if entry.own else retriever.prototypes.vector("figurative", sense.ids)
        examples = [twins(it)[0] for it in sense.examples] if used is None else []
        described, *uses = batching.vectors(retriever, [describe(entry, sense), *examples])
        if used is None:
            used = np.mean(uses or [described], axis=0)
            used /= np.linalg.norm(used)
        pairs.append([described, used])
    return np.array(pairs)
