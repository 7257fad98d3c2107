"""The built-in entries are held to more than the schema asks of a user's."""

import json
import re
from dataclasses import replace

import pytest

from idiomsmith.lab.corpora import examples
from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import DATA
from idiomsmith.lexicon.schema import read_entries
from idiomsmith.lexicon.substitution import substitution
from idiomsmith.models.manifest import SHIPPED
from idiomsmith.models.prototypes import SIDES, Prototypes


def test_no_headword_stands_twice(lexicon):
    assert sum(len(read_entries(path, own=False)) for path in DATA.glob("*.toml")) == len(lexicon.entries) >= 9000


def test_every_sense_is_complete(lexicon):
    senses = [(entry.headword, sense) for entry in lexicon.entries for sense in entry.senses]
    assert [name for name, it in senses if not ((it.term or 2 <= len(it.substitutes) <= 5) and it.examples)] == []


def test_every_entry_is_found_in_one_of_its_examples(lexicon):
    def found(entry):
        texts = (twins(example)[0].text for sense in entry.senses for example in sense.examples)
        return any(match.entry is entry for text in texts for match in lexicon.matcher.candidates(text))

    assert [entry.headword for entry in lexicon.entries if not found(entry)] == []


def test_every_sense_records_an_id_of_its_own(lexicon):
    ids = [sense.id for entry in lexicon.entries for sense in entry.senses]
    assert sum(path.read_text("utf-8").count("\nid = ") for path in DATA.glob("*.toml")) == len(set(ids)) == len(ids)


def test_the_shipped_models_know_no_sense_or_idiom_that_the_lexicon_lacks(lexicon):
    notes = json.loads((SHIPPED / "retriever.json").read_bytes())
    known = {name for side in SIDES for name in Prototypes(notes).senses(side)}
    assert len(known) > 1000
    assert known - {name for entry in lexicon.entries for sense in entry.senses for name in sense.ids} == set()
    guided = json.loads((SHIPPED / "generator.json").read_bytes())["guides"]["fill"]["answers"]
    assert {*notes["usage"], *guided} - {name for entry in lexicon.entries for name in entry.names} == set()


def test_every_substitute_can_be_fitted_into_an_example_of_its_sense(lexicon):
    def unfitted(entry, sense):
        left = set(range(len(sense.substitutes)))
        plain = replace(sense, with_preposition={})
        for example in sense.examples:
            if left and (match := examples.locate(twins(example)[0], entry)):
                left -= set(substitution(match, plain).phrases.values())
        return [(entry.headword, sense.substitutes[at]) for at in left]

    assert [it for entry in lexicon.entries for sense in entry.senses for it in unfitted(entry, sense)] == []


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("We fear soaring costs.", r"\w+ly \w+ing|\w+ing"),
        ("She scraped through.", r"only just (got|passed|survived).*"),
        ("It came back to haunt them.", r"later (caused|harmed).*"),
        ("They have set it aside.", r"\w+(ed|en|t) it.*"),
    ],
)
def test_a_substitute_takes_the_form_of_its_place(lexicon, text, first):
    (match,) = lexicon.matcher.find(text)
    assert re.fullmatch(first, substitution(match, match.entry.senses[0]).settled[0])


def test_a_noun_under_a_verb_entry_is_not_conjugated(lexicon):
    (match,) = lexicon.matcher.find("They showcased it.")
    assert "demonstrationed" not in [it for sense in match.entry.senses for it in substitution(match, sense).phrases]
