"""The compiled lexicon gives what its TOML gives, whatever has happened to the cache."""

from dataclasses import asdict

import pytest

from idiomsmith.lexicon import compiled
from idiomsmith.lexicon.entries import twins
from idiomsmith.lexicon.lexicon import DATA, Lexicon
from idiomsmith.lexicon.schema import read_entries

pytestmark = pytest.mark.usefixtures("empty_cache")
ENTRY = '[[idiom]]\nheadword = "{}"\n[[idiom.sense]]\ndefinition = "a meaning"\nsubstitutes = ["go"]\n'


def headwords(path):
    return [entry.headword for entry in Lexicon(base=compiled.load([path])).entries]


def test_entries_and_matches_are_those_of_the_toml():
    plain = Lexicon(read_entries(DATA / "k.toml", own=False))
    compiled.load([DATA / "k.toml"])
    cached = Lexicon(base=compiled.load([DATA / "k.toml"]))
    assert list(map(asdict, cached.entries)) == list(map(asdict, plain.entries))
    text = "\n\n".join(twins(it)[0].text for entry in plain.entries for sense in entry.senses for it in sense.examples)
    first, second = (
        [(it.start, it.end, it.entry.headword) for it in each.matcher.find(text)] for each in (plain, cached)
    )
    assert first == second != []


def test_a_change_or_damage_is_noticed(tmp_path, empty_cache):
    (path := tmp_path / "a.toml").write_text(ENTRY.format("hit the road"))
    assert headwords(path) == ["hit the road"]
    (stored,) = empty_cache.iterdir()
    stored.write_bytes(stored.read_bytes()[:50])
    assert headwords(path) == ["hit the road"]
    path.write_text(ENTRY.format("hit the trail"))
    assert headwords(path) == ["hit the trail"]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, empty_cache):
    empty_cache.write_text("a file stands in the folder's place")
    (path := tmp_path / "a.toml").write_text(ENTRY.format("hit the road"))
    assert headwords(path) == ["hit the road"]


def test_a_users_entry_hides_the_built_in_one_from_the_matcher(tmp_path, lexicon):
    (path := tmp_path / "a.toml").write_text(ENTRY.format("spill the beans"))
    own = Lexicon.load([path])
    assert {
        it.entry.own for it in own.matcher.candidates("They spill the beans.") if " beans" in it.entry.headword
    } == {True}
    assert len(own.entries) == len(lexicon.entries)
