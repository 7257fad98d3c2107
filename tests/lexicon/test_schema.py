import pytest

from idiomsmith import LexiconError
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.schema import read_entries

ENTRY = """
[[idiom]]
headword = "polish the penguin"
[[idiom.sense]]
definition = "to fuss over café décor"
substitutes = ["fuss", "waste time"]
"""


@pytest.mark.parametrize(
    "content",
    [ENTRY.encode(), ENTRY.encode("utf-8-sig"), ENTRY.encode("utf-16"), ENTRY.replace("\n", "\r\n").encode("cp1252")],
)
def test_a_short_entry_gets_defaults_however_it_was_saved(tmp_path, content):
    (tmp_path / "mine.toml").write_bytes(content)
    (entry,) = read_entries(tmp_path / "mine.toml", own=True)
    assert (entry.role, entry.level, entry.senses[0].definition) == ("verb", "opaque", "to fuss over café décor")


def test_verbs_may_be_written_as_in_a_dictionary(tmp_path):
    text = ENTRY.replace("polish", "To polish").replace('"fuss"', '"Needlessly fuss"').replace("waste", "Waste")
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    (entry,) = read_entries(tmp_path / "mine.toml", own=True)
    assert (entry.role, entry.headword) == ("verb", "polish the penguin")
    assert entry.senses[0].substitutes == ("needlessly fuss", "waste time")


def test_a_very_long_saying_is_found_and_a_wordless_variant_is_harmless(tmp_path):
    saying = "give a man a fish and you feed him for a day, teach a man to fish and you feed him for a lifetime"
    text = ENTRY.replace('"polish the penguin"', f'"{saying}"\nvariants = ["someone/something"]')
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    assert len(Lexicon(read_entries(tmp_path / "mine.toml", own=True)).matcher.find(saying)) == 1


def test_a_users_entry_replaces_the_built_in_one_with_or_without_its_article(tmp_path, lexicon):
    (tmp_path / "mine.toml").write_text(ENTRY.replace("polish the penguin", "Piece of cake"), "utf-8")
    mine = Lexicon.load([tmp_path / "mine.toml"])
    assert len(mine.entries) == len(lexicon.entries)
    assert mine.matcher.find("It was a piece of cake.")[0].entry.own


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("substitutes", "substitute", "use `substitutes`"),
        ('["fuss", "waste time"]', '"fuss"', "must be a list"),
        ("definition", "#", "add `definition"),
        ("[[idiom.sense]]", "level = 'hard'\n[[idiom.sense]]", "opaque, everyday"),
        ("[[idiom.sense]]", "variants = ['a (b']\n[[idiom.sense]]", "brackets"),
        ("polish the penguin", "someone", "neither optional nor a slot"),
        ("substitutes", "examples = ['No mark.']\nsubstitutes", "must mark one span"),
        ("[[idiom]]", "format = 3\n[[idiom]]", "upgrade idiomsmith"),
        ("[[idiom]]", "[[idiom", "not valid TOML"),
        ("[[idiom]]", "[idiom]", r"at least one \[\[idiom\]\]"),
    ],
)
def test_a_fault_is_named(tmp_path, old, new, cause):
    (tmp_path / "mine.toml").write_text(ENTRY.replace(old, new), "utf-8")
    with pytest.raises(LexiconError, match=cause):
        read_entries(tmp_path / "mine.toml", own=True)


def test_a_former_headword_finds_its_entry_and_a_users_entry_takes_its_place(lexicon, tmp_path):
    assert lexicon.get("figure something out") is lexicon.get("figure out")
    (tmp_path / "a.toml").write_text(
        '[[idiom]]\nheadword = "figure something out"\n[[idiom.sense]]\ndefinition = "mine"\nsubstitutes = ["solve"]'
    )
    own = Lexicon.load([tmp_path / "a.toml"])
    assert len(own.entries) == len(lexicon.entries)
    assert own.get("figure out") is own.get("figure something out")
    assert own.get("figure out").senses[0].definition == "mine"


def test_deep_nesting_is_refused_in_one_line(tmp_path):
    (tmp_path / "mine.toml").write_text("a = " + "[" * 5000 + "]" * 5000)
    with pytest.raises(LexiconError, match="nested too deeply"):
        read_entries(tmp_path / "mine.toml", own=True)
