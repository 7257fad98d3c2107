"""The kind of complement that follows a verb, judged from the next word alone."""

from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.inflection import can_be, verb_forms
from idiomsmith.text.tokens import words


def frame(context: Context) -> str:
    """A preposition, `that`, `infinitive`, `gerund`, `object` or `nothing`. A passive counts as having an object."""
    before = [word for word in words(context.left[-80:]) if not grammar.is_adverb(word)]
    if before and before[-1] in grammar.BE and "participle" in verb_forms(context.phrase.lower()):
        return "object"
    after = [word for word in words(context.right[:80]) if not grammar.is_adverb(word)]
    if not after or not after[0][0].isalnum() or after[0] in ("and", "but", "or", "when", "as", "while", "until"):
        return "nothing"
    if after[0] == "that" or after[0] in grammar.SUBJECTS:
        return "that"
    if after[0] == "to" and len(after) > 1 and can_be("verb", after[1]):
        return "infinitive"
    if after[0] in grammar.PREPOSITIONS | grammar.PARTICLES:
        return after[0]
    return "gerund" if verb_forms(after[0]) == ("ing",) else "object"
