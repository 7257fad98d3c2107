"""The built-in entries are held to more than the schema asks of a user's."""

from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import DATA
from idiomsmith.lexicon.schema import read_entries


def test_no_headword_stands_twice(lexicon):
    assert sum(len(read_entries(path, own=False)) for path in DATA.glob("*.toml")) == len(lexicon.entries) >= 3000


def test_every_sense_is_complete(lexicon):
    senses = [(entry.headword, sense) for entry in lexicon.entries for sense in entry.senses]
    assert [name for name, sense in senses if not (2 <= len(sense.substitutes) <= 4 and sense.examples)] == []


def test_every_entry_is_found_in_one_of_its_examples(lexicon):
    def found(entry):
        texts = (twins(example)[0].text for sense in entry.senses for example in sense.examples)
        return any(match.entry is entry for text in texts for match in lexicon.matcher.candidates(text))

    assert [entry.headword for entry in lexicon.entries if not found(entry)] == []
