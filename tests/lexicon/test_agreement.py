"""Which form of a substitute comes first, where the idiom's spelling allows several."""

import pytest

from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon
from idiomsmith.lexicon.substitution import substitution

MEANINGS = {
    "cut corners": "take shortcuts",
    "crop up": "arise",
    "hit the spot": "be satisfying",
    "pull strings": "use one's influence",
    "be on the ball": "be alert",
}
LEXICON = Lexicon([Entry((idiom,), (Sense("a meaning", (plain,)),), "verb") for idiom, plain in MEANINGS.items()])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Rather than cut corners, wait.", "take shortcuts"),
        ("It is late, so cut corners.", "take shortcuts"),
        ("Tired builders cut corners.", "take shortcuts"),
        ("I watched the plumber cut corners.", "take shortcuts"),
        ("The plumber (a cousin) cut corners.", "took shortcuts"),
        ("They panicked and cut corners.", "took shortcuts"),
        ("Had he cut corners?", "taken shortcuts"),
        ("They have cheated and cut corners.", "taken shortcuts"),
        ("That was when trouble cropped up.", "arose"),
        ("We sell pies that hit the spot.", "are satisfying"),
        ("The pie hit the spot.", "was satisfying"),
        ("Show that you are on the ball.", "are alert"),
        ("She tried to pull strings.", "use her influence"),
        ("Lawyers like to pull strings.", "use their influence"),
        ("Pull strings if need be.", "use your influence"),
    ],
)
def test_the_likeliest_form_comes_first(text, first):
    (match,) = LEXICON.matcher.find(text)
    assert next(iter(substitution(match, match.entry.senses[0]).phrases)) == first
