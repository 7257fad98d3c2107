"""The wordings of an idiom that can stand where a plain phrase stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from idiomsmith.lexicon.entries import Entry, Sense, twins
from idiomsmith.lexicon.matcher import Matcher
from idiomsmith.lexicon.rendering import has_object_slot
from idiomsmith.lexicon.shapes import shapes
from idiomsmith.lexicon.wordings import wordings
from idiomsmith.text import grammar
from idiomsmith.text.context import Context
from idiomsmith.text.frames import following_object, frame, opens_object, subject_before
from idiomsmith.text.inflection import FORMS, agrees, forms_after, governor, narrow, verb_forms, verb_lemmas
from idiomsmith.text.marks import Mark
from idiomsmith.text.tokens import tokenise, words

Fillers = list[tuple[str, str]]
_COPULA = re.compile(r"\b(?:am|is|are|was|were) \Z")


@dataclass(frozen=True)
class Insertion:
    """An idiom's wording for a place."""

    phrase: str
    listed: bool  # the plain phrase is one of the sense's substitutes
    doubtful: bool  # it guesses at a person, may lose or double a negation, or does not join the words around it
    takes_copula: bool = False  # it stands for that neighbour too
    takes_object: bool = False


@dataclass(frozen=True)
class Neighbours:
    """The words beside a phrase that an idiom may take in: `was [[very dear]]`, `[[postponed]] the meeting`."""

    copula: str = ""  # each with the space on the phrase's side
    object: str = ""  # empty where it is not plain how far it goes
    has_object: bool = False

    @classmethod
    def of(cls, text: str, place: Mark) -> "Neighbours":
        """Only a phrase that begins with a verb has an object."""
        copula = _COPULA.search(text, max(0, place.start - 6), place.start)
        right = text[place.end : place.end + 100] if verb_forms(_first_word(place.inner)) else ""
        following = following_object(right)
        has_object = opens_object(right) or following.strip().istitle()
        return cls(copula[0] if copula else "", f" {following}" if following and has_object else "", has_object)

    def taken_by(self, found: Sequence[Insertion]) -> "Neighbours":
        """Those that some wording takes in."""
        copula = self.copula if any(it.takes_copula for it in found) else ""
        return Neighbours(copula, self.object if any(it.takes_object for it in found) else "")

    def around(self, place: Mark) -> Mark:
        """The place, widened to hold them."""
        inner = self.copula + place.inner + self.object
        return Mark(place.start - len(self.copula), place.end + len(self.object), inner)

    def completing(self, insertion: Insertion) -> str:
        """A wording for the widened place."""
        copula = "" if insertion.takes_copula else self.copula
        return copula + insertion.phrase + ("" if insertion.takes_object else self.object)


_ALONE = Neighbours()


def insertions(entry: Entry, sense: Sense, context: Context, neighbours: Neighbours = _ALONE) -> Iterator[Insertion]:
    """The entry's wordings for a phrase, some of which take in a neighbour."""
    is_verb = entry.role == "verb"
    if is_verb and neighbours.has_object:
        yield from _before_object(entry, sense, context, neighbours.object)
    elif is_verb and neighbours.copula and "ing" not in verb_forms(_first_word(context.phrase)):
        wide = Context(context.left[: -len(neighbours.copula)], neighbours.copula + context.phrase, context.right)
        yield from (replace(it, takes_copula=True) for it in _in_place(entry, sense, wide))
    else:
        yield from _in_place(entry, sense, context)


def _before_object(entry: Entry, sense: Sense, context: Context, following: str) -> Iterator[Insertion]:
    """The object goes into the idiom's slot or stays after it. An idiom that has no room for it is no offer."""
    if sense.is_state and not _is_state(context):
        return
    if following.strip() in grammar.OBJECTS:
        entry = _separated(entry)
    has_inner_slot = has_object_slot(entry.patterns[0].rpartition(" ")[0])
    if has_inner_slot and following:
        wide = Context(context.left, context.phrase + following, context.right[len(following) :])
        found = _in_place(entry, sense, wide, [("something", following.strip())])
        yield from (replace(it, takes_object=True) for it in found if following in it.phrase)
    elif not has_inner_slot and _takes_object(entry, sense):
        is_negated = not grammar.NEGATIONS.isdisjoint(words(context.phrase))  # the one doubt that is left
        found = (it for it in _in_place(entry, sense, context) if it.phrase.split()[-1] not in grammar.OBJECTS)
        yield from (replace(it, doubtful=it.doubtful and is_negated) for it in found)


