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
