import pytest

from idiomsmith import Edit, InputError
from idiomsmith.text import marks
from idiomsmith.text.edits import match_style, rewrite
from idiomsmith.text.inflection import indefinite_article, inflect_phrase
from idiomsmith.text.sentences import sentences, word_runs
from idiomsmith.text.tokens import words


def test_contractions_are_spelt_out():
    assert "|".join(words("Can’t cannot WON'T we’re Zoë's co-op")) == "can|not|can|not|will|not|we|are|zoe|'s|co|op"


@pytest.mark.parametrize("mark", ["\u0301", "\u00ad", "\u20d7", "\uff9e"])
def test_a_lone_mark_is_not_an_empty_word(mark):
    assert words(f"go {mark} on") == ["go", mark, "on"]


def test_accents_and_soft_hyphens_stay_in_their_word():
    text = "Rene\u0301e's cafe\u0301 re\u00adopened."
    (run,) = word_runs(text)
    assert [text[start:end] for start, end in run] == ["Rene\u0301e's", "cafe\u0301", "re\u00adopened", "."]


@pytest.mark.parametrize(
    ("phrase", "form", "expected"),
    [
        ("give up", "participle", "given"),
        ("run away", "participle", "run"),
        ("stay", "participle", "stayed"),
        ("spill", "participle", "spilled"),
        ("lie low", "past", "lay"),
        ("lie to", "past", "lied"),
        ("double-check", "ing", "double-checking"),
        ("veg out", "past", "vegged"),
        ("bear it", "participle", "borne"),
    ],
)
def test_inflection(phrase, form, expected):
    assert inflect_phrase(phrase.split(), form) == (expected,)


def test_a_or_an_goes_by_sound():
    phrases = ["easy job", "useful tip", "honest man", "one-off", "unusual case", "unique case", "unimportant man"]
    assert [indefinite_article(phrase) for phrase in phrases] == ["an", "a", "an", "a", "an", "a", "an"]


def test_an_article_is_mended_by_an_edit_of_its_own():
    result = rewrite("A hard job.", [Edit(2, 6, "hard", "easy", None, 0.9)])
    assert (result.output, result.edits[0]) == ("An easy job.", Edit(0, 1, "A", "An", None, 0.0))


@pytest.mark.parametrize(
    ("text", "old", "expected"),
    [
        ("Throw in the towel.", "Throw in the towel", "Give up"),
        ("WE THROW IN THE TOWEL", "THROW IN THE TOWEL", "GIVE UP"),
        ("Firms Throw in the Towel", "Throw in the Towel", "Give Up"),
        ("They meet their Waterloo.", "Waterloo", "give up"),
    ],
)
def test_capitals_follow_the_old_phrase(text, old, expected):
    assert match_style("give up", old, text, text.index(old)) == expected


def test_sentences_cover_a_long_text():
    text = "Dr. Li left at 9 a.m. today. " * 1000
    assert [text[start:end].strip() for start, end in sentences(text)] == ["Dr. Li left at 9 a.m. today."] * 1000


def test_a_sentence_with_no_end_comes_in_pieces_and_loses_no_word():
    runs = list(word_runs("word " * 5000))
    assert (sum(map(len, runs)), max(map(len, runs))) == (5000, 80)


@pytest.mark.parametrize("text", ["a <V> b <V> c", "a <V>b</V> c", "a [[b]] c"])
def test_marks(text):
    (mark,) = marks.find_marks(text, marks.VERB, marks.PHRASE)
    assert mark.context(text).text == "a b c"


@pytest.mark.parametrize("text", ["a <V> b", "a b</V>", "a [[b", "a b]]", "a [[ ]] b", "a <V></V> b"])
def test_stray_marks(text):
    with pytest.raises(InputError, match="stray"):
        marks.find_marks(text, marks.VERB, marks.PHRASE)
