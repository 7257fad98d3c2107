import pytest

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.insertion import insertions
from idiomsmith.text.context import Context

QUIT = ("throw in the towel", "verb", "quit", "give up")
HELP = ("give someone a hand", "verb", "help someone")
ILL = ("under the weather", "modifier", "ill")


def offered(idiom, phrase):
    """The wordings that are not in doubt."""
    headword, role, *substitutes = idiom
    sense = Sense("a meaning", tuple(substitutes))
    found = insertions(Entry((headword,), (sense,), role), sense, Context("She ", phrase, "."))
    return [insertion.phrase for insertion in found if not insertion.doubtful]


@pytest.mark.parametrize(
    ("idiom", "phrase", "expected"),
    [
        (QUIT, "gave up", ["threw in the towel"]),
        (QUIT, "will quit", ["will throw in the towel"]),
        (QUIT, "has given up", ["has thrown in the towel"]),
        (QUIT, "didn't quit", ["didn't throw in the towel"]),
        (QUIT, "saw no way on", []),
        (ILL, "wasn't ill", ["wasn't under the weather"]),
        (ILL, "isn't well", []),
        (HELP, "helped Dana", ["gave Dana a hand"]),
        (HELP, "helped her mother", ["gave her mother a hand"]),
        (HELP, "assisted Dana", []),
        (("Joe Bloggs", "noun", "someone", "..."), "anybody", ["Joe Bloggs"]),
    ],
)
def test_tense_negation_and_people_are_kept(idiom, phrase, expected):
    assert offered(idiom, phrase) == expected


@pytest.mark.parametrize(
    ("headword", "role", "text", "doubtful"),
    [
        ("a stone's throw", "modifier", "It is |close to| the park.", True),
        ("a stone's throw", "modifier", "It is |close|.", False),
        ("see eye to eye", "verb", "We |agree| to meet.", True),
        ("see eye to eye", "verb", "We |agree| on money.", False),
        ("beat around the bush", "verb", "Don't |avoid| the topic.", True),
        ("keep an eye on", "verb", "We |watch| the shop.", False),
        ("take stock", "verb", "We take |a look|.", True),
    ],
)
def test_a_wording_must_join_the_words_around_it(headword, role, text, doubtful):
    sense = Sense("a meaning", ("x",), examples=(f"They [{headword}|x].",))
    found = insertions(Entry((headword,), (sense,), role), sense, Context(*text.split("|")))
    assert {insertion.doubtful for insertion in found} == {doubtful}