def _separated(entry: Entry) -> Entry:
    """A separable verb under the variant that a pronoun needs: `level it up`, and not `level up it`."""
    own = [chunk for chunk in entry.patterns[0].split() if not has_object_slot(chunk)]
    for pattern in entry.patterns:
        chunks = pattern.split()
        if len(chunks) == 3 and has_object_slot(chunks[1]) and chunks[::2] == own:
            return replace(entry, patterns=(pattern, *entry.patterns))
    return entry


def _takes_object(entry: Entry, sense: Sense) -> bool:
    """By a slot, or else by half its examples. A final preposition settles it for an entry that has none."""
    uses = [twins(example)[0] for example in sense.examples]
    if has_object_slot(entry.patterns[0]) or not uses:
        return has_object_slot(entry.patterns[0]) or entry.headword.split()[-1] in grammar.PREPOSITIONS
    with_object = [it for it in uses if frame(it) == "object" and words(it.right)[:1] not in (["every"], ["each"])]
    return 2 * len(with_object) >= len(uses)


def _is_state(context: Context) -> bool:
    return not grammar.BE.isdisjoint([*words(context.left)[-1:], *words(context.phrase)[:1]])


def _first_word(phrase: str) -> str:
    return next((word for word in words(phrase) if not grammar.is_adverb(word)), "")


def _in_place(entry: Entry, sense: Sense, context: Context, given: Fillers | None = None) -> Iterator[Insertion]:
    """The idiom for the whole phrase, and for what follows its auxiliaries: `has quit` is `has thrown in the towel`."""
    own, before = words(context.phrase), words(context.left)
    lead, rest = _split_auxiliaries(context.phrase, entry.role)
    negated = not grammar.NEGATIONS.isdisjoint(own)
    negative_sense = not grammar.NEGATIONS.isdisjoint(words(f"{entry.headword} {sense.definition}"))
    is_passive = entry.role == "verb" and governor(words(lead)) in grammar.BE
    is_passive = is_passive and "ing" not in verb_forms(_first_word(rest))
    readings = [(lead, rest)] if lead else []
    if is_passive and (sense.is_state or not _takes_object(entry, sense)):
        readings = []
    if not readings or (negated and negative_sense):
        readings.append(("", context.phrase))
    for prefix, plain in readings:
        template = _without_object(entry.patterns[0]) if prefix and is_passive else entry.patterns[0]
        fillers = _as_substitute(entry, sense, plain)
        listed = fillers is not None
        fillers = fillers or given or _pronouns(words(plain))
        if (owner := subject_before(context.left)) and not any(slot in ("one's", "oneself") for slot, _ in fillers):
            fillers = [*fillers, ("one's", owner)]
        guessed = has_object_slot(template) and not any(has_object_slot(slot) for slot, _ in fillers)
        doubtful = guessed or (negated and not listed and (bool(prefix) or not negative_sense))
        governing = before + words(prefix)
        forms = narrow(verb_forms(_first_word(plain)) or FORMS, governing)
        for phrase in dict.fromkeys(wordings(template, entry.role, forms, fillers)):
            whole = f"{prefix} {phrase}".lstrip()
            if words(whole) != own and (entry.role != "verb" or agrees(phrase.split()[0], governing)):
                yield Insertion(whole, listed, doubtful or _misfits(entry, sense, context, words(whole)))


def _without_object(template: str) -> str:
    """A passive has made the object its subject: `was given the sack`."""
    return re.sub(r"^(\S+) some(?:one|body|thing)(?= )", r"\1", template)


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
