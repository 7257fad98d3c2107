"""The wordings of an idiom that can stand where a plain phrase stands."""

from collections.abc import Iterator
from dataclasses import dataclass

from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Matcher
from idiomsmith.lexicon.rendering import has_object_slot
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.lexicon.wordings import wordings
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import frame
from idiomsmith.text.inflection import FORMS, agrees, forms_after, governor, narrow, verb_forms, verb_lemmas
from idiomsmith.text.tokens import tokenise, words

Fillers = list[tuple[str, str]]


@dataclass(frozen=True)
class Insertion:
    phrase: str
    listed: bool  # the plain phrase is one of the sense's substitutes
    doubtful: bool  # it guesses at a person, may lose or double a negation, or does not join the words around it


def insertions(entry: Entry, sense: Sense, context: Context) -> Iterator[Insertion]:
    """The idiom for the whole phrase, and for what follows its auxiliaries: `has quit` is `has thrown in the towel`."""
    own, before = words(context.phrase), words(context.left)
    lead, rest = _split_auxiliaries(context.phrase, entry.role)
    negated = not grammar.NEGATIONS.isdisjoint(own)
    negative_sense = not grammar.NEGATIONS.isdisjoint(words(f"{entry.headword} {sense.definition}"))
    readings = [(lead, rest)] if lead else []
    if not lead or (negated and negative_sense):
        readings.append(("", context.phrase))
    for prefix, plain in readings:
        fillers = _as_substitute(entry, sense, plain)
        listed = fillers is not None
        fillers = fillers or _pronouns(words(plain))
        guessed = has_object_slot(entry.patterns[0]) and not any(has_object_slot(slot) for slot, _ in fillers)
        doubtful = guessed or (negated and not listed and (bool(prefix) or not negative_sense))
        governing = before + words(prefix)
        verb = next((word for word in words(plain) if not grammar.is_adverb(word)), "")
        forms = narrow(verb_forms(verb) or FORMS, governing)
        for phrase in dict.fromkeys(wordings(entry.patterns[0], entry.role, forms, fillers)):
            whole = f"{prefix} {phrase}".lstrip()
            if words(whole) != own and (entry.role != "verb" or agrees(phrase.split()[0], governing)):
                yield Insertion(whole, listed, doubtful or _misfits(entry, sense, context, words(whole)))


def _misfits(entry: Entry, sense: Sense, context: Context, new: list[str]) -> bool:
    old, previous = words(context.phrase), "".join(words(context.left[-40:])[-1:])
    if not old:
        return False
    follows = frame(context)
    if old[-1] in grammar.PREPOSITIONS - grammar.PARTICLES and new[-1] not in grammar.PREPOSITIONS:
        return follows != "nothing"  # `[close to] the river` is not `a stone's throw the river`
    repeats = not {previous, *verb_lemmas(previous)}.isdisjoint([*new, *verb_lemmas(new[0])])
    if repeats and previous not in grammar.FUNCTION_WORDS and previous.isalpha():
        return True
    if previous in grammar.ARTICLES and new[0] in grammar.DETERMINERS | grammar.PREPOSITIONS:
        return True
    if entry.role != "verb" or follows not in ("object", "infinitive", "that") or not sense.examples:
        return False
    takes_object = new[-1] in grammar.PREPOSITIONS | grammar.PARTICLES and follows == "object"
    return not takes_object and all(frame(twins(example)[0]) != follows for example in sense.examples)


def _split_auxiliaries(phrase: str, role: str) -> tuple[str, str]:
    """The leading auxiliaries and negation that an idiom of this role leaves in place, and the rest."""
    tokens = list(tokenise(phrase))
    size = next((at for at, token in enumerate(tokens) if token.word not in grammar.AUXILIARIES | {"not", "never"}), 0)
    if size == 0:
        return "", phrase
    last = governor([token.word for token in tokens[:size]])
    verb = next((token.word for token in tokens[size:] if not grammar.is_adverb(token.word)), "")
    if role == "verb":
        stays = bool(set(verb_forms(verb)) & set(forms_after(last)))
    else:
        stays = last in grammar.BE and role != "clause"
    lead = phrase[: tokens[size - 1].end]
    return (lead[:1].lower() + lead[1:], phrase[tokens[size].start :]) if stays else ("", phrase)


def _as_substitute(entry: Entry, sense: Sense, phrase: str) -> Fillers | None:
    """If the phrase is one of the sense's substitutes, what fills its slots."""
    matcher = Matcher(shape for substitute in sense.substitutes for shape in shapes(entry, substitute))
    for match in matcher.find(phrase):
        rest = phrase[match.end :].strip()
        takes_rest = match.shape.object_follows and rest and grammar.PREPOSITIONS.isdisjoint(words(rest))
        if (len(phrase) if takes_rest else match.end) - match.start >= 0.75 * len(phrase):
            return [*match.fillers, *([("someone", rest)] if takes_rest else [])]
    return None


def _pronouns(phrase: list[str]) -> Fillers:
    owns = [
        word in grammar.POSSESSIVES and bool(after) and after not in grammar.FUNCTION_WORDS
        for word, after in zip(phrase, [*phrase[1:], ""], strict=False)
    ]
    return [
        ("one's" if owner else "someone", word)
        for word, owner in zip(phrase, owns, strict=True)
        if owner or word in grammar.OBJECTS
    ]
