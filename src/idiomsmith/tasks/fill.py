"""`fill`: a search over every wording of every idiom that may be suggested."""

import math
from typing import TYPE_CHECKING

from idiomsmith.errors import InputError
from idiomsmith.lexicon.entries import Entry
from idiomsmith.lexicon.wordings import templates, wordings
from idiomsmith.models import prompts
from idiomsmith.results import Rewrite
from idiomsmith.tasks.ranking import Candidate, Options, accept, make_edit
from idiomsmith.tasks.resources import Resources
from idiomsmith.text.edits import rewrite
from idiomsmith.text.marks import BLANK, find_marks

if TYPE_CHECKING:
    from idiomsmith.models.generator import Choices

MIN_SCORE = 0.0  # a blank is a request, so it is always filled
_BEAM = 10


def fill(resources: Resources, text: str, options: Options) -> Rewrite:
    blanks = find_marks(text, BLANK)
    if not blanks:
        raise InputError("the text has no blank to fill; put [MASK], <mask> or ___ where the idiom should go")
    generator = resources.models.generator("fill")
    owners, choices = resources.derived("fill", lambda: _wordings(resources))
    edits = []
    for blank in blanks:
        found = generator.search(prompts.fill(blank.context(text)), choices, max(_BEAM, 2 * options.top))
        candidates = [
            Candidate(phrase, owners[phrase].headword, math.exp(fit), owners[phrase].senses[0].definition)
            for phrase, fit in found
        ]
        edits.append(accept(make_edit(text, blank, candidates, options.top, one_per_idiom=True), options))
    return rewrite(text, filter(None, edits))


def _wordings(resources: Resources) -> tuple[dict[str, Entry], "Choices"]:
    """Each wording's entry. An entry's variants do not take a wording from another entry's headword."""
    entries = [entry for entry in resources.lexicon.entries if entry.suggestible]
    spelt = [(entry, list(templates(entry))) for entry in entries]
    owners: dict[str, Entry] = {}
    for part in (slice(0, 1), slice(1, None)):
        for entry, forms in spelt:
            for template in forms[part]:
                for phrase in wordings(template, entry.role):
                    owners.setdefault(phrase, entry)
    return owners, resources.models.generator("fill").choices(owners)
