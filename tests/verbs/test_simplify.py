"""Fitting substitutes into a sentence. The entries are the test's own, and the stub generator takes the first."""

import pytest
import stubs

from idiomsmith import Idiomsmith
from idiomsmith.lexicon.entries import Entry, Sense
from idiomsmith.lexicon.lexicon import Lexicon


def entry(patterns, role, *substitutes, level="opaque", **with_preposition):
    return Entry(
        tuple(patterns.split("; ")), (Sense("a meaning", substitutes, with_preposition=with_preposition),), role, level
    )


ENTRIES = [
    entry("throw in the towel", "verb", "give up"),
    entry("call it a day", "verb", "throw in the towel", "stop"),
    entry("see eye to eye", "verb", "be in agreement", "agree"),
    entry("pull someone's leg", "verb", "tease someone"),
    entry("lose one's marbles", "verb", "lose control of oneself"),
    entry("spill the beans", "verb", "talk", "reveal the secret"),
    entry("take someone for a ride", "verb", "cheat someone"),
    entry("tick someone off; tick off someone", "verb", "make someone angry", "annoy someone"),
    entry("get rid of", "verb", "throw away", "discard"),
    entry("turn a blind eye", "verb", "pretend not to notice", to=("ignore",)),
    entry("cut corners", "verb", "skip steps"),
    entry("a red ~herring", "noun", "misleading", "an empty ~clue"),
    entry("off the cuff", "modifier", "unplanned"),
    entry("the penny ~drops", "clause", "the truth ~becomes clear"),
    entry("in light of", "modifier", "because of", level="everyday"),
    entry("blue moon", "modifier", "very occasionally", "on rare days"),
    entry("cut and dried", "modifier", "obvious"),
    entry("quiet as a mouse", "modifier", "silent"),
    entry("have a say", "verb", "decide"),
    entry("have a ball", "verb", "enjoy oneself"),
    entry("not all there", "modifier", "not sane"),
    entry("no love lost; not much love lost", "noun", "no affection"),
    entry("not budge", "modifier", "adamant", "not move"),
    entry("forty winks", "noun", "a short sleep"),
    entry("a shrinking ~violet", "noun", "a shy ~person"),
    entry("a live wire", "noun", "a lively person", "energetic"),
    entry("go under the hammer", "verb", "be auctioned"),
    entry("black something out", "verb", "cut the power to something", "darken something"),
    entry("a private eye", "noun", "a detective"),
    entry("dry as dust", "modifier", "very boring"),
    entry("the rank and file", "noun", "the ordinary members", "ordinary"),
    entry("be all ears", "verb", "be attentive"),
]
SMITH = Idiomsmith(lexicon=Lexicon(ENTRIES), networks=stubs.NETWORKS)


def test_always_prefers_an_idiom_to_an_everyday_phrase():
    result = SMITH.simplify("In light of that, he threw in the towel.", min_score=1, always=True)
    assert result.output == "In light of that, he gave up."


def run(text, level="opaque", always=False):
    return SMITH.simplify(text, level=level, always=always)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She has thrown in the towel.", "She has given up."),
        ("Throwing in the towel is easy.", "Giving up is easy."),
        ("He called it a day.", "He stopped."),
        ("They don't see eye to eye.", "They don't agree."),
        ("They saw eye to eye.", "They were in agreement."),
        ("He pulls my leg.", "He teases me."),
        ("He pulled the clerk’s leg.", "He teased the clerk."),
        ("We lost our marbles.", "We lost control of ourselves."),
        ("The beans were spilled by Al.", "The secret was revealed by Al."),
        ("We were taken for a ride.", "We were cheated."),
        ("It ticked Al off.", "It made Al angry."),
        ("It ticks off the voters.", "It annoys the voters."),
        ("We got rid of it.", "We discarded it."),
        ("He turns a blind eye to fraud.", "He ignores fraud."),
        ("He turns a blind eye.", "He pretends not to notice."),
        ("Let's cut corners.", "Let's skip steps."),
        ("He has cut corners.", "He has skipped steps."),
        ("Two red herrings.", "Two empty clues."),
        ("Another red herring.", "Another empty clue."),
        ("A cut-and-dried case.", "An obvious case."),
        ("The beans weren't spilled.", "The secret was not revealed."),
        ('She saw a "red herring" there.', 'She saw an "empty clue" there.'),
        ('He spilled the "beans" today.', "He talked today."),
        ("1) Throw in the towel", "1) Give up"),
        ("Then the penny dropped.", "Then the truth became clear."),
        ("He isn’t all there.", "He isn’t sane."),
        ("There wasn't much love lost.", "There was no affection."),
        ("It won't budge.", "It won't move."),
        ("She's all ears.", "She is attentive."),
        ("We've got a say.", "We decide."),
        ("Have another forty winks.", "Have another short sleep."),
        ("They are shrinking violets.", "They are shy people."),
        ("She played with live-wire intensity.", "She played with energetic intensity."),
        ("It was a live-wire show.", "It was an energetic show."),
        ("The jewels go under the hammer.", "The jewels are auctioned."),
        ("Let the jewels go under the hammer.", "Let the jewels be auctioned."),
        ("Homes were blacked out.", "Homes were darkened."),
        ("It was dry as dust.", "It was very boring."),
        ("It was rather dry as dust.", "It was rather boring."),
        ("He met the rank-and-file yesterday.", "He met the ordinary members yesterday."),
        ("They hired a private eye.", "They hired a detective."),
        ("Pay  €4,\tor we throw in\r\nthe towel.\r\n", "Pay  €4,\tor we give up.\r\n"),
    ],
)
def test_the_substitute_fits(text, expected):
    assert run(text).output == expected


