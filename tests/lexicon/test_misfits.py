"""Signs against a substitute."""

import pytest

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.misfits import misfits
from idiomsmith.text.context import Context

ROLES = {
    "verb": ("navigate", "pull strings", "ship with", "suck", "lift", "botch", "build something in"),
    "modifier": ("by design",),
    "noun": ("a ~fallback", "food for thought"),
}
ENTRIES = [Entry((idiom,), (Sense("a meaning", ("x",)),), role) for role, idioms in ROLES.items() for idiom in idioms]
ENTRIES += [
    Entry(("lean", "leaner"), (Sense("a meaning", ("x",)),), "modifier"),
    Entry(("a bet",), (Sense("a meaning", ("x",)),), "noun"),
    Entry(("close a loophole", "close loopholes"), (Sense("a meaning", ("x",)),), "verb"),
]
LEXICON = Lexicon(ENTRIES)


def is_doubted(text, new):
    (match,) = LEXICON.matcher.find(text)
    return misfits(match, Context.around(text, match.start, match.end), new)


@pytest.mark.parametrize(
    ("text", "bad", "good"),
    [
        ("We navigate through the rules.", "get through", "move"),
        ("She will pull strings.", "use my influence", "use her influence"),
        ("The team got leaner.", "small", "smaller"),
        ("They close loopholes.", "fix a gap", "fix gaps"),
        ("It is shipped with a manual.", "come with", "supplied with"),
        ("It will suck the joy out.", "be terrible", "drain"),
        ("This is by design.", "deliberately", "deliberate"),
        ("It gave us much food for thought.", "something to ponder", "inspiration"),
        ("I bet that it rains.", "risky choice", "expect"),
    ],
)
def test_one_substitute_is_doubted_and_another_not(text, bad, good):
    assert (is_doubted(text, bad), is_doubted(text, good)) == (True, False)


@pytest.mark.parametrize(
    ("odd", "usual", "new"),
    [
        ("We lift up the young.", "We lift the young.", "raise"),
        ("It was a clumsy botch.", "They often botch it.", "mishandle"),
        ("The building sank in mud.", "We are building checks in.", "adding it"),
    ],
)
def test_a_place_where_the_verb_is_another_is_doubted(odd, usual, new):
    assert (is_doubted(odd, new), is_doubted(usual, new)) == (True, False)