@pytest.mark.parametrize(
    "text",
    [
        "We cut no corners.",
        "The penny nearly dropped.",
        "Few corners were cut.",
        'A "red" herring.',
        "A blue-moon event.",
        "It was a throw-in-the-towel moment.",
        'Who coined the phrase "throw in the towel"?',
        "It was a case of cut corners or lose.",
        "She writes for Private Eye.",
        "He was as small and quiet as a mouse.",
    ],
)
def test_an_idiom_stays_where_a_rewrite_would_break_meaning_or_grammar(text):
    result = run(text)
    assert (result.edits, len(result.kept)) == ((), 1)


@pytest.mark.parametrize(
    ("text", "count"), [("Let's say no.", 0), ("It was Al's ball.", 0), ("She's all ears.", 1), ("Al has a say.", 1)]
)
def test_an_apostrophe_s_opens_an_idiom_only_as_a_verb(text, count):
    assert len(SMITH.lexicon.matcher.find(text)) == count


def test_everyday_phrases_and_literal_uses_wait_to_be_asked_for():
    assert run("In light of this, he literally threw in the towel.").edits == ()
    assert run("In light of this, go.", level="all").output == "Because of this, go."
    assert run("He literally threw in the towel.", always=True).output == "He literally gave up."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am all ears now.", "I am all ears (informal: listening with care) now."),
        ("Go on (I am all ears now).", "Go on (I am all ears, that is, informal: listening with care, now)."),
    ],
)
def test_a_gloss_nests_no_brackets(text, expected):
    entry = Entry(("all ears",), (Sense("(informal) listening (with care)", ("attentive",)),), "modifier")
    assert Idiomsmith(lexicon=Lexicon([entry]), networks=stubs.NETWORKS).simplify(text, gloss=True).output == expected


def test_a_findings_substitutes_are_fitted_to_its_place():
    entry = Entry(("track someone down",), (Sense("to find", ("find someone", "find one's way to someone")),), "verb")
    (found,) = Idiomsmith(lexicon=Lexicon([entry]), networks=stubs.NETWORKS).find("We are tracking Dana down.").idioms
    assert found.fitted == ("finding Dana",)


def test_a_marked_noun_in_a_verbs_substitute_is_not_conjugated():
    entry = Entry(("land a ~client",), (Sense("to win", ("win a new ~client",)),), "verb")
    smith = Idiomsmith(lexicon=Lexicon([entry]), networks=stubs.NETWORKS)
    assert smith.simplify("She landed a client.").output == "She won a new client."


def test_a_verb_for_things_is_doubted_where_its_object_is_oneself():
    smith = Idiomsmith(
        lexicon=Lexicon([entry("pick something up", "verb", "learn something")]), networks=stubs.NETWORKS
    )
    plain, reflexive = (smith.simplify(f"We picked {it} up.", always=True).edits[0] for it in ("it", "ourselves"))
    assert reflexive.score == pytest.approx(0.4 * plain.score, abs=0.002)
